package dev.rejob.runs;

import dev.rejob.core.decision.DecisionResult;
import dev.rejob.core.decision.Hold;
import dev.rejob.core.decision.Rerun;
import dev.rejob.core.decision.RunRule;
import dev.rejob.core.decision.StartRequest;
import dev.rejob.core.decision.Trigger;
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
        } else if (verdict.is(Kind.SKIP) && isCreate()) {
            transaction()
                    .change(memory -> markedOnce(memory)
                            .skippedIn(facts.installation(), settings().ignoreChanges()));
        }
        boolean starts = verdict.is(Kind.RUN) || verdict.is(Kind.SKIP);
        verdict.swap().filter(swap -> starts).ifPresent(this::noteSwap);
        // An update that leaves its Job alone gives it no JobRun.
        boolean writes = starts || hadWaited || isCreate();
        return writes && !save() ? Optional.empty() : Optional.of(stamp());
    }

    /** Takes back a swap that has certainly created nothing. */
    void withdraw() {
        try {
            store.edit(
                    transaction().key(),
                    Deadline.after(Duration.ofSeconds(1)),
                    open -> open.change(memory ->
                            memory.withoutAdmitted(id).withDeploys(deploys -> deploys.withoutSwap(result.time()))));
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
            transaction()
                    .change(memory -> memory.withDeploys(deploys -> deploys.without(deploy, facts.now()))
                            .withDeploys(deploys -> note.map(deploys::with).orElse(deploys)));
        }
        return known || note.isPresent();
    }

    /** Notes that the Job is about to be created, so that no other under the key is admitted beside it. */
    private void admit(Instant arrived) {
        StartRequest request = result.request();
        Verdict verdict = result.verdict();
        Optional<KnownInstallation> atStart = Optional.of(request.fresh())
                .filter(job -> remembered())
                .map(job -> KnownInstallation.atStart(
                        facts.installation(), settings().ignoreChanges(), facts.mayCreateSecrets()));
        List<String> stopped = verdict.stopped().stream().map(Job::uid).toList();
        RunContext occasion = new RunContext(
                        verdict.reason().text(),
                        List.of(),
                        settings().run().once(),
                        verdict.reason().continues(),
                        stopped,
                        atStart)
                .askedFor(
                        Optional.of(arrived)
                                .filter(time ->
                                        RunRule.triggerOf(request, facts).isDeploy()),
                        verdict.swap().map(swap -> swap.old().uid()));
        RunRequest run = store.request(
                        id, request.fresh(), facts.now(), request.requester().name(), cause, facts.inputs(), occasion)
                .after(facts.memory());
        stopped.forEach(uid -> transaction()
                .change(memory -> memory.withEnding(uid, RunResult.of(RunResult.State.Stopped, facts.now()))));
        if (remembered() && verdict.reason().continues()) {
            // Rejob has seen the Job at this revision, even if it then fails.
            transaction().change(memory -> memory.seenIn(facts.installation()));
        }
        transaction().change(memory -> markedOnce(memory).withAdmitted(run));
    }

    private void noteSwap(Verdict.Replacing swap) {
        if (result.request().rerun().flatMap(Rerun::backup).isPresent()) {
            return;
        }
        transaction()
                .seeEnding(
                        swap.old(),
                        new Tracking(
                                transaction().key(),
                                settings(),
                                settings().run().remembers()));
        if (store.asRejob()) {
            transaction().describe(swap.old());
        }
        transaction()
                .change(memory -> memory.withDeploys(deploys ->
                        deploys.withSwap(result.time(), store.options.limits().swaps())));
    }

    private boolean save() {
        RunReader.Found found = facts.found();
        // With nothing to write, no conflict would show that a run was written into the JobRun during the list.
        if ((found.listed() && !transaction().changed() && !transaction().current())
                || !transaction().save()) {
            return false;
        }
        found.following().ifPresent(entry -> entry.listed(facts.memory()));
        return true;
    }

    /** Without it, the Job could bring back runs that were forgotten. */
    private Stamp stamp() {
        RunMemory memory = facts.memory();
        boolean fits = isCreate() || Markers.roomOn(result.request().fresh()) >= Markers.ROOM_NEEDED;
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

    private boolean isCreate() {
        return result.request().trigger() == Trigger.CREATE;
    }

    private Settings settings() {
        return result.verdict().settings();
    }

    private RunTransaction transaction() {
        return facts.found().transaction();
    }
}
