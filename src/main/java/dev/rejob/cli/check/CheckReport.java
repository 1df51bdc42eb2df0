package dev.rejob.cli.check;

import dev.rejob.cli.options.OutputOption;
import dev.rejob.cli.output.PolicyJson;
import dev.rejob.cli.output.Terminal;
import dev.rejob.cli.output.Terminal.Style;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The result of {@code rejob check}, in text, JSON or Markdown. */
public record CheckReport(List<Forecast> forecasts, List<String> notes, boolean policyGuessed) {

    private record Document(int version, List<String> notes, boolean passes, List<Entry> jobs) {}

    private record Entry(
            String namespace,
            String name,
            String file,
            int line,
            String action,
            String reason,
            String remedy,
            PolicyJson policy,
            List<String> diff,
            List<String> warnings,
            Optional<Audit> audit) {}

    private record Audit(String action, PolicyJson policy) {}

    public boolean passes() {
        return forecasts.stream().allMatch(forecast -> forecast.action().passes());
    }

    void print(Terminal terminal, OutputOption output) {
        if (output.json()) {
            terminal.print(Json.tree(new Document(
                    OutputOption.FORMAT_VERSION,
                    notes,
                    passes(),
                    forecasts.stream().map(this::entry).toList())));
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
                        Text.plain(forecast.source().namespace()),
                        Text.plain(forecast.name()),
                        predicted.action().phrase());
        terminal.out()
                .println(terminal.paint(predicted.action().passes() ? Style.BOLD : Style.RED, heading) + " Policy: "
                        + Text.plain(policyOf(forecast)) + ".");
        terminal.indented(predicted.reason());
        terminal.diff(predicted.diff());
        terminal.indented(predicted.remedy());
        forecast.trial().map(CheckReport::audit).ifPresent(terminal::indented);
        predicted.warnings().forEach(warning -> terminal.flagged("Warning", warning));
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
                .collect(Collectors.groupingBy(forecast -> forecast.action(), TreeMap::new, Collectors.counting()));
        String tally = counts.entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey().participle())
                .collect(Collectors.joining(", "));
        return "The deploy would %s. %s: %s."
                .formatted(
                        !passes() ? "fail" : counts.containsKey(Action.UNKNOWN) ? "pass, as far as is known" : "pass",
                        Text.count(forecasts.size(), "Job"),
                        tally);
    }

    private Entry entry(Forecast forecast) {
        PredictedAction predicted = forecast.predicted();
        return new Entry(
                forecast.source().namespace(),
                forecast.name(),
                forecast.source().file(),
                forecast.source().line(),
                predicted.action().toString(),
                predicted.reason(),
                predicted.remedy(),
                PolicyJson.of(forecast.settings(), Optional.of(policyGuessed)),
                predicted.diff(),
                predicted.warnings(),
                forecast.trial()
                        .map(trial -> new Audit(
                                trial.action().toString(), PolicyJson.of(trial.settings(), Optional.empty()))));
    }
}
