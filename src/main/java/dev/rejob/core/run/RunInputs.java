package dev.rejob.core.run;

import dev.rejob.core.diff.Outline;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.IgnoreChanges;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What a run was given.
 *
 * @param keyId tells which key made the digests
 * @param owners the uids of the objects that own the Job
 * @param config for each ConfigMap and Secret that the pod reads, a digest of what it reads, or one of the words below
 */
public record RunInputs(String keyId, Outline outline, List<String> owners, Map<String, String> config) {
    /** An optional source that is not there. It is content like any other. */
    public static final String ABSENT = "absent";

    /** A required source or key that is not there. The pod waits, and reads whatever comes. */
    public static final String MISSING = "missing";

    /** Rejob may not read it, or it was written after the Job. */
    public static final String UNKNOWN = "unknown";

    /** It differs from all content that is on record. */
    public static final String CHANGED = "changed";

    /** Only in a dry run: it is taken to be the content that it is compared with. */
    public static final String UNCHANGED = "unchanged";

    /** Of a Job's own document. */
    public static RunInputs of(String keyId, Job job, UnaryOperator<String> digest) {
        List<String> owners = Json.items(job.metadata().path("ownerReferences"))
                .map(owner -> Json.text(owner.path("uid")))
                .sorted()
                .toList();
        return new RunInputs(keyId, Outline.of(job, digest), owners, Map.of());
    }

    /** Why the later inputs are not known to be these, in a sentence. */
    public Optional<String> differenceTo(RunInputs later, IgnoreChanges ignored) {
        if (!keyId.equals(later.keyId)) {
            return Optional.of("The key with which Rejob compares inputs has changed since its last run.");
        }
        List<String> changes = outline.describeChangesTo(later.outline, ignored);
        if (!changes.isEmpty()) {
            return Optional.of("Its spec has changed since its last run: %s%s."
                    .formatted(
                            Text.clip(changes.get(0), 110),
                            changes.size() > 1 ? ", and " + (changes.size() - 1) + " more" : ""));
        }
        if (!owners.equals(later.owners)) {
            return Optional.of("Its owners are not those of its last run.");
        }
        return later.config.keySet().stream()
                .filter(source -> !ignored.coversSource(source))
                .sorted()
                .flatMap(source -> differenceIn(source, later).stream())
                .findFirst();
    }

    /** Whether the immutable fields are known to be the same. */
    public boolean sameSpec(RunInputs later, IgnoreChanges ignored) {
        return keyId.equals(later.keyId) && outline.to(later.outline).coveredBy(ignored);
    }

    public List<String> describeChangesTo(RunInputs later) {
        if (!keyId.equals(later.keyId)) {
            return List.of();
        }
        Stream<String> sources = later.config.keySet().stream()
                .filter(source -> config.containsKey(source)
                        && differenceIn(source, later).isPresent())
                .sorted()
                .map(source -> "~ " + source);
        return Stream.concat(outline.describeChangesTo(later.outline, IgnoreChanges.NONE).stream(), sources)
                .toList();
    }

    public RunInputs withOutline(Outline other) {
        return new RunInputs(keyId, other, owners, config);
    }

    /** With these sources in place of its own of the same names. */
    public RunInputs withConfig(Map<String, String> sources) {
        Map<String, String> all = new TreeMap<>(config);
        all.putAll(sources);
        return new RunInputs(keyId, outline, owners, all);
    }

    private Optional<String> differenceIn(String source, RunInputs later) {
        String before = config.getOrDefault(source, UNKNOWN);
        String now = later.config.getOrDefault(source, UNKNOWN);
        String name = Text.clip(source, 100);
        if (now.equals(UNKNOWN)) {
            return Optional.of("Rejob may not read " + name + ", which its pod uses.");
        }
        if (now.equals(MISSING)) {
            return Optional.of("Its pod needs " + name + ", which is missing or lacks a key.");
        }
        if (before.equals(UNKNOWN) || before.equals(MISSING)) {
            return Optional.of("Rejob does not know what its last run read from " + name + ".");
        }
        return (now.equals(before) || now.equals(UNCHANGED)) && !before.equals(CHANGED)
                ? Optional.empty()
                : Optional.of("The content of " + name + " has changed since its last run began.");
    }
}
