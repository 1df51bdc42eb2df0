package dev.rejob.runs;

import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.SwapLimits;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Subject;
import dev.rejob.core.run.RunContext;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunRequest;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Events;
import dev.rejob.kube.Jobs;
import dev.rejob.kube.Lazy;
import dev.rejob.kube.Snapshot;
import dev.rejob.runs.backups.Records;
import java.time.Duration;
import java.time.Instant;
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
    final Consumer<Job> onSkip;
    final SeenJobs seenJobs = new SeenJobs();
    final FollowedKeys followed = new FollowedKeys();
    final WatchMarker marker;

    /** Set by the watch. The command line has none. */
    volatile Optional<RunReporter> reporter = Optional.empty();

    /** Empty in the command line, which may not read it. */
    private final Optional<RunKeySecret> keySecret;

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
        this(
                cluster,
                policy,
                caches,
                options,
                job -> events.emit(Events.About.job(job), Events.Type.NORMAL, "Skipped", SkipMark.note(job)),
                Optional.of(new RunKeySecret(cluster, options.home())));
    }

    private RunStore(
            Cluster cluster,
            Supplier<Policy> policy,
            Caches caches,
            Options options,
            Consumer<Job> onSkip,
            Optional<RunKeySecret> keySecret) {
        this.cluster = cluster;
        this.jobs = new Jobs(cluster);
        this.jobRuns = new JobRuns(cluster);
        this.records = new Records(cluster, options.home());
        this.marker = new WatchMarker(cluster, options.home());
        this.policy = policy;
        this.caches = caches;
        this.options = options;
        this.onSkip = onSkip;
        this.keySecret = keySecret;
    }

    /** With a user's rights, which do not reach to comparing inputs with those in a JobRun. */
    public static RunStore ofUser(Cluster cluster, String home, SwapLimits limits) {
        return new RunStore(
                cluster, () -> Policy.NONE, Caches.NONE, Options.of(home, limits), job -> {}, Optional.empty());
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
    public void deleting(JobRequest.Delete delete, Deadline deadline) {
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
        return keySecret.isPresent();
    }

    /** A user's digests would match no others, so they are left out. */
    RunRequest request(
            String id, Job job, Instant time, String user, String cause, RunInputs inputs, RunContext occasion) {
        return RunRequest.of(id, job, time, user, cause, inputs, occasion)
                .withInputs(Optional.of(inputs).filter(keyed -> asRejob()));
    }

    /** Applies the change to the current memory until the result is stored. */
    RunTransaction edit(RunKey key, Deadline deadline, Consumer<RunTransaction> change) {
        for (int i = 0; i < MOST_CONFLICTS; i++) {
            JobReads reads = new JobReads(jobs, key.namespace(), deadline);
            RunTransaction transaction = new RunTransaction(this, key, reads, reader(false, deadline), false, deadline);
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

    Supplier<InputReader> reader(boolean readOnly, Deadline deadline) {
        return new Lazy<>(() -> new InputReader(
                Snapshot.now(cluster, deadline),
                keySecret.map(secret -> secret.key(readOnly, deadline)).orElseGet(RunKeySecret::throwaway)));
    }
}
