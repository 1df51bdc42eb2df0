package dev.rejob.app;

import dev.rejob.admission.controller.AddressProber;
import dev.rejob.admission.controller.Admission;
import dev.rejob.admission.controller.ApiServerAddresses;
import dev.rejob.admission.controller.CallerCheck;
import dev.rejob.admission.controller.ClusterCache;
import dev.rejob.admission.controller.Controller;
import dev.rejob.admission.controller.PathSecret;
import dev.rejob.admission.controller.Rehearsal;
import dev.rejob.admission.controller.Reporter;
import dev.rejob.admission.controller.SharedAddresses;
import dev.rejob.admission.wire.Decider;
import dev.rejob.admission.wire.DecisionLog;
import dev.rejob.admission.wire.LinkToken;
import dev.rejob.config.PolicyFile;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.policy.Policy;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.Events;
import dev.rejob.kube.Fabric8Cluster;
import dev.rejob.runs.JobWatch;
import dev.rejob.runs.RunStore;
import dev.rejob.runs.backups.Records;
import dev.rejob.runs.backups.Retention;
import dev.rejob.runs.swap.Sweep;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jboss.threads.EnhancedQueueExecutor;

/** Puts the controller role together. */
@Singleton
final class ControllerWiring {
    /** The lanes run 51 reviews at most. The other threads sort new reviews and finish work that has begun. */
    private static final int WORKERS = 72;

    private final ServeOptions options;
    private final MeterRegistry meters;
    private final BackgroundTasks tasks;
    private final Clock clock = Clock.systemUTC();

    ControllerWiring(ServeOptions options, MeterRegistry meters, BackgroundTasks tasks) {
        this.options = options;
        this.meters = meters;
        this.tasks = tasks;
    }

    void start(@Observes StartupEvent event, Instance<Decider> controller, Instance<JobWatch> jobs, LinkToken link) {
        if (options.role == Role.CONTROLLER) {
            link.issue();
        }
        if (options.role.controller()) {
            jobs.get();
            controller.get();
            Rehearsal.run();
        }
    }

    /** For the loopback API, which does not exist in a process that also listens to the network. */
    @Produces
    @Singleton
    Optional<Decider> onLoopback(Instance<Decider> controller) {
        return options.role == Role.CONTROLLER ? Optional.of(controller.get()) : Optional.empty();
    }

    @Produces
    @Singleton
    Supplier<Policy> policy() throws InputException {
        if (options.policy.isEmpty()) {
            return () -> Policy.NONE;
        }
        PolicyFile file = PolicyFile.open(options.policy.get(), meters);
        tasks.every(Duration.ofSeconds(1), "reload the policy", file::reload);
        return file::current;
    }

    @Produces
    @Singleton
    CallerCheck callerCheck(Cluster cluster, KubernetesClient client) {
        Optional<PathSecret> secret = options.noPathSecret
                ? Optional.empty()
                : Optional.of(new PathSecret(cluster, options.registration, options.secretRotation, clock));
        secret.ifPresent(kept -> tasks.every(Duration.ofSeconds(2), "keep the path secret", kept::reconcile));
        AddressProber prober = new AddressProber(new Fabric8Cluster(client, false), options.namespace, meters);
        SharedAddresses shared = new SharedAddresses(cluster, options.namespace, clock);
        var addresses = new ApiServerAddresses(prober::probe, shared::exchange, Executors.newCachedThreadPool(), clock);
        tasks.soonAndEvery(ApiServerAddresses.PACE, "learn the API server's addresses", addresses::tick);
        CallerCheck check = new CallerCheck(secret, addresses, options.trustedRanges);
        Gauge.builder("rejob.caller.check.degraded", () -> check.degraded() ? 1 : 0)
                .description("1 while the path secret cannot be kept or the API server's address cannot be learned")
                .register(meters);
        return check;
    }

    @Produces
    @Singleton
    Decider controller(
            Cluster cluster,
            Records records,
            Events events,
            CallerCheck callers,
            ClusterCache cache,
            RunStore runs,
            DecisionLog log) {
        // Unlike the JDK's pool, this one reuses an idle thread before it starts another, and queues only after that.
        Executor workers = new EnhancedQueueExecutor.Builder()
                .setCorePoolSize(1)
                .setMaximumPoolSize(WORKERS)
                .setRegisterMBean(false)
                .build();
        Admission admission = new Admission(runs, new Reporter(log, events, meters));
        tasks.soonAndEvery(Duration.ofSeconds(30), "look for mutating policies", cache::refresh);
        scheduleSweep(new Sweep(cluster, records, events, clock));
        return new Controller(callers, admission, log, options.audit, workers, clock);
    }

    private void scheduleSweep(Sweep sweep) {
        AtomicInteger unfinished = new AtomicInteger();
        Gauge.builder("rejob.unfinished.swaps", unfinished::get)
                .description("Jobs that are missing because their swap did not finish")
                .register(meters);
        tasks.soonAndEvery(Duration.ofSeconds(5), "sweep", () -> unfinished.set(sweep.run()));
        Retention retention = new Retention(options.historyLimit, options.historyMaxAge);
        tasks.soonAndEvery(Duration.ofMinutes(1), "prune records", () -> sweep.prune(retention));
    }
}
