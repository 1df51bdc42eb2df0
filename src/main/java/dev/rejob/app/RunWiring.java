package dev.rejob.app;

import dev.rejob.admission.controller.ClusterCache;
import dev.rejob.core.policy.Keys;
import dev.rejob.core.policy.Policy;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.Events;
import dev.rejob.kube.MetadataStreams;
import dev.rejob.runs.JobWatch;
import dev.rejob.runs.RunStore;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.function.Supplier;

/** Puts run memory together. */
@Singleton
final class RunWiring {
    @Produces
    @Singleton
    RunStore store(ServeOptions options, Cluster cluster, Events events, Supplier<Policy> policy, ClusterCache cache) {
        return new RunStore(
                cluster,
                events,
                policy,
                cache,
                new RunStore.Options(
                        options.namespace,
                        options.excluded(),
                        options.audit,
                        options.readOnly,
                        options.hideArguments,
                        options.historyLogs,
                        options.historyMaxAge,
                        options.limits()));
    }

    @Produces
    @Singleton
    JobWatch watch(
            RunStore store,
            KubernetesClient client,
            ClusterCache cache,
            BackgroundTasks tasks,
            Events events,
            MeterRegistry meters) {
        JobWatch watch = new JobWatch(store, new MetadataStreams(client), events, meters);
        cache.onLabel(Keys.RUN, watch::review);
        tasks.every(Duration.ofSeconds(1), "follow Jobs", watch::tick);
        tasks.soonAndEvery(Duration.ofSeconds(10), "close runs", watch::sweep);
        tasks.soonAndEvery(Duration.ofMinutes(1), "read older records", watch::migrate);
        tasks.soonAndEvery(Duration.ofHours(1), "prune runs", watch::prune);
        return watch;
    }

    void stop(@Disposes JobWatch watch) {
        watch.close();
    }
}
