package dev.rejob.proof.charts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.policy.Glob;
import dev.rejob.sandbox.Trees;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One entry of the scenario file: the values for each step, and the steps at which each Job is needed.
 *
 * @param base the entry of the chart that this is a variant of, or a missing node
 */
record ChartScenario(String name, JsonNode entry, JsonNode base) {
    /** A chart's own scenario, and then its variants. */
    static List<ChartScenario> of(String chart, JsonNode entries) {
        return entries.properties().stream()
                .map(entry -> new ChartScenario(
                        entry.getKey(),
                        entry.getValue(),
                        entries.path(entry.getValue().path("chart").asText())))
                .filter(scenario -> scenario.chart().equals(chart))
                .toList();
    }

    String chart() {
        return entry.path("chart").asText(name);
    }

    boolean variant() {
        return entry.has("chart");
    }

    List<TrialStep> steps() {
        return Stream.of(TrialStep.values())
                .filter(step -> switch (step) {
                    case INSTALL, UNCHANGED -> true;
                    case SCALE, BUMP, VERSION, ROLLBACK, TEST, UNINSTALL, REINSTALL -> !variant();
                    case ALIAS, DATABASE, EVICTION, CLAIM, NEW_CLAIM, LOST_CLAIM -> entry.has(step.toString());
                    case REPEAT -> variant();
                    case APPLY, REAPPLY -> entry.path("kubectl").asBoolean();
                })
                .toList();
    }

    /** The name of what that step acts on. */
    String subject(TrialStep step) {
        return entry.path(step.toString()).asText();
    }

    /** Whether the suggested rules for other Jobs are accepted as well as those for set-up Jobs. */
    boolean acceptsOthers() {
        return entry.path("accept-others").asBoolean();
    }

    JsonNode secrets() {
        return (entry.has("secrets") ? entry : base).path("secrets");
    }

    Duration pause() {
        return Duration.ofSeconds((variant() ? base : entry).path("pause").asInt());
    }

    /** Helm's flags for the values at that step. */
    List<String> values(TrialStep step) {
        return Stream.concat(
                        Stream.of(base.path("values"), entry.path("values")),
                        Stream.of(TrialStep.values())
                                .filter(earlier -> earlier.compareTo(step) <= 0)
                                .map(earlier -> entry.path(earlier.toString())))
                .flatMap(values -> Trees.list(values).stream())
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

    boolean needs(String label, TrialStep step) {
        return Trees.list(entry.path("needed").path(label)).stream()
                .map(JsonNode::asText)
                .anyMatch(word -> word.equals("always") || word.equals(step.toString()));
    }
}
