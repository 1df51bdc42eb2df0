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
import dev.rejob.core.watch.WorkloadName;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Reply;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Works out what a Job is given. */
record InputReader(Cluster cluster, DigestKey key, Deadline deadline) {
    private static final List<String> CONTENT = List.of("data", "binaryData");

    /** The Job's immutable fields, without reading any ConfigMap or Secret. */
    RunInputs specOf(Job job) {
        // With the namespace in it, a digest cannot be matched by putting guesses into a Job elsewhere.
        return new RunInputs(key.id(), Outline.of(job, text -> key.digest(List.of(job.namespace(), text))), Map.of());
    }

    /** For a Job that is stored already, configuration that was written after it may not be what it ran with. */
    RunInputs of(Job job, IgnoreChanges ignored) {
        Instant created = job.createdAt().filter(time -> !job.uid().isEmpty()).orElse(Instant.MAX);
        Map<String, Supplier<String>> reads = new TreeMap<>();
        uses(job).forEach((source, use) -> {
            if (!ignored.coversSource(source.toString())) {
                reads.put(
                        source.toString(),
                        cluster.readAhead(() -> read(source)
                                .map(stored -> contentOf(source, stored, use, ignored, created))
                                .orElse(RunInputs.UNKNOWN)));
            }
        });
        Map<String, String> config = new TreeMap<>();
        reads.forEach((source, read) -> config.put(source, read.get()));
        return specOf(job).withConfig(config);
    }

    /** What a Job that has succeeded was given, which may have changed between its create and its end. */
    RunInputs atSuccess(Job job, RunInputs admitted) {
        if (!admitted.keyId().equals(key.id())) {
            return admitted;
        }
        Instant end = job.finishedAt().orElse(Instant.MAX);
        Map<String, String> changed = new TreeMap<>();
        uses(job).forEach((source, use) -> {
            String before = admitted.config().getOrDefault(source.toString(), RunInputs.UNKNOWN);
            // One that is gone by now, as a hook may be, tells nothing.
            if (!Set.of(RunInputs.UNKNOWN, RunInputs.MISSING).contains(before)
                    && read(source)
                            .map(stored -> reading(source, stored, use, leftOutOf(before)))
                            .filter(now -> now.present()
                                    && !now.digest().equals(before)
                                    && !now.written().isAfter(end))
                            .isPresent()) {
                changed.put(source.toString(), RunInputs.CHANGED);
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

    private static Map<ConfigSource, Use> uses(Job job) {
        return new Workload(WorkloadName.Kind.JOB, job.json()).uses();
    }

    /** Empty if Rejob may not read the source. */
    private Optional<Reply> read(ConfigSource source) {
        Reply reply = cluster.send(Call.get(ApiResource.path(source)), deadline);
        return reply.code() == 403 ? Optional.empty() : Optional.of(reply);
    }

    private String contentOf(ConfigSource source, Reply stored, Use use, IgnoreChanges ignored, Instant created) {
        List<String> leftOut = CONTENT.stream()
                .flatMap(field -> Json.stringMap(stored.body().path(field)).keySet().stream())
                .filter(name -> use.takes(name) && ignored.coversKey(source.toString(), name))
                .sorted()
                .toList();
        Reading reading = reading(source, stored, use, leftOut);
        if (reading.present()) {
            return reading.written().isAfter(created) ? RunInputs.UNKNOWN : reading.digest();
        }
        return reading.blocksPod() ? RunInputs.MISSING : RunInputs.ABSENT;
    }

    /** The names of the keys that a digest leaves out follow it, so that it can be made again without the policy. */
    private Reading reading(ConfigSource source, Reply stored, Use use, List<String> leftOut) {
        Optional<ObjectNode> object = stored.found().map(ObjectNode::deepCopy);
        object.ifPresent(found -> CONTENT.forEach(field -> leftOut.stream()
                .filter(found.path(field)::has)
                .forEach(name -> Json.objectAt(found, field).put(name, ""))));
        Reading reading = Reading.of(source, object, use, key);
        return reading.present() && !leftOut.isEmpty()
                ? Reading.found(reading.digest() + " " + String.join(" ", leftOut), reading.written())
                : reading;
    }

    private static List<String> leftOutOf(String digest) {
        return Stream.of(digest.split(" ")).skip(1).toList();
    }
}
