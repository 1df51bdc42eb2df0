package dev.rejob.cli.check;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.options.OutputOption;
import dev.rejob.cli.output.Terminal;
import dev.rejob.cli.output.Terminal.Style;
import dev.rejob.core.diff.Text;
import dev.rejob.core.policy.Settings;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The result of {@code rejob check}, in text, JSON or Markdown. */
public record CheckReport(List<Forecast> forecasts, List<String> notes, boolean policyGuessed) {

    public boolean passes() {
        return forecasts.stream()
                .allMatch(forecast -> forecast.predicted().action().passes());
    }

    void print(Terminal terminal, OutputOption output) {
        if (output.json()) {
            terminal.print(toJson());
        } else if (output.markdown()) {
            terminal.out().print(new CheckComment(this).markdown());
        } else {
            print(terminal);
        }
    }

    void print(Terminal terminal) {
        forecasts.forEach(forecast -> print(forecast, terminal));
        terminal.out().println(terminal.paint(passes() ? Style.GREEN : Style.RED, summary()));
        terminal.notes(notes);
    }

    private void print(Forecast forecast, Terminal terminal) {
        PredictedAction predicted = forecast.predicted();
        String heading = "Job %s/%s %s."
                .formatted(
                        Text.plain(forecast.job().namespace()),
                        Text.plain(forecast.name()),
                        predicted.action().phrase());
        terminal.out()
                .println(terminal.paint(predicted.action().passes() ? Style.BOLD : Style.RED, heading) + " Policy: "
                        + Text.plain(policyOf(forecast)) + ".");
        terminal.indented(predicted.reason());
        predicted.diff().ifPresent(terminal::print);
        terminal.indented(predicted.remedy());
        forecast.trial().map(CheckReport::audit).ifPresent(terminal::indented);
        forecast.warnings().forEach(warning -> terminal.flagged("Warning", warning));
        terminal.out().println();
    }

    static String audit(Forecast.Trial trial) {
        return "Audit: under %s it %s."
                .formatted(policy(trial.settings()), trial.action().phrase());
    }

    String policyOf(Forecast forecast) {
        if (!policyGuessed) {
            return policy(forecast.settings());
        }
        return forecast.settings().origin().annotation()
                ? policy(forecast.settings()) + ", unless a rule is enforced"
                : "not known";
    }

    private static String policy(Settings settings) {
        String updates = settings.describe();
        return settings.run().remembers() && !updates.equals(settings.run().describe())
                ? updates + ", " + settings.run().describe()
                : updates;
    }

    String summary() {
        if (forecasts.isEmpty()) {
            return "The manifests hold no Job.";
        }
        Map<Action, Long> counts = forecasts.stream()
                .collect(Collectors.groupingBy(
                        forecast -> forecast.predicted().action(), TreeMap::new, Collectors.counting()));
        String tally = counts.entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey().participle())
                .collect(Collectors.joining(", "));
        return "The deploy would %s. %s: %s."
                .formatted(
                        !passes() ? "fail" : counts.containsKey(Action.UNKNOWN) ? "pass, as far as is known" : "pass",
                        Text.count(forecasts.size(), "Job"),
                        tally);
    }

    ObjectNode toJson() {
        ObjectNode document = OutputOption.document(notes).put("passes", passes());
        ArrayNode jobs = document.putArray("jobs");
        for (Forecast forecast : forecasts) {
            PredictedAction predicted = forecast.predicted();
            ObjectNode job = jobs.addObject()
                    .put("namespace", forecast.job().namespace())
                    .put("name", forecast.name())
                    .put("file", forecast.source().file())
                    .put("line", forecast.source().line())
                    .put("action", predicted.action().toString())
                    .put("reason", predicted.reason())
                    .put("remedy", predicted.remedy());
            OutputOption.put(job.putObject("policy").put("guessed", policyGuessed), forecast.settings());
            OutputOption.put(job, predicted.diff());
            forecast.warnings().forEach(job.putArray("warnings")::add);
            forecast.trial()
                    .ifPresent(trial -> OutputOption.put(
                            job.putObject("audit")
                                    .put("action", trial.action().toString())
                                    .putObject("policy"),
                            trial.settings()));
        }
        return document;
    }
}
