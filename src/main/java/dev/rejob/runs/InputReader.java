package dev.rejob.runs;

import dev.rejob.core.diff.Outline;
import dev.rejob.core.job.Job;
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

/** Works out what a Job is given. */
record InputReader(Cluster cluster, DigestKey key, Deadline deadline) {
    /** Its immutable fields alone. */
    RunInputs specOf(Job job) {
        // With the namespace in it, a digest cannot be matched by putting guesses into a Job elsewhere.
        return new RunInputs(key.id(), Outline.of(job, text -> key.digest(List.of(job.namespace(), text))), Map.of());
    }

    /** For a Job that is stored already, configuration that was written after it may not be what it ran with. */
    RunInputs of(Job job, IgnoreChanges ignored) {
        Instant created = job.createdAt().filter(time -> !job.uid().isEmpty()).orElse(Instant.MAX);
        Map<String, String> config = new TreeMap<>();
        uses(job).forEach((source, use) -> {
            if (!ignored.coversSource(source.toString())) {
                config.put(
                        source.toString(),
                        read(source, use).map(reading -> word(reading, created)).orElse(RunInputs.UNKNOWN));
            }
        });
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
                    && read(source, use).orElse(null) instanceof Reading.Present now
                    && !now.digest().equals(before)
                    && !now.written().isAfter(end)) {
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

    /** Empty if Rejob may not. */
    private Optional<Reading> read(ConfigSource source, Use use) {
        Reply reply = cluster.send(Call.get(ApiResource.path(source)), deadline);
        return reply.code() == 403 ? Optional.empty() : Optional.of(Reading.of(source, reply.found(), use, key));
    }

    private static String word(Reading reading, Instant created) {
        if (reading instanceof Reading.Present present) {
            return present.written().isAfter(created) ? RunInputs.UNKNOWN : present.digest();
        }
        return reading.equals(new Reading.Missing(true)) ? RunInputs.MISSING : RunInputs.ABSENT;
    }
}
