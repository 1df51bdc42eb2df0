package dev.rejob.proof.charts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.diff.Text;
import dev.rejob.core.policy.SetUpNames;
import dev.rejob.sandbox.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Compares what the charts did under one policy with what they did without Rejob, by the labels. */
final class ChartScore {
    final List<String> faults = new ArrayList<>();
    final List<String> left = new ArrayList<>();
    int needed;
    int needlessWithout;
    int mended;
    /** The needless runs of the Jobs whose names a blanket covers, without Rejob and with it. */
    int coveredWithout;

    int coveredWith;

    void add(ChartScenario scenario, JsonNode without, JsonNode with) {
        for (TrialStep step :
                Stream.of(TrialStep.values()).filter(scenario::plays).toList()) {
            String where = scenario.name() + ", " + step + ": ";
            JsonNode stock = without.path(step.toString());
            JsonNode own = with.path(step.toString());
            List<String> before = labels(scenario, stock, where);
            List<String> after = labels(scenario, own, where);
            if (failed(own) && (!failed(stock) || step == TrialStep.INSTALL)) {
                faults.add(where + "the deploy fails: "
                        + Text.clip(own.path("error").asText(), 500));
            }
            // Where only Rejob gets the deploy through, the labels alone say what must run.
            List<String> candidates = failed(stock) && !failed(own) ? scenario.labelsNaming(step) : before;
            for (String job : candidates.stream()
                    .filter(label -> scenario.needs(label, step))
                    .toList()) {
                needed++;
                if (!after.contains(job)) {
                    faults.add(where + "a needed run of " + job + " did not happen");
                }
            }
            // A deploy that fails stops half way, so its needless runs cannot be compared.
            if (failed(stock)) {
                mended += failed(own) ? 0 : 1;
            } else {
                coveredWithout += covered(scenario, stock, step);
                coveredWith += covered(scenario, own, step);
                needlessWithout += (int) before.stream()
                        .filter(label -> !scenario.needs(label, step))
                        .count();
                after.stream().filter(label -> !scenario.needs(label, step)).forEach(job -> left.add(where + job));
            }
        }
    }

    private List<String> labels(ChartScenario scenario, JsonNode outcome, String where) {
        List<String> labels = new ArrayList<>();
        for (JsonNode job : outcome.path("jobs")) {
            scenario.label(job.asText())
                    .ifPresentOrElse(labels::add, () -> faults.add(where + "Job " + job.asText() + " has no label"));
        }
        return labels;
    }

    private static int covered(ChartScenario scenario, JsonNode outcome, TrialStep step) {
        return (int) Trees.list(outcome.path("jobs")).stream()
                .map(JsonNode::asText)
                .filter(job -> SetUpNames.include(job)
                        && scenario.label(job)
                                .filter(label -> !scenario.needs(label, step))
                                .isPresent())
                .count();
    }

    private static boolean failed(JsonNode outcome) {
        return !outcome.path("error").asText().isEmpty();
    }

    @Override
    public String toString() {
        int gone = needlessWithout - left.size();
        return "%d needed runs, %d faults. Of %d needless runs, %d are gone (%d%%); of the %d that a blanket covers, %d. %d deploys pass that fail without Rejob."
                .formatted(
                        needed,
                        faults.size(),
                        needlessWithout,
                        gone,
                        100 * gone / Math.max(1, needlessWithout),
                        coveredWithout,
                        coveredWithout - coveredWith,
                        mended);
    }
}
