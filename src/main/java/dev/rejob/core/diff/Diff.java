package dev.rejob.core.diff;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Generated;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.IgnoreChanges;
import java.util.List;

/** The differences in immutable fields between two Jobs. It is empty exactly when the API server sees none. */
public record Diff(Job before, Job after, List<Change> changes) {
    /** Leaves out the generated selector and labels, which are no client's choice. */
    public static Diff between(Job before, Job after) {
        return new Diff(
                before,
                after,
                Differ.compare(Generated.immutableFields(before, after), Generated.immutableFields(after, before)));
    }

    /** A digest that is the same for two Jobs exactly when their diff is empty. */
    public static String fingerprint(Job job) {
        return Digest.of(GoType.PLAIN.canonical(Generated.immutableFields(job)));
    }

    /** The same changes, which are put into words without any value of a command or an argument. */
    public Diff hidingArguments() {
        return new Diff(before.hidingArguments(true), after.hidingArguments(true), changes);
    }

    public boolean isEmpty() {
        return changes.isEmpty();
    }

    /** Whether nothing differs that the policy does not ignore. */
    public boolean coveredBy(IgnoreChanges ignored) {
        return changes.stream().allMatch(change -> Ignoring.covers(ignored, change));
    }

    /** The changes that the policy does not ignore. */
    public Diff without(IgnoreChanges ignored) {
        List<Change> left = changes.stream()
                .filter(change -> !Ignoring.covers(ignored, change))
                .toList();
        return new Diff(before, after, left);
    }

    /** Whether the order of env entries is all that differs, and no variable's value depends on it. */
    public boolean onlyEnvOrder() {
        return !isEmpty() && changes.stream().allMatch(Ignoring::isHarmlessEnvOrder);
    }

    public boolean touches(String field) {
        return changes.stream().anyMatch(change -> change.field().equals(field));
    }

    /** Whether some value is replaced. An env entry is one value, but to gain a second source only adds to it. */
    public boolean replacesValue() {
        return changes.stream()
                .anyMatch(change -> change.kind() == Change.Kind.MODIFIED
                        && change.after().path("valueFrom").size() < 2);
    }

    /**
     * A digest of what was done, whatever it was done to. A patch that appends gives another Job each time that it is
     * applied, but the same digest.
     */
    public String editDigest() {
        return Digest.of(changes.stream().map(Diff::edit).collect(joining("\n")));
    }

    public static String editDigest(Change change) {
        return Digest.of(edit(change));
    }

    private static String edit(Change change) {
        String where = change.path().stream()
                .filter(step -> step.into() != Change.Into.ITEM || !step.name().matches("[0-9]+"))
                .map(Change.Step::name)
                .collect(joining("."));
        JsonNode value = change.after();
        if (change.kind() != Change.Kind.REORDERED && value.isArray()) {
            value = Json.array().addAll(Differ.surplus(value, change.before()).values());
        }
        return where + "=" + GoType.PLAIN.canonical(value);
    }
}
