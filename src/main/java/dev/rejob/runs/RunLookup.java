package dev.rejob.runs;

import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.PlannedEvidence;
import dev.rejob.core.decision.RunFacts;
import dev.rejob.core.decision.RunRule;
import dev.rejob.core.decision.StartRequest;
import dev.rejob.core.diff.Redactor;
import dev.rejob.core.job.FreshJob;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.CurrentInstallation;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunRequest;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Lazy;
import dev.rejob.kube.Reply;
import dev.rejob.kube.Right;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The facts about the runs under one request's key: its JobRun, brought up to date with the Jobs that are there. Each is read once. */
final class RunLookup implements RunFacts {
    /** Other webhooks see the dry run too, and a slow one must not use up the create's time. */
    private static final Duration DRY_RUN_TIME = Duration.ofSeconds(2);

    private static final String GAP =
            "Rejob has not followed Jobs without a gap since its last run, so another may have come and gone.";

    private final ClusterFacts facts;
    private final RunStore store;
    private final StartRequest request;
    private final Deadline deadline;
    private final Settings settings;
    private final RunKey key;
    private final Supplier<RunTransaction> opened;
    private final Supplier<CurrentInstallation> installation = new Lazy<>(this::readInstallation);
    private final Supplier<RunInputs> inputs = new Lazy<>(this::readInputs);

    /** The watch had delivered every Job before the JobRun was read. */
    private boolean watchIsCurrent;

    /** The namespace's Jobs were listed after the JobRun was read. */
    private boolean listed;

    private boolean nameTaken;

    /** Is to be told once the memory, which has every Job under the key, is stored. */
    private Optional<FollowedKeys.Entry> following = Optional.empty();

    RunLookup(ClusterFacts facts, Settings settings) {
        this.facts = facts;
        this.store = facts.store;
        this.request = facts.request;
        this.deadline = facts.deadline;
        this.settings = settings;
        this.key = RunKey.of(request.job(), settings);
        this.opened = new Lazy<>(request.isCreate() ? this::forCreate : this::forSwap);
    }

    /** Reads the JobRun, and beside it the Job's target if the rule is bound to ask for that. */
    RunLookup begin() {
        if (comparesContent() || request.isCreate()) {
            var unused = store.cluster.readAhead(installation);
        }
        transaction();
        return this;
    }

    RunTransaction transaction() {
        return opened.get();
    }

    /** Returns false if someone else has written the JobRun since it was read. */
    boolean save() {
        RunTransaction transaction = transaction();
        // With nothing to write, no conflict would show that a run was written into the JobRun during the list.
        if ((listed && !transaction.changed() && !transaction.current()) || !transaction.save()) {
            return false;
        }
        following.ifPresent(entry -> entry.listed(memory()));
        return true;
    }

    @Override
    public Instant now() {
        return deadline.now();
    }

    @Override
    public RunMemory memory() {
        RunMemory memory = transaction().memory();
        Optional<KnownInstallation> tried = memory.installation().filter(known -> facts.onTrial);
        return tried.map(known -> memory.in(known.asIfAdmitted())).orElse(memory);
    }

    @Override
    public RunInputs inputs() {
        return inputs.get();
    }

    @Override
    public CurrentInstallation installation() {
        return installation.get();
    }

    @Override
    public String digest(String text) {
        return facts.jobs.inputs().digest(key.namespace(), text);
    }

    @Override
    public boolean nameTaken() {
        return nameTaken;
    }

    @Override
    public Optional<String> gapSince(Instant time) {
        if (!watchIsCurrent) {
            return Optional.of(store.marker.whyNotCurrent());
        }
        return store.marker.followedSince(time) ? Optional.empty() : Optional.of(GAP);
    }

    @Override
    public List<EarlierRun> earlierRuns() {
        return Stream.concat(memory().open(), memory().runs().stream().limit(2))
                .distinct()
                .filter(run -> !run.uid().isEmpty() && !holdsTheName(run))
                .map(run -> new EarlierRun(run, facts.jobs.stored(run), facts.jobs.pods(run)))
                .toList();
    }

    @Override
    public boolean mayDelete(String job) {
        return facts.requesterHas(new Right("delete", ApiResource.JOBS, key.namespace(), job));
    }

    @Override
    public boolean mayDeletePod(String pod) {
        return facts.requesterHas(new Right("delete", ApiResource.PODS, key.namespace(), pod));
    }

    /** Asks by a dry run. A refusal by an admission policy may be meant for Rejob's account alone, and so does not count. */
    @Override
    public Optional<Obstacle> refusalAhead() {
        Job job = FreshJob.of(request.fresh())
                .editMetadata(metadata -> Json.copyField(request.job().metadata(), metadata, "generateName"));
        Reply reply;
        try {
            reply = store.jobs.tryCreate(job, deadline.within(DRY_RUN_TIME));
        } catch (ClusterException slow) {
            return Optional.empty();
        }
        boolean invalid = reply.code() == 422 && reply.causes().findAny().isPresent();
        boolean overQuota = reply.code() == 403 && reply.message().contains("is forbidden: exceeded quota: ");
        return invalid || overQuota
                ? Optional.of(Obstacle.quoting(Obstacle::invalid, reply.objection(), new Redactor(request.job())))
                : Optional.empty();
    }

    /** Whether the Job's pods may, where a skip will depend on that. */
    boolean mayCreateSecrets() {
        return comparesContent() && store.installations(facts.jobs.inputs()).mayCreateSecrets(request.fresh());
    }

    /** Under {@code once} no content is compared. */
    private boolean comparesContent() {
        return RunRule.remembers(request.fresh(), settings) && !settings.run().once() && store.asRejob();
    }

    private CurrentInstallation readInstallation() {
        Supplier<KnownInstallation> known = () -> memory().installation().orElse(KnownInstallation.BLANK);
        return store.installations(facts.jobs.inputs())
                .arrivingIn(request.fresh(), settings.ignoreChanges(), known, planned());
    }

    private RunInputs readInputs() {
        Job stored = facts.asItWillBeStored(settings);
        if (!comparesContent()) {
            return facts.jobs.inputs().specOf(stored);
        }
        // The search for its target reads the same ConfigMaps and Secrets.
        var unused = installation.get();
        return planned().inputs(facts.jobs.inputs().ofNew(stored, settings.ignoreChanges()));
    }

    private PlannedEvidence planned() {
        return new PlannedEvidence(request.plan().orElse(DeployPlan.NOTHING), now());
    }

    private boolean holdsTheName(RecordedRun run) {
        return run.job().equals(request.job().name()) && facts.jobs.stored(run).isPresent();
    }

    /** The Job that is to be replaced shows how things stand. */
    private RunTransaction forSwap() {
        RunTransaction transaction = new RunTransaction(store, key, facts.jobs);
        Job old = request.job();
        if (request.backup().isEmpty()) {
            Optional<Job> stored = facts.jobs.stored(old);
            // Its TTL may just have removed it.
            if (stored.isPresent() || transaction.memory().run(old.uid()).isEmpty()) {
                transaction.see(stored.orElse(old), tracking());
            }
            transaction.change(memory -> memory.withTokensOf(old));
        }
        transaction.lookAtAdmittedJobs();
        if (store.asRejob()) {
            new ExpiredAdmissions(store, transaction, deadline).close(true);
        }
        return transaction;
    }

    /** That of the Job which is to be replaced. */
    Tracking tracking() {
        return new Tracking(key, settings, settings.run().remembers());
    }

    /** Takes in every Job that has had the key: from the watch if that is current and has followed the key, or else from a list. */
    private RunTransaction forCreate() {
        Policy policy = store.policy.get();
        Job job = request.job();
        Optional<FollowedKeys.Entry> followed =
                request.dryRun() ? Optional.empty() : store.followed.listed(key, policy);
        boolean mayDoWithoutList = followed.isPresent() || (!request.dryRun() && store.followed.unused(key, policy));
        Supplier<Boolean> nameFree = mayDoWithoutList && !job.name().isEmpty()
                ? store.cluster.readAhead(() -> !store.jobs.exists(job, deadline))
                : () -> true;
        // A Job that is to run once cannot be created unseen, so the watch only spares it a list.
        watchIsCurrent =
                (mayDoWithoutList || !settings.run().once()) && store.marker.isCurrent(request.dryRun(), deadline);
        boolean watched = mayDoWithoutList
                && watchIsCurrent
                && nameFree.get()
                && followed.equals(store.followed.listed(key, store.policy.get()));
        RunTransaction transaction = new RunTransaction(store, key, facts.jobs);
        transaction.lookAtSeenJobs();
        // A Job that ran without a setting counts for this key only while it is stored.
        boolean covered = watched
                && followed.filter(entry -> entry.covers(transaction.memory())).isPresent()
                && transaction.memory().runs().stream().allMatch(RecordedRun::remembered);
        following = covered || request.dryRun() ? Optional.empty() : Optional.of(store.followed.begin(key, policy));
        listed = !covered && !(watched && store.followed.unused(key, policy));
        if (listed) {
            lookAtStoredJobs(transaction, policy);
        }
        new ExpiredAdmissions(store, transaction, deadline).close(true);
        // A Job can come or go between two reads, and the rule does not wait for one that has this name.
        nameTaken = nameTaken || transaction.memory().open().anyMatch(this::holdsTheName);
        if (!nameTaken && !job.name().isEmpty() && !settings.run().once()) {
            closeCreatesOfThisName(transaction);
        }
        new SuccessEvidence(store, transaction, deadline).gather();
        return transaction;
    }

    /** A Job that has this name or key counts although it has no setting of its own. */
    private void lookAtStoredJobs(RunTransaction transaction, Policy policy) {
        Map<String, String> labels = facts.namespace().labels();
        List<Job> relatives = new ArrayList<>();
        store.jobs.forEachMetadata(key.namespace(), deadline, job -> {
            boolean sameName = job.name().equals(request.job().name());
            nameTaken |= sameName;
            boolean related = job.controller().isEmpty()
                    && job.annotation(Markers.SKIPPED).isEmpty()
                    && Tracking.of(job, policy, JobRequest.subjectOf(job, request.requester(), labels)).stream()
                            .anyMatch(its -> its.key().equals(key) || (sameName && !its.remembered()));
            if (related && transaction.memory().needsFetch(job)) {
                relatives.add(JobWatch.slimMetadata(job));
            }
        });
        relatives.forEach(job -> transaction.look(job, new Tracking(key, settings, true)));
    }

    /** Marks the earlier admitted creates of this name as unknown, if no watch could have seen their Jobs. */
    private void closeCreatesOfThisName(RunTransaction transaction) {
        for (RunRequest other : transaction.memory().admitted()) {
            if (other.job().equals(request.job().name())
                    && gapSince(other.time()).isPresent()) {
                transaction.change(memory -> memory.markUnknown(other));
            }
        }
    }
}
