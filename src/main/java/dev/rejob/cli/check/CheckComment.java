package dev.rejob.cli.check;

import dev.rejob.core.diff.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * A check's result in Markdown, as a comment on a pull request. Whatever comes from a manifest, a policy or a cluster
 * stands in a code span or block, where nothing is a link, a mention or HTML.
 */
record CheckComment(CheckReport report) {
    /** GitHub takes 65,536 characters, and a pipeline may add some of its own. */
    private static final int MOST_CHARACTERS = 60_000;

    private static final int MOST_LINES = 60;
    private static final int LONGEST_LINE = 400;

    String markdown() {
        StringBuilder comment = new StringBuilder("### Rejob: " + report.summary() + "\n");
        String notes = report.notes().isEmpty() ? "" : "\nNotes:\n" + block("text", report.notes());
        List<Forecast> worstFirst = report.forecasts().stream()
                .sorted(Comparator.comparing(
                                (Forecast forecast) -> forecast.action().passes())
                        .thenComparing(forecast -> details(forecast).isEmpty()))
                .toList();
        for (int shown = 0; shown < worstFirst.size(); shown++) {
            String section = section(worstFirst.get(shown));
            if (comment.length() + section.length() + notes.length() > MOST_CHARACTERS) {
                comment.append("\nNot shown, for length: " + Text.count(worstFirst.size() - shown, "Job") + ".\n");
                break;
            }
            comment.append(section);
        }
        return comment + notes;
    }

    private String section(Forecast forecast) {
        List<String> details = details(forecast);
        return "\nJob %s **%s**. Policy: %s.\n%s"
                .formatted(
                        span(forecast.fullName()),
                        forecast.action().phrase(),
                        span(report.policyOf(forecast)),
                        details.isEmpty() ? "" : block("diff", details));
    }

    private static List<String> details(Forecast forecast) {
        PredictedAction predicted = forecast.predicted();
        List<String> lines = new ArrayList<>(predicted.reason().lines().toList());
        lines.addAll(predicted.diff());
        predicted.remedy().lines().forEach(lines::add);
        forecast.trial().map(CheckReport::audit).ifPresent(lines::add);
        predicted.warnings().forEach(warning -> lines.add("Warning: " + warning));
        return lines;
    }

    private static String span(String text) {
        String line = Text.clip(text, LONGEST_LINE);
        String mark = around(line, "`");
        String gap = mark.length() > 1 ? " " : "";
        return mark + gap + line + gap + mark;
    }

    /** A long one loses its middle, since the way out and the warnings come last. */
    private static String block(String language, List<String> lines) {
        List<String> shown = new ArrayList<>(lines);
        if (shown.size() > MOST_LINES) {
            List<String> middle = shown.subList(MOST_LINES / 2, shown.size() - MOST_LINES / 2);
            String gap = "... " + Text.count(middle.size(), "more line");
            middle.clear();
            middle.add(gap);
        }
        shown.replaceAll(line -> Text.clip(line, LONGEST_LINE));
        String body = String.join("\n", shown);
        String fence = around(body, "```");
        return "\n" + fence + language + "\n" + body + "\n" + fence + "\n";
    }

    /** Lengthens the mark until the text does not hold it. */
    private static String around(String text, String mark) {
        return text.contains(mark) ? around(text, mark + "`") : mark;
    }
}
