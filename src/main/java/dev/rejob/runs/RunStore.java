package dev.rejob.runs;

import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.SwapLimits;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.Subject;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.watch.DigestKey;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Events;
import dev.rejob.kube.Jobs;
import dev.rejob.kube.Snapshot;
import dev.rejob.runs.backups.Records;
import dev.rejob.runs.swap.Interrupter;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What it takes to read and write run memory. Each piece of work opens a {@link RunTransaction} in it. */
public final class RunStore {
    private static final int MOST_CONFLICTS = 20;

    final Cluster cluster;
    final Jobs jobs;
    final JobRuns jobRuns;
    final Records records;
    final Supplier<Policy> policy;
    final Caches caches;
    final Options options;
    final SeenJobs seenJobs = new SeenJobs();
    final FollowedKeys followed = new FollowedKeys();
    final WatchMarker marker;
    final Interrupter interrupter;

    /** Set by the watch. The command line has none. */
    volatile Optional<RunReporter> reporter = Optional.empty();

    /** Empty in the command line, which may neither write Events nor read the key. */
    final Optional<Events> events;

    private final RunKeySecret keySecret;

    /**
     * The operator's choices.
     *
     * @param home Rejob's own namespace, where the backups are
     * @param logs whether to keep the log of a failed run
     * @param maxAge how long runs are kept that no skip can rest on
     */
    public record Options(
            String home,
            Set<String> excluded,
            boolean audit,
            boolean readOnly,
            boolean hideArguments,
            boolean logs,
            Duration maxAge,
            SwapLimits limits) {
        /** For a store that only serves decisions. */
        public static Options of(String home, SwapLimits limits) {
            return new Options(home, Set.of(), false, false, false, false, Duration.ZERO, limits);
        }
    }

    public RunStore(Cluster cluster, Events events, Supplier<Policy> policy, Caches caches, Options options) {
        this(cluster, Optional.of(events), policy, caches, options);
    }

    private RunStore(
            Cluster cluster, Optional<Events> events, Supplier<Policy> policy, Caches caches, Options options) {
        this.cluster = cluster;
        this.jobs = new Jobs(cluster);
        this.jobRuns = new JobRuns(cluster);
        this.records = new Records(cluster, options.home());
        this.marker = new WatchMarker(cluster, options.home());
        this.interrupter = new Interrupter(jobs, records);
        this.policy = policy;
        this.caches = caches;
        this.options = options;
        this.events = events;
        this.keySecret = new RunKeySecret(cluster, options.home());
    }

    /** With a user's rights, which do not reach to comparing inputs with those in a JobRun. */
    public static RunStore ofUser(Cluster cluster, String home, SwapLimits limits) {
        return new RunStore(cluster, Optional.empty(), () -> Policy.NONE, Caches.NONE, Options.of(home, limits));
    }

    public Options options() {
        return options;
    }

    public Policy policy() {
        return policy.get();
    }

    public Caches caches() {
        return caches;
    }

    public Map<String, String> namespaceLabels(Job job, Deadline deadline) {
        return cluster.namespaceLabels(job.namespace(), deadline);
    }

    /** Records how the Job stands before it goes. The review may be stale, so the Job is read afresh. */
    public void deleting(JobRequest delete, Deadline deadline) {
        Job job = delete.job();
        Subject subject = delete.subject(namespaceLabels(job, deadline));
        for (Tracking tracking : Tracking.of(job, policy.get(), subject)) {
            edit(tracking.key(), deadline, transaction -> {
                if (transaction.exists() || tracking.records(job)) {
                    transaction.jobs.stored(job).ifPresent(live -> transaction.seeEnding(live, tracking));
                }
            });
        }
    }

    /** Whether the calls are made by Rejob's service account, as opposed to a user of the command line. */
    boolean asRejob() {
        return events.isPresent();
    }

    /** Applies the change to the current memory until the result is stored. */
    RunTransaction edit(RunKey key, Deadline deadline, Consumer<RunTransaction> change) {
        for (int i = 0; i < MOST_CONFLICTS; i++) {
            RunTransaction transaction =
                    new RunTransaction(this, key, new JobReads(this, key.namespace(), false, deadline));
            change.accept(transaction);
            if (transaction.save()) {
                return transaction;
            }
        }
        throw new ClusterException("the JobRun " + key + " kept changing");
    }

    /** Adds the evidence for a success. That is saved first, so that nothing is lost if the evidence cannot be had. */
    void gatherEvidence(RunKey key, Deadline deadline) {
        edit(key, deadline, transaction -> {
            if (transaction.save()) {
                new SuccessEvidence(this, transaction, deadline).gather();
            }
        });
    }

    InputReader reader(boolean readOnly, Deadline deadline) {
        DigestKey key = asRejob() ? keySecret.key(readOnly, deadline) : RunKeySecret.throwaway();
        return new InputReader(Snapshot.now(cluster, deadline), key);
    }

    Installations installations(InputReader inputs) {
        return new Installations(inputs, caches::mayExist);
    }

    /** Whether the {@code run} of these settings is only audited. */
    boolean audits(Settings settings) {
        String origin = settings.run().origin().rule();
        return options.audit()
                || policy().rules().stream()
                        .anyMatch(rule -> rule.audit() && rule.name().equals(origin));
    }
}
