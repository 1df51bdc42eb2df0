package dev.rejob.config.yaml;

import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.reader.StreamReader;

/** Puts SnakeYAML's complaints into other words. Its own quote the file, passwords included. */
final class YamlErrors {
    static final String NO_ANCHOR = "an alias has no finished anchor before it. Quote a value that starts with \"*\".";

    /** The start of SnakeYAML's problem, and the cause to give for it. The first that fits is used. */
    private static final List<Map.Entry<String, String>> CAUSES = List.of(
            Map.entry(TabTolerantScanner.PROBLEM, "a tab is used for indentation; YAML allows only spaces."),
            Map.entry("found undefined alias", NO_ANCHOR),
            Map.entry("found character", "a value starts with a reserved character. Put it in quotes."),
            Map.entry("mapping values are not", "unexpected \":\". Check the indentation, or put the value in quotes."),
            Map.entry(
                    "sequence entries are not", "unexpected \"-\". Check the indentation, or put the value in quotes."),
            Map.entry("could not find expected ':'", "a key lacks its \":\" and the space after it."),
            Map.entry("found unexpected end of stream", "a quote is never closed."),
            Map.entry("found unexpected document separator", "a quote is never closed."),
            Map.entry(
                    "found unknown escape", "a backslash in double quotes starts no known escape. Use single quotes."),
            Map.entry(
                    "expected escape sequence",
                    "a backslash in double quotes starts no known escape. Use single quotes."),
            Map.entry("expected ',' or ']'", "a list lacks a \",\" or its closing \"]\"."),
            Map.entry("expected ',' or '}'", "a map lacks a \",\" or its closing \"}\"."),
            Map.entry(
                    "expected <block end>",
                    "this does not line up with the lines above. Check indentation and quotes."),
            Map.entry("expected '<document start>'", "text follows the end of the document. Check the indentation."),
            Map.entry("expected the node content", "a value is missing, or a bracket is never closed."),
            Map.entry("unexpected character found", "a value that starts with \"*\" or \"&\" must be in quotes."));

    /** Problems that are noticed far below the line that has the mistake. */
    private static final Pattern NOTICED_LATE = Pattern.compile("could not find|found unexpected|expected ','");

    /** A no-break space where YAML needs a space, as in text copied from a web page. */
    static final Pattern NO_BREAK_SPACE = Pattern.compile("[ -]*+([\\w./-]++:)?\\u00A0");

    static final String NO_BREAK_SPACE_CAUSE = "a no-break space (U+00A0) stands where a space is needed.";

    /** The starts of lines that are not YAML at all. */
    private static final List<Map.Entry<Pattern, String>> FOREIGN = List.of(
            Map.entry(NO_BREAK_SPACE, NO_BREAK_SPACE_CAUSE),
            Map.entry(Pattern.compile("<{7}|={7}"), "a merge conflict is not resolved."),
            Map.entry(Pattern.compile("```"), "a Markdown fence is left in the file."),
            Map.entry(Pattern.compile("\\s*+/[/*] "), "neither YAML nor JSON has comments that start with a slash."),
            Map.entry(
                    Pattern.compile("[^\"'#{]*+\\{\\{|[^#]*?\\{\\{-? *(include|\\.Values|\\.Release|\\.Chart)"),
                    "not valid YAML. If this is a {{ template }}, render it first."));

    private static final int LOOK_BACK = 2;
    private static final Pattern TAB_INDENT = Pattern.compile(" *+\t");

    /** The scanner takes quadratic time in the length of a line. etcd stores no object above 1.5 MiB. */
    private static final int LINE_MIB = 2;

    private YamlErrors() {}

    /** The line is the one that the scanner has reached. */
    static InputException explain(InputFile source, RuntimeException fault, int line) {
        String file = source.name();
        if (!(fault instanceof MarkedYAMLException marked)) {
            String message = String.valueOf(fault.getMessage());
            if (message.startsWith("Nesting Depth exceeded")) {
                return new InputException(file, line, InputLimits.TOO_DEEP);
            }
            return new InputException(
                    file, line, message.equals(InputLimits.TOO_MANY_VALUES) ? message : "not valid YAML.");
        }
        String problem = String.valueOf(marked.getProblem());
        boolean late = NOTICED_LATE.matcher(problem).lookingAt() && marked.getContextMark() != null;
        Mark mark = late ? marked.getContextMark() : marked.getProblemMark();
        List<String> lines = source.text().lines().limit(mark.getLine() + 1L).toList();
        // What does not belong in YAML is often read as the start of a value, and noticed a line or two later.
        for (int i = Math.max(0, mark.getLine() - LOOK_BACK); i < lines.size(); i++) {
            for (Map.Entry<Pattern, String> foreign : FOREIGN) {
                if (foreign.getKey().matcher(lines.get(i)).lookingAt()) {
                    return new InputException(file, i + 1, foreign.getValue());
                }
            }
        }
        return new InputException(file, mark.getLine() + 1, cause(problem, mark));
    }

    private static String cause(String problem, Mark mark) {
        return CAUSES.stream()
                .filter(cause -> problem.startsWith(cause.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("not valid YAML at column " + (mark.getColumn() + 1) + ".");
    }

    /** Refuses what the scanner would stumble over without a line number, and tells which lines start with a tab. */
    static BitSet checkLines(InputFile source) throws InputException {
        String file = source.name();
        BitSet indentedWithTab = new BitSet();
        Iterator<String> lines = source.text().lines().iterator();
        for (int index = 0; lines.hasNext(); index++) {
            String line = lines.next();
            indentedWithTab.set(index, TAB_INDENT.matcher(line).lookingAt());
            int control = line.codePoints()
                    .filter(c -> !StreamReader.isPrintable(c))
                    .findFirst()
                    .orElse(-1);
            if (control >= 0) {
                throw new InputException(
                        file,
                        index + 1,
                        "control character U+%04X. Is this a text file, without colour codes?".formatted(control));
            }
            if (line.length() > LINE_MIB << 20) {
                throw new InputException(file, index + 1, "the line is longer than the limit of " + LINE_MIB + " MiB.");
            }
        }
        return indentedWithTab;
    }
}
