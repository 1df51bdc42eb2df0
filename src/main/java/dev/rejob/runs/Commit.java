package dev.rejob.runs;

import dev.rejob.core.decision.DecisionResult;
import dev.rejob.core.decision.Hold;
import dev.rejob.core.decision.Reason;
import dev.rejob.core.decision.RunRule;
import dev.rejob.core.decision.StartRequest;
import dev.rejob.core.decision.Verdict;
import dev.rejob.core.decision.Verdict.Kind;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.RunContext;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunRequest;
import dev.rejob.core.run.RunResult;
import dev.rejob.core.run.WaitingDeploy;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jboss.logging.Logger;

/**
 * Puts a verdict into its key's JobRun, by one conditional write. That picks one winner among requests and replicas, and so
 * comes before anything is done to a Job.
 *
 * @param id names the run until its Job has a uid
 * @param cause what the run is recorded for
 */
record Commit(RunStore store, RunLookup facts, DecisionResult result, String id, String cause) {
    private static final Logger LOG = Logger.getLogger(Commit.class);

    /**
     * Returns the stamp for the Job, or nothing if someone else has written the JobRun since it was read.
     *
     * @param lingers if the request has to wait, it does so without being sent away
     */
    Optional<Stamp> write(boolean lingers) {
        Verdict verdict = result.verdict();
        WaitingDeploy deploy = result.request().asDeploy(facts);
        boolean hadWaited = result.request().trigger().isDeploy() && noteWait(deploy, lingers);
        if (verdict.is(Kind.RUN)) {
            admit(deploy.since());
        } else if (verdict.is(Kind.SKIP) && result.request().isCreate()) {
            change(memory -> markedOnce(memory)
                    .skippedIn(facts.installation(), settings().ignoreChanges()));
        }
        boolean starts = verdict.is(Kind.RUN) || verdict.is(Kind.SKIP);
        if (starts && result.request().backup().isEmpty()) {
            verdict.swap().ifPresent(swap -> noteSwap(swap.old()));
        }
        // An update that leaves its Job alone gives it no JobRun.
        boolean writes = starts || hadWaited || result.request().isCreate();
        return writes && !facts.save() ? Optional.empty() : Optional.of(stamp());
    }

    /** Takes back a swap that has certainly created nothing. */
    void withdraw() {
        UnaryOperator<RunMemory> undo =
                memory -> memory.withoutAdmitted(id).withDeploys(deploys -> deploys.withoutSwap(result.time()));
        try {
            store.edit(facts.transaction().key(), Deadline.after(Duration.ofSeconds(1)), open -> open.change(undo));
        } catch (ClusterException e) {
            LOG.debugf("The note of swap %s lapses by itself: %s", id, e.getMessage());
        }
    }

    /** Returns whether this deploy has, or has had, a note. */
    private boolean noteWait(WaitingDeploy deploy, boolean lingers) {
        Optional<Hold> wait = result.verdict().awaited();
        boolean known = facts.memory().deploys().waiting().contains(deploy);
        Optional<WaitingDeploy> note = wait.flatMap(
                it -> lingers ? Optional.of(deploy.lingering()) : deploy.sentAway(facts.now(), it.retryAfter()));
        if (!note.equals(Optional.of(deploy))) {
            change(memory -> memory.withDeploys(deploys -> deploys.without(deploy, facts.now()))
                    .withDeploys(deploys -> note.map(deploys::with).orElse(deploys)));
        }
        return known || note.isPresent();
    }

    /** Notes that the Job is about to be created, so that no other under the key is admitted beside it. */
    private void admit(Instant arrived) {
        StartRequest request = result.request();
        Verdict verdict = result.verdict();
        Reason reason = verdict.reason();
        Optional<KnownInstallation> atStart = remembered()
                ? Optional.of(KnownInstallation.atStart(
                        facts.installation(), settings().ignoreChanges(), facts.mayCreateSecrets()))
                : Optional.empty();
        List<String> stopped = verdict.stopped().stream().map(Job::uid).toList();
        Optional<Instant> deployed =
                RunRule.triggerOf(request, facts).isDeploy() ? Optional.of(arrived) : Optional.empty();
        RunContext occasion = RunContext.given(
                        reason.text(), settings().run().once(), reason.continues(), stopped, atStart)
                .askedFor(deployed, verdict.swap().map(swap -> swap.old().uid()));
        String user = request.requester().name();
        RunRequest run = facts.transaction()
                .kept(RunRequest.of(id, request.fresh(), facts.now(), user, cause, facts.inputs(), occasion));
        stopped.forEach(uid ->
                change(memory -> memory.withEnding(uid, RunResult.of(RunResult.State.Stopped, facts.now()))));
        if (remembered() && reason.continues()) {
            // Rejob has seen the Job at this revision, even if it then fails.
            change(memory -> memory.seenIn(facts.installation()));
        }
        change(memory -> markedOnce(memory).withAdmitted(run));
    }

    private void noteSwap(Job old) {
        RunTransaction transaction = facts.transaction();
        transaction.seeEnding(old, facts.tracking());
        if (store.asRejob()) {
            transaction.describe(old);
        }
        transaction.countSwap(result.time());
    }

    /** Without it, the Job could bring back runs that were forgotten. */
    private Stamp stamp() {
        RunMemory memory = facts.memory();
        boolean fits =
                result.request().isCreate() || Markers.roomOn(result.request().fresh()) >= Markers.ROOM_NEEDED;
        if (!remembered() || !fits) {
            return Stamp.SEEN;
        }
        // If a Job that was bound to fail is created after all, its run counts.
        return result.verdict().is(Kind.PASS)
                ? new Stamp(memory.key(), "", "")
                : new Stamp(memory.key(), memory.id(), result.verdict().is(Kind.RUN) ? id : "");
    }

    /** What a command creates comes to the webhook, which then notes all that takes Rejob's rights. */
    private boolean remembered() {
        return store.asRejob() && RunRule.remembers(result.request().fresh(), settings());
    }

    private RunMemory markedOnce(RunMemory memory) {
        return settings().run().once() ? memory.markOnce() : memory;
    }

    private Settings settings() {
        return result.verdict().settings();
    }

    private void change(UnaryOperator<RunMemory> change) {
        facts.transaction().change(change);
    }
}
