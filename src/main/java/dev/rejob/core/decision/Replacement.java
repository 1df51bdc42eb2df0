package dev.rejob.core.decision;

import dev.rejob.core.decision.Facts.DryRun;
import dev.rejob.core.decision.Verdict.Kind;
import dev.rejob.core.diff.Redactor;
import dev.rejob.core.job.Divergence;
import dev.rejob.core.job.Interruption;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.job.Ticket;
import dev.rejob.core.policy.WhenRunning;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The checks between the verdict that a Job is to run and the deletion of the one in its place, in the order in which they
 * are made. They are the same whoever asks.
 */
record Replacement(StartRequest request, Verdict ruled, SwapLimits limits, Facts facts) {
    private static final Duration SOON = Duration.ofSeconds(1);

    Verdict decide() {
        if (request.backup().isPresent()) {
            return restore();
        }
        if (ruled.is(Kind.REFUSE)) {
            return ruled;
        }
        Optional<Verdict> forbidden = lastingObstacle().map(ruled::stoppedBy).or(this::looping);
        if (forbidden.isPresent()) {
            return forbidden.get();
        }
        // A dry run is always given the stored Job, and gets no second pass.
        boolean rereads = request.update().isPresent() && !request.dryRun();
        Optional<Job> stored = rereads ? facts.settledJob() : Optional.of(request.job());
        // A review proves nothing: a Job is created only in place of one that Rejob has read itself.
        if (stored.isEmpty() && !facts.sawItExpire()) {
            return Verdict.of(Kind.NEW_PASS);
        }
        Job fresh = ruled.is(Kind.SKIP) ? skipped() : request.fresh();
        Job old = stored.orElse(request.job()).hidingArguments(fresh.argumentsHidden());
        return stored.flatMap(job ->
                        unsettled(job).or(() -> request.update().flatMap(update -> unconfirmed(update, job))))
                .or(() -> facts.objectionToCreate(fresh).map(this::blockedBy))
                .orElseGet(() -> onceStopped(ruled.by(new Verdict.Replacing(old, fresh, facts.pods())), old));
    }

    /** Whether Rejob has suspended the Job in order to replace it. */
    static boolean interrupted(Job job, Facts facts) {
        return Interruption.on(job).isPresent() && facts.interruptionOnRecord();
    }

    /** The old Job is gone already, so only its name and its pods can be in the way. */
    private Verdict restore() {
        if (facts.settledJob().isPresent()) {
            return ruled.failing(Kind.NAME_TAKEN, RunObstacles.NOTHING_TO_RESTORE);
        }
        if (ruled.is(Kind.REFUSE)) {
            return ruled;
        }
        return facts.pods().stream()
                .filter(Pod::mayRun)
                .findFirst()
                .map(RunObstacles::survivor)
                .or(() -> facts.objectionToCreate(request.fresh()))
                .map(this::blockedBy)
                .orElseGet(() -> ruled.by(new Verdict.Replacing(request.job(), request.fresh(), facts.pods())));
    }

    private Job skipped() {
        String note =
                "It stands for the run of this template before a rollback, as on-revert is keep. Nothing else was compared. "
                        + Advice.runAnyway();
        return SkipMark.skip(
                request.fresh(), ruled.reason().standsFor(), ruled.settings().describe(), note);
    }

    /** What forbids the swap, however long anyone waits. */
    private Optional<Obstacle> lastingObstacle() {
        Job live = request.job();
        return request.update()
                .flatMap(update -> facts.missingRight())
                .map(verb -> Obstacle.noRight(request.requester(), verb))
                .or(() -> Safeguards.against(live, ruled.settings(), facts.now()))
                .or(() -> unfit(live))
                .or(() -> facts.namespace().terminating() ? Optional.of(Obstacle.NAMESPACE_ENDING) : Optional.empty());
    }

    /** A person may run a Job again that has diverged from its manifest, but has to let it finish. */
    private Optional<Obstacle> unfit(Job live) {
        return switch (request.trigger()) {
            case CREATE, UPDATE ->
                Divergence.lostFields(live) && !request.update().orElseThrow().wholeManifest()
                        ? Optional.of(Obstacle.diverged(live))
                        : Optional.empty();
            case CONFIG_CHANGE ->
                live.expired(facts.now())
                        ? Optional.of(RunObstacles.EXPIRED)
                        : Optional.of(live).filter(Job::diverged).map(Obstacle::diverged);
            case RERUN, RESTORE, FORCED ->
                !live.phase().finished() || Safeguards.running(live, facts.pods())
                        ? Optional.of(RunObstacles.notFinished(live))
                        : Optional.empty();
        };
    }

    /** A person who runs a command is no loop. */
    private Optional<Verdict> looping() {
        return !request.trigger().isCommand()
                        && limits.reached(
                                facts.runs(ruled.settings()).memory().deploys().swaps(), facts.now())
                ? Optional.of(blockedBy(Obstacle.looping(limits)))
                : Optional.empty();
    }

    private Optional<Verdict> unsettled(Job stored) {
        if (request.dryRun() && !request.trigger().isCommand()) {
            return Optional.empty();
        }
        // A Job that is to run once may have succeeded since the review was made.
        boolean justFinished =
                ruled.settings().run().once() && stored.phase() != request.job().phase();
        if (justFinished || !stored.sameButForStatus(request.job())) {
            return Optional.of(Verdict.of(Kind.NEW_PASS));
        }
        Instant now = facts.now();
        Optional<Ticket> ticket = Ticket.validOn(stored, now);
        if (ticket.isPresent()) {
            Duration left = Duration.between(now, ticket.get().expires());
            // A ticket that is not redeemed by now may be this very request's. A retry would repeat the edit.
            return Optional.of(
                    request.update().flatMap(update -> update.ownTicket(now)).isPresent()
                            ? ruled.failing(Kind.REFUSE, Obstacle.justReplaced(left))
                            : settling(Obstacle.BUSY, SwapLimits.retryDelay(left)));
        }
        if (stored.terminating()) {
            return Optional.of(settling(Obstacle.TERMINATING, SOON));
        }
        // Replaced before its controller has seen it, the new Job may never get a pod: kubernetes/kubernetes#131917.
        return stored.awaitsController() ? Optional.of(settling(Obstacle.NOT_STARTED, SOON)) : Optional.empty();
    }

    /** Which fields are immutable differs by version and feature gate, so the server has the last word. */
    private Optional<Verdict> unconfirmed(Update update, Job old) {
        DryRun dryRun = facts.tryUpdate(update.incoming());
        Function<Function<String, Obstacle>, Optional<Verdict>> refusal = wording -> Optional.of(ruled.stoppedBy(
                Obstacle.quoting(wording, dryRun.message(), new Redactor(update.live(), update.sent()))));
        return switch (dryRun.result()) {
            case IMMUTABLE -> Optional.empty();
            // The server refused the change until Rejob suspended the Job. Accepted now, it would leave it suspended.
            case ACCEPTED ->
                interrupted(old, facts)
                                || ruled.finding().flatMap(Finding::token).isPresent()
                                || SkipMark.on(old)
                        ? Optional.empty()
                        : Optional.of(Verdict.pass(dryRun.accepted()));
            case INVALID -> SkipMark.on(old) ? Optional.empty() : refusal.apply(Obstacle::invalid);
            case DENIED -> refusal.apply(Obstacle::denied);
            case MOVED -> update.dryRun() ? Optional.empty() : Optional.of(settling(Obstacle.BUSY, SOON));
        };
    }

    /** Nothing is interrupted while another run under the key has yet to end. */
    private Verdict onceStopped(Verdict swap, Job old) {
        WhenRunning choice = ruled.settings().whenRunning();
        List<Pod> pods = facts.pods();
        // Under reject, a run that is between two attempts is left alone too.
        boolean running = Safeguards.running(old, pods)
                || (choice == WhenRunning.REJECT && pods.stream().anyMatch(Pod::crashLooping));
        if (swap.awaited().isPresent() || request.trigger().isCommand() || !running) {
            return swap;
        }
        if (choice == WhenRunning.REJECT) {
            return swap.failing(
                    Kind.REFUSE,
                    request.update().isPresent() ? Obstacle.running(old, pods) : RunObstacles.LEFT_RUNNING);
        }
        boolean waits = choice == WhenRunning.WAIT;
        Duration patience = waits ? limits.patience(ruled.settings()) : SwapLimits.stopTime(old);
        Obstacle obstacle = waits ? Obstacle.stillRunning(old, pods, patience) : Obstacle.stopping(pods);
        List<Job> toStop = waits || old.suspended() || old.phase().finished() ? List.of() : List.of(old);
        return swap.after(new Hold(Hold.For.OWN_PODS, obstacle, SwapLimits.retryDelay(patience), toStop, List.of()));
    }

    private Verdict settling(Obstacle obstacle, Duration delay) {
        return ruled.after(new Hold(Hold.For.JOB_TO_SETTLE, obstacle, delay));
    }

    /** For an obstacle that time or a person may remove. A client is told at once. */
    private Verdict blockedBy(Obstacle obstacle) {
        return request.trigger() == Trigger.CONFIG_CHANGE
                ? ruled.after(new Hold(Hold.For.OBSTACLE, obstacle, SOON))
                : ruled.stoppedBy(obstacle);
    }
}
