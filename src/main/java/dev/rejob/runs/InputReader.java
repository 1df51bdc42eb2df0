package dev.rejob.runs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.diff.Outline;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.DigestKey;
import dev.rejob.core.watch.Reading;
import dev.rejob.core.watch.Use;
import dev.rejob.core.watch.Workload;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.ForbiddenException;
import dev.rejob.kube.Snapshot;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Works out what a Job is given.
 *
 * @param readings of the sources that have been read already, in the search for the Job's target
 */
record InputReader(Snapshot snapshot, DigestKey key, Map<List<Object>, Reading> readings) {
    private static final List<String> CONTENT = List.of("data", "binaryData");

    InputReader(Snapshot snapshot, DigestKey key) {
        this(snapshot, key, new ConcurrentHashMap<>());
    }

    /** With the namespace in it, a digest cannot be matched by putting guesses into a Job elsewhere. */
    String digest(String namespace, String text) {
        return key.digest(List.of(namespace, text));
    }

    /** The Job's immutable fields, without reading any ConfigMap or Secret. */
    RunInputs specOf(Job job) {
        return RunInputs.of(key.id(), job, text -> digest(job.namespace(), text));
    }

    /** For a Job that is yet to be created. */
    RunInputs ofNew(Job job, IgnoreChanges ignored) {
        return specOf(job).withConfig(config(job, ignored, Instant.MAX));
    }

    /** For a Job that is stored already, configuration that was written after it may not be what it ran with. */
    RunInputs of(Job job, IgnoreChanges ignored) {
        return specOf(job).withConfig(config(job, ignored, job.createdAt().orElse(Instant.MAX)));
    }

    private Map<String, String> config(Job job, IgnoreChanges ignored, Instant created) {
        Map<String, Supplier<String>> reads = new TreeMap<>();
        Workload.of(job).uses().forEach((source, use) -> {
            if (!ignored.coversSource(source.toString())) {
                reads.put(
                        source.toString(),
                        snapshot.cluster().readAhead(() -> contentOf(source, use, ignored, created)));
            }
        });
        Map<String, String> config = new TreeMap<>();
        reads.forEach((source, read) -> config.put(source, read.get()));
        return config;
    }

    /** What a Job was given, which may have changed between its create and its success. This reads at that success. */
    RunInputs atSuccess(Job job, RunInputs admitted, IgnoreChanges ignored) {
        if (!admitted.keyId().equals(key.id())) {
            return admitted;
        }
        if (admitted.config().isEmpty()) {
            return admitted.withConfig(of(job, ignored).config()).withOutline(resized(job, admitted.outline()));
        }
        Map<String, String> changed = new TreeMap<>();
        config(job, ignored, Instant.MAX).forEach((source, atEnd) -> {
            String before = admitted.config().getOrDefault(source, RunInputs.UNKNOWN);
            // One that is gone by then, as a hook may be, tells nothing.
            if (!Set.of(RunInputs.UNKNOWN, RunInputs.MISSING).contains(before)
                    && !Set.of(RunInputs.ABSENT, RunInputs.MISSING).contains(atEnd)
                    && !atEnd.equals(before)) {
                changed.put(source, atEnd.equals(RunInputs.UNKNOWN) ? atEnd : RunInputs.CHANGED);
            }
        });
        return admitted.withConfig(changed).withOutline(resized(job, admitted.outline()));
    }

    /** An Indexed Job can be resized while it runs, and also afterwards, when that starts no pod. */
    private Outline resized(Job job, Outline admitted) {
        if (!job.indexed()) {
            return admitted;
        }
        boolean ranAsItStands = job.spec().has("successPolicy")
                || job.status().path("succeeded").asInt()
                        == job.spec().path("completions").asInt();
        return ranAsItStands ? admitted.withCompletionsOf(specOf(job).outline()) : admitted.withUnknownCompletions();
    }

    private String contentOf(ConfigSource source, Use use, IgnoreChanges ignored, Instant created) {
        try {
            Reading reading = Objects.requireNonNullElseGet(
                    readings.get(List.of(source, use, ignored)), () -> read(source, use, ignored, text -> {}));
            if (reading.present()) {
                return reading.written().isAfter(created) ? RunInputs.UNKNOWN : reading.digest();
            }
            return reading.blocksPod() ? RunInputs.MISSING : RunInputs.ABSENT;
        } catch (ForbiddenException noRight) {
            return RunInputs.UNKNOWN;
        }
    }

    /** Shows the visitor each text that the pod reads. The digest covers the names of ignored keys, and not their values. */
    Reading read(ConfigSource source, Use use, IgnoreChanges ignored, Consumer<String> visitor) {
        Optional<ObjectNode> stored = snapshot.get(ApiResource.of(source.kind()), source.namespace(), source.name());
        stored.ifPresent(found -> {
            use.textsIn(source, found).forEach(visitor);
            CONTENT.forEach(field -> Json.stringMap(found.path(field)).keySet().stream()
                    .filter(name -> ignored.coversKey(source.toString(), name))
                    .forEach(name -> Json.objectAt(found, field).put(name, "")));
        });
        Reading reading = Reading.of(source, stored, use, key);
        readings.put(List.of(source, use, ignored), reading);
        return reading;
    }
}
