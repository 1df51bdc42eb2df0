package dev.rejob.cli.check;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rejob.cli.options.OutputOption;
import dev.rejob.cli.output.PolicyJson;
import dev.rejob.cli.output.Terminal;
import dev.rejob.core.diff.Text;
import dev.rejob.core.policy.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Help.Ansi.Style;

/** The result of {@code rejob check}, in text, JSON or Markdown. */
public record CheckReport(List<Forecast> forecasts, List<String> notes, boolean policyGuessed) {

    private record Document(boolean passes, List<Entry> jobs) {}

    private record Entry(
            String namespace,
            String name,
            String file,
            int line,
            @JsonUnwrapped PredictedAction predicted,
            PolicyJson policy,
            Optional<Audit> audit) {}

    private record Audit(Action action, PolicyJson policy) {}

    public boolean passes() {
        return forecasts.stream().allMatch(forecast -> forecast.action().passes());
    }

    void print(Terminal terminal, OutputOption output) {
        if (output.json()) {
            List<Entry> jobs = forecasts.stream().map(this::entry).toList();
            terminal.document(notes, new Document(passes(), jobs));
        } else if (output.markdown()) {
            terminal.out().print(new CheckComment(this).markdown());
        } else {
            forecasts.forEach(forecast -> print(forecast, terminal));
            terminal.out().println(terminal.paint(passes() ? Style.fg_green : Style.fg_red, summary()));
            terminal.notes(notes);
        }
    }

    private void print(Forecast forecast, Terminal terminal) {
        PredictedAction predicted = forecast.predicted();
        String heading = "Job " + forecast.fullName() + " " + forecast.action().phrase() + ".";
        terminal.out()
                .println(terminal.paint(predicted.action().passes() ? Style.bold : Style.fg_red, heading) + " Policy: "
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
                .collect(Collectors.groupingBy(Forecast::action, TreeMap::new, Collectors.counting()));
        String tally = counts.entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey().participle())
                .collect(Collectors.joining(", "));
        String pass = counts.containsKey(Action.UNKNOWN) ? "pass, as far as is known" : "pass";
        return "The deploy would %s. %s: %s."
                .formatted(passes() ? pass : "fail", Text.count(forecasts.size(), "Job"), tally);
    }

    private Entry entry(Forecast forecast) {
        return new Entry(
                forecast.source().namespace(),
                forecast.name(),
                forecast.source().file(),
                forecast.source().line(),
                forecast.predicted(),
                PolicyJson.of(forecast.settings(), Optional.of(policyGuessed)),
                forecast.trial()
                        .map(trial -> new Audit(trial.action(), PolicyJson.of(trial.settings(), Optional.empty()))));
    }
}
