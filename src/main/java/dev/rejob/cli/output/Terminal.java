package dev.rejob.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.access.TerminalDevice;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.diff.DiffText;
import dev.rejob.core.diff.Text;
import java.io.InputStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The standard streams of one run. */
public record Terminal(InputStream in, PrintWriter out, PrintWriter err, boolean colour) {

    /** What a terminal or a log viewer acts on, and JSON does not require to be escaped. */
    private static final Pattern UNSEEN = Pattern.compile("[\\x7f-\\x9f\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

    public enum Style {
        BOLD(1),
        RED(31),
        GREEN(32),
        YELLOW(33);

        private final int code;

        Style(int code) {
            this.code = code;
        }
    }

    public static Terminal system() {
        boolean declined =
                !System.getenv().getOrDefault("NO_COLOR", "").isEmpty() || "dumb".equals(System.getenv("TERM"));
        return new Terminal(
                System.in,
                new PrintWriter(System.out, false, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                !declined && TerminalDevice.isOutput());
    }

    public String paint(Style style, String text) {
        String line = Text.plain(text);
        return colour ? "\u001b[" + style.code + "m" + line + "\u001b[0m" : line;
    }

    public void print(JsonNode json) {
        String text = json.toPrettyString();
        out.println(UNSEEN.matcher(text)
                .replaceAll(found ->
                        found.group().chars().mapToObj("\\\\u%04x"::formatted).collect(Collectors.joining())));
    }

    /** Every change, indented under a heading. */
    public void print(Diff diff) {
        diff(lines(diff));
    }

    public void diff(List<String> lines) {
        for (String line : lines) {
            String text = line.stripLeading();
            String indented = "  " + line;
            if (text.startsWith("+ ") || text.startsWith("- ")) {
                out.println(paint(text.startsWith("+") ? Style.GREEN : Style.RED, indented));
            } else {
                out.println(Text.plain(indented));
            }
        }
    }

    public static List<String> lines(Diff diff) {
        return new DiffText(diff).lines(Integer.MAX_VALUE);
    }

    /** Opens an entry of the history. */
    public void heading(String text, Instant time, Instant now) {
        out.printf(
                "%s, %s (%s ago)%n",
                paint(Style.BOLD, text), time.truncatedTo(ChronoUnit.SECONDS), Text.age(Duration.between(time, now)));
    }

    public void indented(String text) {
        text.lines().forEach(line -> out.println("  " + Text.plain(line)));
    }

    public void flagged(String label, String text) {
        out.println("  " + paint(Style.YELLOW, label + ":") + " " + Text.plain(text));
    }

    /** Prints notes on standard error, so that a table can be piped. */
    public void notes(List<String> notes) {
        out.flush();
        notes.forEach(note -> err.println("Note: " + Text.plain(note)));
    }
}
