package dev.rejob.runs;

import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.Rerun;
import dev.rejob.core.decision.StartRequest;
import dev.rejob.core.decision.Trigger;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunRequest;
import dev.rejob.kube.Deadline;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Reads the JobRun for one decision, and brings it up to date with the Jobs that are there. It saves nothing. */
record RunReader(
        RunStore store,
        StartRequest request,
        Settings settings,
        ClusterFacts facts,
        Supplier<InputReader> inputs,
        Deadline deadline) {
    /**
     * The memory, and what was learned on the way.
     *
     * @param watchIsCurrent the watch had delivered every Job before the JobRun was read
     * @param listed the namespace's Jobs were listed after the JobRun was read
     * @param following is to be told once the memory, which has every Job under the key, is stored
     */
    record Found(
            RunTransaction transaction,
            boolean watchIsCurrent,
            boolean nameTaken,
            boolean listed,
            Optional<FollowedKeys.Entry> following) {}

    Found read() {
        return request.trigger() == Trigger.CREATE ? forCreate() : forSwap();
    }

    /** The Job that is to be replaced shows how things stand. */
    private Found forSwap() {
        RunTransaction transaction = open();
        Job old = request.job();
        if (request.rerun().flatMap(Rerun::backup).isEmpty()) {
            Tracking tracking = new Tracking(key(), settings, settings.run().remembers());
            // Its TTL may just have removed it.
            transaction
                    .jobs
                    .stored(old)
                    .or(() -> Optional.of(old)
                            .filter(gone -> transaction.memory().run(gone.uid()).isEmpty()))
                    .ifPresent(job -> transaction.see(job, tracking));
            transaction.change(memory -> memory.withTokensOf(old));
        }
        transaction.lookAtAdmittedJobs();
        if (store.asRejob()) {
            new ExpiredAdmissions(store, transaction, deadline).close(true);
        }
        return new Found(transaction, false, false, false, Optional.empty());
    }

    /** Takes in every Job that has had the key: from the watch if that is current and has followed the key, or else from a list. */
    private Found forCreate() {
        Policy policy = store.policy.get();
        Job job = request.job();
        Optional<FollowedKeys.Entry> followed =
                request.dryRun() ? Optional.empty() : store.followed.listed(key(), policy);
        boolean mayDoWithoutList = followed.isPresent() || (!request.dryRun() && store.followed.unused(key(), policy));
        Supplier<Boolean> nameFree = mayDoWithoutList && !job.name().isEmpty()
                ? store.cluster.readAhead(() -> !store.jobs.exists(job, deadline))
                : () -> true;
        // A Job that is to run once cannot be created unseen, so the watch only spares it a list.
        boolean current =
                (mayDoWithoutList || !settings.run().once()) && store.marker.isCurrent(request.dryRun(), deadline);
        boolean watched = mayDoWithoutList
                && current
                && nameFree.get()
                && followed.equals(store.followed.listed(key(), store.policy.get()));
        RunTransaction transaction = open();
        transaction.lookAtSeenJobs();
        // A Job that ran without a setting counts for this key only while it is stored.
        boolean covered = watched
                && followed.filter(entry -> entry.covers(transaction.memory())).isPresent()
                && transaction.memory().runs().stream().allMatch(RecordedRun::remembered);
        Optional<FollowedKeys.Entry> following =
                covered || request.dryRun() ? Optional.empty() : Optional.of(store.followed.begin(key(), policy));
        boolean listed = !covered && !(watched && store.followed.unused(key(), policy));
        boolean nameListed = listed && lookAtStoredJobs(transaction, policy);
        new ExpiredAdmissions(store, transaction, deadline).close(true);
        // A Job can come or go between two reads, and the rule does not wait for one that has this name.
        boolean nameTaken = nameListed
                || transaction
                        .memory()
                        .open()
                        .anyMatch(run -> run.job().equals(job.name())
                                && transaction.jobs.stored(run).isPresent());
        if (!nameTaken && !job.name().isEmpty() && !settings.run().once()) {
            closeCreatesOfThisName(transaction, current);
        }
        new SuccessEvidence(store, transaction, deadline).gather();
        return new Found(transaction, current, nameTaken, listed, following);
    }

    /** A Job that has this name or key counts although it has no setting of its own. Returns whether one has the name. */
    private boolean lookAtStoredJobs(RunTransaction transaction, Policy policy) {
        RunKey key = key();
        Map<String, String> labels = facts.namespace().labels();
        List<Job> relatives = new ArrayList<>();
        AtomicBoolean nameTaken = new AtomicBoolean();
        store.jobs.forEachMetadata(key.namespace(), deadline, job -> {
            boolean sameName = job.name().equals(request.job().name());
            nameTaken.compareAndSet(false, sameName);
            boolean related = job.controller().isEmpty()
                    && job.annotation(Markers.SKIPPED).isEmpty()
                    && Tracking.of(job, policy, JobRequest.subjectOf(job, request.requester(), labels)).stream()
                            .anyMatch(its -> its.key().equals(key) || (sameName && !its.remembered()));
            if (related && transaction.memory().needsFetch(job)) {
                relatives.add(JobWatch.slimMetadata(job));
            }
        });
        relatives.forEach(job -> transaction.look(job, new Tracking(key, settings, true)));
        return nameTaken.get();
    }

    /** Marks the earlier admitted creates of this name as unknown, if no watch could have seen their Jobs. */
    private void closeCreatesOfThisName(RunTransaction transaction, boolean watchIsCurrent) {
        for (RunRequest other : transaction.memory().admitted()) {
            if (other.job().equals(request.job().name())
                    && !(watchIsCurrent && store.marker.followedSince(other.time()))) {
                transaction.change(memory -> memory.markUnknown(other));
            }
        }
    }

    private RunTransaction open() {
        return new RunTransaction(store, key(), facts.jobs, inputs, request.dryRun(), deadline);
    }

    private RunKey key() {
        return RunKey.of(request.job(), settings);
    }
}
