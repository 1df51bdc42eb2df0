package dev.rejob.cli.check;

import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.Workload;
import java.util.List;
import java.util.Optional;

/** The ConfigMaps and Secrets among a deploy's manifests. */
record Configuration(List<Manifest> manifests, String defaultNamespace) {

    static Workload workload(Job job) {
        return new Workload(dev.rejob.core.watch.WorkloadName.Kind.JOB, job.json());
    }

    /** The last manifest of it, which is the one that an apply leaves. */
    Optional<Manifest> find(ConfigSource source) {
        return manifests.stream()
                .filter(manifest -> manifest.kind().equals(kind(source))
                        && manifest.name().equals(source.name())
                        && manifest.namespaceOr(defaultNamespace).equals(source.namespace()))
                .reduce((earlier, later) -> later);
    }

    static String kind(ConfigSource source) {
        return source.kind() == ConfigSource.Kind.SECRET ? "Secret" : "ConfigMap";
    }

    static String describe(ConfigSource source) {
        return kind(source) + " " + Text.plain(source.name());
    }
}
