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
import dev.rejob.config.PolicyFile;
import dev.rejob.config.yaml.InputException;
import dev.rejob.configwatch.ConfigWatch;
import dev.rejob.configwatch.WatchOptions;
import dev.rejob.core.policy.Keys;
import dev.rejob.core.policy.Policy;
import dev.rejob.kube.Events;
import dev.rejob.kube.Fabric8Cluster;
import dev.rejob.kube.MetadataStreams;
import dev.rejob.runs.JobWatch;
import dev.rejob.runs.Launcher;
import dev.rejob.runs.RunStore;
import dev.rejob.runs.backups.Records;
import dev.rejob.runs.backups.Retention;
import dev.rejob.runs.swap.Sweep;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jboss.threads.EnhancedQueueExecutor;

/** Puts the controller together, and starts its background work. */
final class ControllerRole {
    /** The lanes run 51 reviews at most. The other threads sort new reviews and finish work that has begun. */
    private static final int WORKERS = 72;

    /** Until the watch on Jobs is open, no Job is skipped and no older replica can hand over. All else works without it. */
    private static final Duration WAIT_FOR_WATCH = Duration.ofSeconds(30);

    private final Clock clock = Clock.systemUTC();
    private final BackgroundTasks tasks = new BackgroundTasks();
    private final ServeOptions options;
    private final KubernetesClient client;
    private final MeterRegistry meters;
    private final Fabric8Cluster cluster;
    private final Events events;
    private final Optional<JobWatch> jobs;
    private final CallerCheck callers;
    private final Decider decider;
    private final Instant started;
    private volatile boolean ready;

    ControllerRole(ServeOptions options, KubernetesClient client, MeterRegistry meters, DecisionLog log)
            throws InputException {
        this.options = options;
        this.client = client;
        this.meters = meters;
        cluster = new Fabric8Cluster(client);
        events = new Events(cluster, clock);
        tasks.onStop(events::close);
        ClusterCache cache = new ClusterCache(client, cluster, options.registration);
        tasks.onStop(cache::close);
        RunStore runs = new RunStore(cluster, events, followPolicy(), cache, options.forRuns());
        jobs = options.readOnly ? Optional.empty() : Optional.of(followJobs(runs, cache));
        callers = checkCallers();
        // Unlike the JDK's pool, this one reuses an idle thread before it starts another, and queues only after that.
        Executor workers = new EnhancedQueueExecutor.Builder()
                .setCorePoolSize(1)
                .setMaximumPoolSize(WORKERS)
                .setRegisterMBean(false)
                .build();
        Admission admission = new Admission(runs, new Reporter(log, events, meters));
        decider = new Controller(callers, admission, log, options.audit, workers, clock);
        tasks.soonAndEvery(Duration.ofSeconds(30), "look for mutating policies", cache::refresh);
        sweepSwaps();
        // Also when the watch is off, so that its alert has a series to go by.
        Gauge.builder("rejob.config.watch.failures", options.configWatch ? watchConfiguration(runs) : () -> 0)
                .description(
                        "Workloads, watches and stored state for which the configuration watch's calls are failing")
                .register(meters);
        Rehearsal.run();
        started = clock.instant();
    }

    Decider decider() {
        return decider;
    }

    /**
     * The controller is ready once it can verify callers. It stays so afterwards: an API server that cannot be reached
     * would otherwise take every replica out of service at once.
     */
    boolean ready() {
        if (callers.ready()
                && (jobs.map(JobWatch::ready).orElse(true) || clock.instant().isAfter(started.plus(WAIT_FOR_WATCH)))) {
            ready = true;
        }
        return ready;
    }

    void stop() {
        tasks.stop();
    }

    private Supplier<Policy> followPolicy() throws InputException {
        if (options.policy.isEmpty()) {
            return () -> Policy.NONE;
        }
        PolicyFile file = PolicyFile.open(options.policy.get(), meters);
        tasks.every(Duration.ofSeconds(1), "reload the policy", file::reload);
        return file::current;
    }

    private JobWatch followJobs(RunStore runs, ClusterCache cache) {
        JobWatch watch = new JobWatch(runs, new MetadataStreams(cluster, "run-memory"), events, meters);
        tasks.onStop(watch::close);
        cache.onLabel(Keys.RUN, watch::review);
        tasks.every(Duration.ofSeconds(1), "follow Jobs", watch::tick);
        tasks.soonAndEvery(Duration.ofSeconds(10), "close runs", watch::sweep);
        tasks.soonAndEvery(Duration.ofMinutes(1), "read older records", watch::migrate);
        tasks.soonAndEvery(Duration.ofHours(1), "prune runs", watch::prune);
        return watch;
    }

    private CallerCheck checkCallers() {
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

    private void sweepSwaps() {
        Sweep sweep = new Sweep(cluster, new Records(cluster, options.namespace), events, clock);
        AtomicInteger unfinished = new AtomicInteger();
        Gauge.builder("rejob.unfinished.swaps", unfinished::get)
                .description("Jobs that are missing because their swap did not finish")
                .register(meters);
        tasks.soonAndEvery(Duration.ofSeconds(5), "sweep", () -> unfinished.set(sweep.run()));
        Retention retention = new Retention(options.historyLimit, options.historyMaxAge);
        tasks.soonAndEvery(Duration.ofMinutes(1), "prune records", () -> sweep.prune(retention));
    }

    /** Returns the count of the watch's failures. None of its classes is loaded before this call. */
    private Supplier<Number> watchConfiguration(RunStore runs) {
        WatchOptions chosen = new WatchOptions(
                options.namespace,
                options.registration,
                options.writable(),
                options.excluded(),
                options.configWatchSecrets,
                options.configWatchSettle,
                options.audit,
                options.limits(),
                new Launcher(runs));
        ConfigWatch watch = new ConfigWatch(client, cluster, events, meters, runs::policy, chosen);
        tasks.onStop(watch::close);
        tasks.every(Duration.ofMillis(500), "watch configuration", watch::tick);
        return watch::failures;
    }
}
