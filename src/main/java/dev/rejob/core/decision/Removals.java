package dev.rejob.core.decision;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.diff.Change;
import dev.rejob.core.diff.Diff;
import java.util.List;
import java.util.Set;

/** Finds the fields that a change takes out of a Job. */
final class Removals {
    /** The API server fills these in before admission, so to remove one looks like setting it to its default. */
    private static final Set<String> DEFAULTS = Set.of(
            "completions=1",
            "completionMode=NonIndexed",
            "dnsPolicy=ClusterFirst",
            "schedulerName=default-scheduler",
            "terminationGracePeriodSeconds=30",
            "terminationMessagePath=/dev/termination-log",
            "terminationMessagePolicy=File",
            "protocol=TCP",
            "timeoutSeconds=1",
            "periodSeconds=10",
            "successThreshold=1",
            "failureThreshold=3",
            "path=/",
            "scheme=HTTP",
            "defaultMode=420",
            "expirationSeconds=3600",
            "imagePullPolicy=IfNotPresent",
            "imagePullPolicy=Always");

    private Removals() {}

    /** Names the removed fields, without their values: the annotation that holds them is as public as the Job. */
    static List<String> in(Diff diff) {
        return diff.changes().stream()
                .filter(Removals::removes)
                .map(Change::subject)
                .toList();
    }

    private static boolean removes(Change change) {
        return change.kind() == Change.Kind.REMOVED
                || (change.kind() == Change.Kind.MODIFIED
                        && (DEFAULTS.contains(
                                        change.last() + "=" + change.after().asText())
                                || losesKey(change.before(), change.after())));
    }

    /** An env entry changes as a whole, and may have traded its value for a source. */
    private static boolean losesKey(JsonNode before, JsonNode after) {
        return before.propertyStream()
                .anyMatch(
                        field -> !after.has(field.getKey()) || losesKey(field.getValue(), after.path(field.getKey())));
    }
}
