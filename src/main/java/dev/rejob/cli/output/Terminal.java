package dev.rejob.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.access.TerminalDevice;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.diff.DiffText;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Json;
import java.io.InputStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import picocli.CommandLine.Help.Ansi.Style;

/** The standard streams of one run. */
public record Terminal(InputStream in, PrintWriter out, PrintWriter err, boolean colour) {

    /** What a terminal or a log viewer acts on, and JSON does not require to be escaped. */
    private static final Pattern UNSEEN = Pattern.compile("[\\x7f-\\x9f\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

    /** Raised when a field of the JSON goes away or changes its meaning. */
    private static final int FORMAT_VERSION = 1;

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
        return colour ? style.on() + line + Style.reset.on() : line;
    }

    /** Prints a command's result as JSON, after the version of the format and the notes. */
    public void document(List<String> notes, Record result) {
        ObjectNode document = Json.object().put("version", FORMAT_VERSION);
        notes.forEach(document.putArray("notes")::add);
        String text = document.setAll(Json.tree(result)).toPrettyString();
        out.println(UNSEEN.matcher(text)
                .replaceAll(found ->
                        found.group().chars().mapToObj("\\\\u%04x"::formatted).collect(Collectors.joining())));
    }

    public void diff(List<String> lines) {
        for (String line : lines) {
            String text = line.stripLeading();
            String indented = "  " + line;
            if (text.startsWith("+ ") || text.startsWith("- ")) {
                out.println(paint(text.startsWith("+") ? Style.fg_green : Style.fg_red, indented));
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
                paint(Style.bold, text), time.truncatedTo(ChronoUnit.SECONDS), Text.age(Duration.between(time, now)));
    }

    public void indented(String text) {
        text.lines().forEach(line -> out.println("  " + Text.plain(line)));
    }

    public void flagged(String label, String text) {
        out.println("  " + paint(Style.fg_yellow, label + ":") + " " + Text.plain(text));
    }

    /** Prints notes on standard error, so that a table can be piped. */
    public void notes(List<String> notes) {
        out.flush();
        notes.forEach(note -> err.println("Note: " + Text.plain(note)));
    }
}
