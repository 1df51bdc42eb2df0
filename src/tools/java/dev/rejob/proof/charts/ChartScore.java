package dev.rejob.proof.charts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.diff.Text;
import dev.rejob.core.policy.SetUpNames;
import dev.rejob.sandbox.Trees;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Compares what the charts did under one policy with what they did without Rejob. */
final class ChartScore {
    final List<String> faults = new ArrayList<>();
    final List<String> stillFailing = new ArrayList<>();
    /** The routine upgrades in which a set-up hook ran under the policy too. */
    final List<String> left = new ArrayList<>();

    private final boolean maySkip;
    private final Map<TrialStep, Integer> withSetUpHook = new EnumMap<>(TrialStep.class);
    private final Map<TrialStep, Integer> spared = new EnumMap<>(TrialStep.class);
    private int passing;
    private int mended;
    private int needed;

    /** A policy that may not skip must give a pod to the same Jobs, and one that may to those that are needed. */
    ChartScore(boolean maySkip) {
        this.maySkip = maySkip;
    }

    void add(ChartScenario scenario, JsonNode without, JsonNode with) {
        for (TrialStep step : scenario.steps()) {
            String where = scenario.name() + ", " + step + ": ";
            JsonNode stock = without.path(step.toString());
            JsonNode own = with.path(step.toString());
            List<String> before = labels(scenario, stock, where);
            List<String> after = labels(scenario, own, where);
            addDeploy(step, stock, own, where);
            if (failed(own)) {
                continue;
            }
            if (!maySkip && !failed(stock) && !before.equals(after)) {
                faults.add(where + after + " got a pod, and without Rejob " + before);
            }
            // After a failure, the play without Rejob has deleted the changed Jobs and deployed again.
            for (String job : before.stream()
                    .distinct()
                    .filter(label -> scenario.needs(label, step))
                    .toList()) {
                needed++;
                if (!after.contains(job)) {
                    faults.add(where + "a needed run of " + job + " did not happen");
                }
            }
            if (step.routine()
                    && !scenario.variant()
                    && !setUp(stock.path("hooks")).isEmpty()) {
                List<String> hooks = setUp(own.path("hooks"));
                withSetUpHook.merge(step, 1, Integer::sum);
                if (hooks.isEmpty()) {
                    spared.merge(step, 1, Integer::sum);
                } else {
                    left.add(where + String.join(", ", hooks));
                }
            }
        }
    }

    private void addDeploy(TrialStep step, JsonNode stock, JsonNode own, String where) {
        String error = Text.clip(own.path("error").asText(), 400);
        passing += failed(stock) ? 0 : 1;
        if (!failed(own)) {
            mended += failed(stock) ? 1 : 0;
        } else if (!failed(stock) || step == TrialStep.INSTALL) {
            faults.add(where + "the deploy fails: " + error);
        } else if (!setUp(own.path("unchangeable")).isEmpty()) {
            faults.add(where + "the change of a set-up Job fails the deploy: " + error);
        } else {
            stillFailing.add(where + error);
        }
    }

    /** A Job's name may differ from play to play, so its label stands for it. */
    private List<String> labels(ChartScenario scenario, JsonNode outcome, String where) {
        List<String> labels = new ArrayList<>();
        for (JsonNode job : outcome.path("jobs")) {
            scenario.label(job.asText())
                    .ifPresentOrElse(labels::add, () -> faults.add(where + "Job " + job.asText() + " has no label"));
        }
        return labels.stream().sorted().toList();
    }

    private static List<String> setUp(JsonNode jobs) {
        return Trees.list(jobs).stream()
                .map(JsonNode::asText)
                .filter(SetUpNames::include)
                .toList();
    }

    private static boolean failed(JsonNode outcome) {
        return !outcome.path("error").asText().isEmpty();
    }

    @Override
    public String toString() {
        int upgrades =
                withSetUpHook.values().stream().mapToInt(Integer::intValue).sum();
        int quiet = upgrades - left.size();
        return "%d faults in %d steps that pass without Rejob and %d needed runs. %d deploys are mended, and %d still fail. No set-up hook runs in %d of %d routine upgrades that have one (%d%%%s)."
                .formatted(
                        faults.size(),
                        passing,
                        needed,
                        mended,
                        stillFailing.size(),
                        quiet,
                        upgrades,
                        100 * quiet / Math.max(1, upgrades),
                        withSetUpHook.entrySet().stream()
                                .map(step -> "; %s %d of %d"
                                        .formatted(
                                                step.getKey(), spared.getOrDefault(step.getKey(), 0), step.getValue()))
                                .collect(Collectors.joining()));
    }
}
