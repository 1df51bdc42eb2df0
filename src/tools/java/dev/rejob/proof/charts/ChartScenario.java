package dev.rejob.proof.charts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.policy.Glob;
import dev.rejob.sandbox.Trees;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One chart's entry in the scenario file: its values for each step, and the steps at which each of its Jobs is needed. */
record ChartScenario(String name, JsonNode entry) {
    /** A chart that has no database leaves that step out. */
    boolean plays(TrialStep step) {
        return step != TrialStep.DATABASE || entry.has(step.toString());
    }

    /** Helm's flags for the values at that step. */
    List<String> values(TrialStep step) {
        return Stream.concat(
                        Stream.of("values"),
                        Stream.of(TrialStep.values())
                                .filter(earlier -> earlier.compareTo(step) <= 0)
                                .map(TrialStep::toString))
                .flatMap(key -> Trees.list(entry.path(key)).stream())
                .map(value -> "--set=" + value.asText())
                .toList();
    }

    /** The first pattern under {@code needed} that matches the Job's name. */
    Optional<String> label(String job) {
        return entry.path("needed").properties().stream()
                .map(Map.Entry::getKey)
                .filter(pattern -> new Glob(pattern).matches(job))
                .findFirst();
    }

    List<String> labelsNaming(TrialStep step) {
        return entry.path("needed").properties().stream()
                .filter(label -> Trees.list(label.getValue()).stream()
                        .anyMatch(word -> word.asText().equals(step.toString())))
                .map(Map.Entry::getKey)
                .toList();
    }

    boolean needs(String label, TrialStep step) {
        return Trees.list(entry.path("needed").path(label)).stream()
                .map(JsonNode::asText)
                .anyMatch(word -> word.equals("always") || word.equals(step.toString()));
    }
}
