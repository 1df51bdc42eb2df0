package dev.rejob.app;

import dev.rejob.configwatch.ConfigWatch;
import dev.rejob.configwatch.WatchOptions;
import dev.rejob.core.policy.Policy;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.Events;
import dev.rejob.runs.Launcher;
import dev.rejob.runs.RunStore;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Starts the configuration watch if it is turned on. It is no bean, so that otherwise none of its classes is loaded. */
@Singleton
final class WatchWiring {
    private final ServeOptions options;
    private final MeterRegistry meters;
    private final BackgroundTasks tasks;
    private volatile Runnable stop = () -> {};
    private volatile LongSupplier failures = () -> 0;

    WatchWiring(ServeOptions options, MeterRegistry meters, BackgroundTasks tasks) {
        this.options = options;
        this.meters = meters;
        this.tasks = tasks;
    }

    void start(
            @Observes StartupEvent event,
            Instance<KubernetesClient> client,
            Instance<Cluster> cluster,
            Instance<Events> events,
            Instance<RunStore> runs,
            Instance<Supplier<Policy>> policy) {
        if (!options.role.controller()) {
            return;
        }
        // Also when the watch is off, so that its alert has a series to go by.
        Gauge.builder("rejob.config.watch.failures", () -> failures.getAsLong())
                .description(
                        "Workloads, watches and stored state for which the configuration watch's calls are failing")
                .register(meters);
        if (!options.configWatch) {
            return;
        }
        WatchOptions chosen = new WatchOptions(
                options.namespace,
                options.registration,
                options.writable(),
                options.excluded(),
                options.configWatchSecrets,
                options.configWatchSettle,
                options.audit,
                options.limits(),
                new Launcher(runs.get()));
        ConfigWatch watch = new ConfigWatch(client.get(), cluster.get(), events.get(), meters, policy.get(), chosen);
        stop = watch::close;
        failures = watch::failures;
        tasks.every(Duration.ofMillis(500), "watch configuration", watch::tick);
    }

    void stop(@Observes ShutdownEvent event) {
        stop.run();
    }
}
