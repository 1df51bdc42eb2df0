package dev.rejob.runs;

import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.RunVerdict;
import dev.rejob.core.diff.Redactor;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.FreshJob;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.job.Ticket;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.Subject;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunRequest;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Reply;
import dev.rejob.kube.Right;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The facts about one create, which must take in every Job that has had the key, and the write that admits or skips it. */
public final class CreateLookup extends RunLookup {
    /** Other webhooks see the dry run too, and a slow one must not use up the create's time. */
    private static final Duration DRY_RUN_TIME = Duration.ofSeconds(2);

    private final JobRequest.Create create;
    private final boolean watchIsCurrent;
    private boolean nameTaken;

    private Optional<FollowedKeys.Entry> listing = Optional.empty();
    private boolean listed;

    CreateLookup(
            RunStore store,
            RunTransaction transaction,
            JobRequest.Create create,
            Settings settings,
            Supplier<RunInputs> inputs,
            boolean watchIsCurrent,
            Deadline deadline) {
        super(
                store,
                transaction,
                create.job(),
                settings,
                DeployPlan.in(create).orElse(DeployPlan.NOTHING),
                inputs,
                deadline);
        this.create = create;
        this.watchIsCurrent = watchIsCurrent;
    }

    /** Takes the key's Jobs from the watch if it is current and has followed the key, and otherwise from lists. */
    void findJobs(Optional<FollowedKeys.Entry> current, Map<String, String> namespaceLabels) {
        transaction.lookAtSeenJobs();
        // A Job that ran without a setting counts for this key only while it is stored.
        listed = current.filter(entry -> entry.covers(memory())).isEmpty()
                || memory().runs().stream().anyMatch(run -> !run.remembered());
        if (listed) {
            if (!create.dryRun()) {
                listing = Optional.of(store.followed.begin(transaction.key(), store.policy.get()));
            }
            lookAtStoredJobs(namespaceLabels);
        }
        new ExpiredAdmissions(store, transaction, deadline).close(true);
        // A Job can come or go between two reads, and the rule does not wait for one that has this name.
        nameTaken |= memory().open()
                .anyMatch(run -> run.job().equals(create.job().name())
                        && transaction.stored(run).isPresent());
        closeCreatesOfThisName();
    }

    /** A success that has only just been found is saved first. If someone else has written meanwhile, {@link #save} fails too. */
    void gatherEvidence() {
        if (memory().awaitsEvidence()) {
            transaction.save();
            new SuccessEvidence(store, transaction, deadline).gather();
        }
    }

    /** The watch may lag, and a Job that has this name or key counts although it has no setting of its own. */
    private void lookAtStoredJobs(Map<String, String> namespaceLabels) {
        RunKey key = transaction.key();
        Policy policy = store.policy.get();
        List<Job> relatives = new ArrayList<>();

        store.jobs.forEachMetadata(key.namespace(), deadline, job -> {
            boolean sameName = job.name().equals(create.job().name());
            nameTaken |= sameName;
            Subject subject = JobRequest.subjectOf(job, create.requester(), namespaceLabels);
            boolean related = job.controller().isEmpty()
                    && job.annotation(Markers.SKIPPED).isEmpty()
                    && Tracking.of(job, policy, subject).stream()
                            .anyMatch(its -> its.key().equals(key) || (sameName && !its.remembered()));
            if (related && memory().needsFetch(job)) {
                relatives.add(JobWatch.slimMetadata(job));
            }
        });
        relatives.forEach(job -> transaction.look(job, new Tracking(key, settings, true)));
    }

    /** Marks the earlier admitted creates of this name as unknown, if no watch could have seen their Jobs. */
    private void closeCreatesOfThisName() {
        String name = create.job().name();
        if (nameTaken || name.isEmpty() || settings.run().once()) {
            return;
        }
        for (RunRequest other : memory().admitted()) {
            if (other.job().equals(name) && !(watchIsCurrent && store.marker.followedSince(other.time()))) {
                transaction.change(memory -> memory.markUnknown(other));
            }
        }
    }

    /** For the dry run of an audit, which is to say what enforcing would have given. */
    public CreateLookup asIfEnforced() {
        memory().installation().ifPresent(known -> transaction.change(memory -> memory.in(known.asIfAdmitted())));
        return this;
    }

    /** Whether a stored Job has the name. */
    public boolean nameTaken() {
        return nameTaken;
    }

    @Override
    public Optional<String> gapSince(Instant time) {
        if (!watchIsCurrent) {
            return Optional.of(store.marker.whyNotCurrent());
        }
        return store.marker.followedSince(time)
                ? Optional.empty()
                : Optional.of(
                        "Rejob has not followed Jobs without a gap since its last run, so another may have come and gone.");
    }

    @Override
    public boolean mayDelete(String job) {
        return mayDelete(ApiResource.JOBS, job);
    }

    @Override
    public boolean mayDeletePod(String pod) {
        return mayDelete(ApiResource.PODS, pod);
    }

    private boolean mayDelete(ApiResource resource, String name) {
        return new Right("delete", resource, create.job().namespace(), name)
                .heldBy(create.requester(), store.cluster, deadline);
    }

    /** Asks by a dry run. A refusal by an admission policy may be meant for Rejob's account alone, and so does not count. */
    @Override
    public Optional<Obstacle> refusalAhead() {
        Job job = FreshJob.of(create.asked())
                .editMetadata(metadata -> Json.copyField(create.job().metadata(), metadata, "generateName"));
        Reply reply;
        try {
            reply = store.jobs.tryCreate(job, deadline.within(DRY_RUN_TIME));
        } catch (ClusterException slow) {
            return Optional.empty();
        }
        boolean invalid = reply.code() == 422 && reply.causes().findAny().isPresent();
        boolean overQuota = reply.code() == 403 && reply.message().contains("is forbidden: exceeded quota: ");
        return invalid || overQuota
                ? Optional.of(Obstacle.quoting(Obstacle::invalid, reply.objection(), new Redactor(create.job())))
                : Optional.empty();
    }

    /**
     * Notes the create, and returns its stamp. Empty if it is bound to fail and a note would do harm: hold up its own
     * correction, pass for a run after a restart, or leave another Job stopped.
     */
    public Optional<Stamp> admit(RunVerdict.Start start) {
        boolean noteMatters = settings.run().once() || !start.stopped().isEmpty();
        if (noteMatters && !create.dryRun() && refusalAhead().isPresent()) {
            return Optional.empty();
        }
        // A command has noted its create under its ticket, before its delete.
        String id = Ticket.on(create.job())
                .filter(ticket -> ticket.validAt(now()))
                .map(ticket -> Text.clip(ticket.record(), 100))
                .orElseGet(JobRuns::newId);
        admit(id, create.requester().name(), settings.run().describe(), start);
        return Optional.of(new Stamp(memory().key(), memory().id(), id));
    }

    /** Notes the installation that the Job is skipped in, and returns its stamp. */
    public Stamp skip() {
        transaction.change(memory -> (settings.run().once() ? memory.markOnce() : memory)
                .skippedIn(installation(), settings.ignoreChanges()));
        return new Stamp(memory().key(), memory().id(), "");
    }

    /** Deletes a pod that its Job has left behind. */
    public void deleteOrphan(String pod) {
        store.jobs.deletePod(create.job().namespace(), pod, deadline).conclusive();
    }

    /** Returns false if the memory has changed since it was read, so that the decision must be made again. */
    public boolean save() {
        // With nothing to write, no conflict would show that a run was written into the JobRun during the lists.
        if ((listed && !transaction.changed() && !transaction.current()) || !transaction.save()) {
            return false;
        }
        listing.ifPresent(entry -> entry.listed(memory()));
        return true;
    }
}
