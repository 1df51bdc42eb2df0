package dev.rejob.runs;

import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.Facts;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.RunFacts;
import dev.rejob.core.decision.Update;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.policy.Mode;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.JobDetails;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunKey;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Events;
import dev.rejob.kube.Jobs;
import dev.rejob.kube.Lazy;
import dev.rejob.kube.Snapshot;
import dev.rejob.runs.backups.Records;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What it takes to read and write run memory. Each piece of work opens a {@link RunTransaction} in it. */
public final class RunStore {
    private static final int MOST_CONFLICTS = 20;

    final Cluster cluster;
    final Jobs jobs;
    final JobRuns jobRuns;
    final Records records;
    final Supplier<Policy> policy;
    final Options options;
    final Consumer<Job> onSkip;
    final SeenJobs seenJobs = new SeenJobs();
    final FollowedKeys followed = new FollowedKeys();
    final WatchMarker marker;

    /** Empty in the command line, which may not read it. */
    final Optional<RunKeySecret> keySecret;

    private final Predicate<String> namespaceExists;

    /**
     * The operator's choices.
     *
     * @param home Rejob's own namespace
     * @param logs whether to keep the log of a failed run
     * @param maxAge how long runs are kept that no skip can rest on
     */
    public record Options(
            String home, Set<String> excluded, boolean audit, boolean hideArguments, boolean logs, Duration maxAge) {}

    /** Whether a namespace exists comes from a cache, which says yes if it does not know. */
    public RunStore(
            Cluster cluster,
            Events events,
            Supplier<Policy> policy,
            Predicate<String> namespaceExists,
            Options options) {
        this(
                cluster,
                policy,
                namespaceExists,
                options,
                job -> events.emit(Events.About.job(job), Events.Type.NORMAL, "Skipped", SkipMark.note(job)),
                Optional.of(new RunKeySecret(cluster, options.home())));
    }

    private RunStore(
            Cluster cluster,
            Supplier<Policy> policy,
            Predicate<String> namespaceExists,
            Options options,
            Consumer<Job> onSkip,
            Optional<RunKeySecret> keySecret) {
        this.cluster = cluster;
        this.jobs = new Jobs(cluster);
        this.jobRuns = new JobRuns(cluster);
        this.records = new Records(cluster, options.home());
        this.marker = new WatchMarker(cluster, options.home());
        this.policy = policy;
        this.namespaceExists = namespaceExists;
        this.options = options;
        this.onSkip = onSkip;
        this.keySecret = keySecret;
    }

    /** For lookups with a user's rights. They cannot compare inputs with those in a JobRun. */
    public static RunStore ofUser(Cluster cluster, String home) {
        Options options = new Options(home, Set.of(), false, false, false, Duration.ZERO);
        return new RunStore(cluster, () -> Policy.NONE, namespace -> false, options, job -> {}, Optional.empty());
    }

    /** Gathers the facts for the decision on a create. Nothing is written if that is a dry run. */
    public CreateLookup lookUp(
            JobRequest.Create create, Settings settings, Map<String, String> namespaceLabels, Deadline deadline) {
        RunKey key = RunKey.of(create.job(), settings);
        Supplier<InputReader> reader = reader(create.dryRun(), deadline);
        // Under "once" no content is compared.
        Supplier<RunInputs> inputs = cluster.readAhead(() -> settings.run().once()
                ? reader.get().specOf(create.asked())
                : reader.get().of(create.asked(), settings.ignoreChanges()));
        Optional<FollowedKeys.Entry> entry = create.dryRun() ? Optional.empty() : followed.listed(key, policy.get());
        Supplier<Boolean> nameFree = entry.isEmpty() || create.job().name().isEmpty()
                ? () -> true
                : cluster.readAhead(() -> !jobs.exists(create.job(), deadline));
        // A Job that is to run once cannot be created unseen, so the watch only spares it a list.
        boolean current = (entry.isPresent() || !settings.run().once()) && marker.isCurrent(create.dryRun(), deadline);
        boolean needsNoList = current && nameFree.get() && entry.equals(followed.listed(key, policy.get()));
        RunTransaction transaction = new RunTransaction(this, key, reader, create.dryRun(), deadline);
        transaction.refreshOpenRuns();
        CreateLookup lookup = new CreateLookup(this, transaction, create, settings, inputs, current, deadline);
        lookup.findJobs(needsNoList ? entry : Optional.empty(), namespaceLabels);
        lookup.gatherEvidence();
        return lookup;
    }

    /** Gathers the run facts for the decision on an update, and writes nothing. */
    public RunFacts lookUp(Update update, Settings settings, Facts facts, Deadline deadline) {
        Job live = update.live();
        // Other webhooks and the server's defaults have had their way with the earlier Jobs too.
        Supplier<Job> asCreated = () -> facts.asCreated(update.fresh())
                .orElseGet(update::fresh)
                .editMetadata(metadata -> metadata.put("name", live.name()));
        RunTransaction transaction = openAround(live, settings, deadline);
        transaction.change(
                memory -> memory.withObserved(live, settings.run().remembers(), JobDetails.NONE, deadline.now())
                        .withTokensOf(live));
        if (settings.mode() == Mode.RECREATE && !settings.run().once()) {
            new BackedUpRuns(records, transaction, deadline).addIfReverted(live, asCreated.get(), facts.history());
        }
        return new RunLookup(
                this,
                transaction,
                update.fresh(),
                settings,
                DeployPlan.in(update).orElse(DeployPlan.NOTHING),
                () -> transaction.inputs().specOf(asCreated.get()),
                deadline);
    }

    /** Gathers the facts for running a Job again as it is, whether or not it is still stored. Nothing is written. */
    public RunFacts lookUp(Job job, Settings settings, Deadline deadline) {
        RunTransaction transaction = openAround(job, settings, deadline);
        if (!job.uid().isEmpty()) {
            transaction.change(
                    memory -> memory.withObserved(job, settings.run().remembers(), JobDetails.NONE, deadline.now()));
        }
        return new RunLookup(
                this,
                transaction,
                job,
                settings,
                DeployPlan.NOTHING,
                () -> transaction.inputs().specOf(job),
                deadline);
    }

    /** Records how the Job stands before it goes. The review may be stale, so the Job is read afresh. */
    public void deleting(JobRequest.Delete delete, Map<String, String> namespaceLabels, Deadline deadline) {
        Job job = delete.job();
        for (Tracking tracking : Tracking.of(job, policy.get(), delete.subject(namespaceLabels))) {
            edit(tracking.key(), deadline, transaction -> {
                if (transaction.exists() || tracking.records(job)) {
                    transaction.stored(job).ifPresent(live -> transaction.seeEnding(live, tracking));
                }
            });
        }
    }

    /** Applies the change to the current memory until the result is stored. */
    RunTransaction edit(RunKey key, Deadline deadline, Consumer<RunTransaction> change) {
        for (int i = 0; i < MOST_CONFLICTS; i++) {
            RunTransaction transaction = open(key, false, deadline);
            change.accept(transaction);
            if (transaction.save()) {
                return transaction;
            }
        }
        throw new ClusterException("the JobRun " + key + " kept changing");
    }

    /** Adds the evidence for a success, once that has been saved. */
    void gatherEvidence(RunKey key, Deadline deadline) {
        edit(key, deadline, transaction -> {
            if (transaction.save()) {
                new SuccessEvidence(this, transaction, deadline).gather();
            }
        });
    }

    Installations installations(Snapshot snapshot) {
        return new Installations(snapshot, namespaceExists);
    }

    private RunTransaction open(RunKey key, boolean readOnly, Deadline deadline) {
        RunTransaction transaction = new RunTransaction(this, key, reader(readOnly, deadline), readOnly, deadline);
        transaction.refreshOpenRuns();
        return transaction;
    }

    /** Only a Job whose runs are remembered waits for others, so only it needs to know how they stand. */
    private RunTransaction openAround(Job job, Settings settings, Deadline deadline) {
        RunKey key = RunKey.of(job, settings);
        if (!settings.run().remembers()) {
            return new RunTransaction(this, key, reader(true, deadline), true, deadline);
        }
        RunTransaction transaction = open(key, true, deadline);
        transaction.lookAtAdmittedJobs(job.name());
        return transaction;
    }

    private Supplier<InputReader> reader(boolean readOnly, Deadline deadline) {
        return new Lazy<>(() -> new InputReader(
                Snapshot.now(cluster, deadline),
                keySecret.map(secret -> secret.key(readOnly, deadline)).orElseGet(RunKeySecret::throwaway)));
    }
}
