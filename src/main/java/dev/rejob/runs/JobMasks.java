package dev.rejob.runs;

import dev.rejob.core.diff.Redactor;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.Workload;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.ForbiddenException;
import dev.rejob.kube.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the values to mask in what a Job's pod wrote: its env, also from ConfigMaps, and the Secrets that it reads. */
public record JobMasks(Cluster cluster, Deadline deadline) {
    /** A program may print the password of a URL or a connection string by itself. */
    private static final Pattern PASSWORD =
            Pattern.compile("(?i)://[^\\s/:@]*+:(\\S{1,256})@|(?:password|pwd)[\"']? *+[=:] *+[\"']?([^\\s;&\"']++)");

    /** What the caller may not read is not masked. */
    public Redactor of(Job job) {
        List<String> values = new ArrayList<>(job.podSpec().findValuesAsText("value"));
        Job withoutVolumes = job.editSpec(spec -> Json.remove(spec.at("/template/spec"), List.of("volumes")));
        values.addAll(read(withoutVolumes, ConfigSource.Kind.CONFIGMAP));
        values.addAll(read(job, ConfigSource.Kind.SECRET));
        Stream<String> passwords = values.stream()
                .flatMap(value -> PASSWORD.matcher(value).results())
                .map(found -> found.group(found.group(1) == null ? 2 : 1));
        return new Redactor(Stream.concat(values.stream(), passwords), job);
    }

    /** As it is now, and as it was when the Job last changed: a deploy may have replaced or deleted it since. */
    private List<String> read(Job job, ConfigSource.Kind kind) {
        List<String> values = new ArrayList<>();
        Workload.of(job).uses().forEach((source, use) -> {
            if (source.kind() != kind) {
                return;
            }
            for (String version : List.of(job.resourceVersion(), "")) {
                try {
                    new Snapshot(cluster, version, deadline)
                            .get(ApiResource.of(kind), source.namespace(), source.name())
                            .ifPresent(stored -> use.textsIn(source, stored).forEach(values::add));
                } catch (ClusterException e) {
                    if (version.isEmpty() && !(e instanceof ForbiddenException)) {
                        throw e;
                    }
                }
            }
        });
        return values;
    }
}
