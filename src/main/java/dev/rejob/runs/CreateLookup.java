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
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The facts about one create, which must take in every Job that has had the key, and the write that admits or skips it. */
public final class CreateLookup extends RunLookup {
    /** Other webhooks see the dry run too, and a slow one must not use up the create's time. */
    private static final Duration DRY_RUN_TIME = Duration.ofSeconds(2);

    private final JobRequest.Create create;
    private final Settings settings;
    private boolean nameTaken;
    private boolean mayHaveMissedRun;

    private Optional<FollowedKeys.Entry> listing = Optional.empty();
    private boolean listed;

    CreateLookup(
            RunStore store,
            RunTransaction transaction,
            JobRequest.Create create,
            Settings settings,
            Supplier<RunInputs> inputs,
            Installations.Reads installation,
            Deadline deadline) {
        super(
                store,
                transaction,
                create.job(),
                DeployPlan.in(create).orElse(DeployPlan.NOTHING),
                inputs,
                () -> installation,
                deadline);
        this.create = create;
        this.settings = settings;
    }

    /** Takes the key's Jobs from the watch if it is current and has followed the key, and otherwise from lists. */
    void findJobs(Optional<FollowedKeys.Entry> current, Map<String, String> namespaceLabels) {
        transaction.lookAtSeenJobs();
        // A Job that ran without a setting counts for this key only while it is stored.
        listed = current.filter(entry -> entry.covers(memory(), settings)).isEmpty()
                || memory().runs().stream().anyMatch(run -> !run.remembered());
        if (listed) {
            if (!create.dryRun()) {
                listing = Optional.of(store.followed.begin(transaction.key(), store.policy.get()));
            }
            Set<String> storedUids = lookAtStoredJobs(namespaceLabels);
            if (!settings.run().once()) {
                recordUnseenJobs(storedUids);
            }
        }
        new ExpiredAdmissions(store, transaction, deadline).close(true);
        // A Job can come or go between two reads, and the rule does not wait for one that has this name.
        nameTaken |= memory().open()
                .anyMatch(run -> run.job().equals(create.job().name())
                        && transaction.stored(run).isPresent());
        closeCreatesOfThisName();
    }

    /** The watch may lag, and a Job that has this name or key counts although it has no setting of its own. */
    private Set<String> lookAtStoredJobs(Map<String, String> namespaceLabels) {
        RunKey key = transaction.key();
        Policy policy = store.policy.get();
        List<Job> relatives = new ArrayList<>();
        Set<String> uids = new HashSet<>();
        store.jobs.forEachMetadata(key.namespace(), deadline, job -> {
            uids.add(job.uid());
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
        return uids;
    }

    /** Finds Jobs that came and went unseen by their Events, since a watch can be open and yet behind. */
    private void recordUnseenJobs(Set<String> storedUids) {
        for (JobStartEvent trace : JobStartEvent.since(
                memory(), JobStartEvent.list(store.cluster, transaction.key().namespace(), deadline))) {
            if (storedUids.contains(trace.uid()) || store.seenJobs.delivered(trace.uid())) {
                continue;
            }
            if (trace.belongsTo(memory()) || trace.resembles(create.job().name(), memory().key())) {
                transaction.look(trace);
            } else {
                mayHaveMissedRun |= trace.mayBelongTo(memory());
            }
        }
    }

    /** Marks the earlier admitted creates of this name as unknown, if no watch could have seen their Jobs. */
    private void closeCreatesOfThisName() {
        String name = create.job().name();
        if (nameTaken || name.isEmpty() || settings.run().once()) {
            return;
        }
        for (RunRequest other : memory().admitted()) {
            if (other.job().equals(name) && !store.watchedSince(other.time())) {
                transaction.change(memory -> memory.markUnknown(other));
            }
        }
    }

    /** Whether a stored Job has the name. */
    public boolean nameTaken() {
        return nameTaken;
    }

    @Override
    public boolean mayHaveMissedRun() {
        return mayHaveMissedRun;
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
        admit(id, create.requester().name(), settings.run().describe(), settings, start);
        return Optional.of(new Stamp(memory().key(), memory().id(), id));
    }

    /** Notes the installation that the Job is skipped in, and returns its stamp. */
    public Stamp skip() {
        transaction.change(memory -> memory.seenIn(installation()));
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
        // This doubt is not stored, so the next create must find it again.
        if (!mayHaveMissedRun) {
            listing.ifPresent(entry -> entry.listed(memory(), settings));
        }
        return true;
    }
}
