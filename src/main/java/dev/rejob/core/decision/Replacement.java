package dev.rejob.core.decision;

import dev.rejob.core.decision.Facts.DryRun;
import dev.rejob.core.decision.Verdict.Accept;
import dev.rejob.core.decision.Verdict.Keep;
import dev.rejob.core.decision.Verdict.NewPass;
import dev.rejob.core.decision.Verdict.Recreate;
import dev.rejob.core.decision.Verdict.Refuse;
import dev.rejob.core.decision.Verdict.Wait;
import dev.rejob.core.diff.Redactor;
import dev.rejob.core.job.Divergence;
import dev.rejob.core.job.Interruption;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.job.Ticket;
import dev.rejob.core.policy.WhenRunning;
import dev.rejob.core.run.RunResult;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;

/** What the rule's verdict means for an update, and the checks between a run and a deletion, in the order in which they are made. */
record Replacement(Update update, Finding finding, SwapLimits limits, Facts facts)
        implements RunVerdict.Cases<Verdict> {
    private static final Duration SOON = Duration.ofSeconds(1);

    @Override
    public Verdict start(RunVerdict.Start start) {
        return replace(update.fresh(), start.reason(), Optional.empty());
    }

    @Override
    public Verdict skip(RunVerdict.Skip skip) {
        if (skip.reason().kind() != Reason.Kind.REVERT) {
            return kept(update.live(), finding, true, facts);
        }
        // A client that waits for the Job would never get past a broken one.
        if (Safeguards.fault(update.live(), facts).isPresent()
                && skip.standsFor().outcome() == RunResult.State.Succeeded
                && SkipMark.obstacle(update.fresh()).isEmpty()) {
            String note =
                    "It stands for the run of this template before a rollback, as on-revert is keep. Nothing else was compared. "
                            + Advice.runAnyway();
            Verdict skipped = replace(
                    SkipMark.skip(update.fresh(), skip.standsFor().uid(), finding.policy(), note),
                    skip.reason(),
                    Optional.empty());
            return VerdictReport.of(skipped).outcome() == Outcome.REFUSED ? new Keep(finding, true) : skipped;
        }
        return new Keep(finding, true);
    }

    @Override
    public Verdict hold(RunVerdict.Hold hold) {
        return replace(update.fresh(), hold.then().reason(), Optional.of(hold));
    }

    @Override
    public Verdict deny(RunVerdict.Deny deny) {
        return new Refuse(finding, deny.obstacle());
    }

    /** Keeping a Job that has not done its work would swallow the change that is meant to fix it. */
    static Verdict kept(Job live, Finding finding, boolean ranOnce, Facts facts) {
        Optional<String> fault = Safeguards.fault(live, facts);
        return fault.isPresent()
                ? new Refuse(finding, Obstacle.keptButBroken(live, fault.get(), ranOnce))
                : new Keep(finding, false);
    }

    private Verdict replace(Job fresh, Reason reason, Optional<RunVerdict.Hold> hold) {
        Optional<Obstacle> obstacle = obstacle();
        if (obstacle.isPresent()) {
            return Verdict.Reject.orRefuse(finding, obstacle.get());
        }

        // A dry run is always given the stored Job, and gets no second pass.
        Optional<Job> stored = update.dryRun() ? Optional.of(update.live()) : facts.settledJob();
        // A review proves nothing: a Job is created only in place of one that Rejob has read itself.
        if (stored.isEmpty() && !facts.sawItExpire()) {
            return new NewPass();
        }
        Job old = stored.orElse(update.live()).hidingArguments(fresh.argumentsHidden());
        return stored.flatMap(job -> unsettled(job).or(this::overtaken).or(() -> unconfirmed(job)))
                .or(() -> facts.objectionToCreate(fresh).map(objection -> Verdict.Reject.orRefuse(finding, objection)))
                .or(() -> update.dryRun()
                        ? Optional.empty()
                        : hold.map(held -> waitFor(held.obstacle(), held.retryAfter())))
                .or(() -> running(old))
                .orElseGet(() -> new Recreate(
                        finding,
                        old,
                        fresh,
                        facts.pods(),
                        reason.kind() == Reason.Kind.REVERT,
                        hold.map(RunVerdict.Hold::obstacle)));
    }

    /** What forbids the swap, however long the client waits. */
    private Optional<Obstacle> obstacle() {
        Optional<String> verb = facts.missingRight();
        if (verb.isPresent()) {
            return Optional.of(Obstacle.noRight(update.requester(), verb.get()));
        }
        Optional<Obstacle> undeletable = Safeguards.against(update.live(), finding.settings(), facts.now());
        if (undeletable.isPresent()) {
            return undeletable;
        }
        if (Divergence.lostFields(update.live()) && !update.wholeManifest()) {
            return Optional.of(Obstacle.diverged(update.live()));
        }
        if (facts.namespace().terminating()) {
            return Optional.of(Obstacle.namespaceEnding());
        }
        return Safeguards.loopLimit(facts.history(), limits, facts.now());
    }

    /** Whether Rejob has suspended the Job in order to replace it. */
    static boolean interrupted(Job job, Facts facts) {
        return Interruption.on(job).isPresent() && facts.interruptionOnRecord();
    }

    private Lineage lineage() {
        return Lineage.of(update.live(), facts.history());
    }

    private Optional<Verdict> overtaken() {
        return update.dryRun()
                ? Optional.empty()
                : WaitingDeploy.retriedBy(update, facts)
                        .filter(waiting -> waiting.overtaken(update.live(), lineage()))
                        .map(waiting -> new Refuse(
                                finding, Obstacle.overtaken(Duration.between(waiting.since(), facts.now()))));
    }

    private Optional<Verdict> unsettled(Job stored) {
        if (update.dryRun()) {
            return Optional.empty();
        }
        // A Job that is to run once may have succeeded since the review was made.
        boolean justFinished = finding.settings().run().once()
                && stored.phase() != update.live().phase();
        if (justFinished || !stored.sameButForStatus(update.live())) {
            return Optional.of(new NewPass());
        }
        Instant now = facts.now();
        Optional<Ticket> ticket = Ticket.on(stored).filter(held -> held.validAt(now));
        if (ticket.isPresent()) {
            Duration left = Duration.between(now, ticket.get().expires());
            // A ticket that its holder has not redeemed by now may be this very request's. A retry would repeat the
            // edit.
            return Optional.of(
                    update.ownTicket(now).isPresent()
                            ? new Refuse(finding, Obstacle.justReplaced(left))
                            : waitFor(Obstacle.busy(), SwapLimits.retryDelay(left)));
        }
        if (stored.terminating()) {
            return Optional.of(waitFor(Obstacle.terminating(), SOON));
        }
        // Replaced before its controller has seen it, the new Job may never get a pod: kubernetes/kubernetes#131917.
        return stored.awaitsController() ? Optional.of(waitFor(Obstacle.notStarted(), SOON)) : Optional.empty();
    }

    /** Which fields are immutable differs by version and feature gate, so the server has the last word. */
    private Optional<Verdict> unconfirmed(Job old) {
        DryRun dryRun = facts.tryUpdate(update.incoming());
        return switch (dryRun.result()) {
            case IMMUTABLE -> Optional.empty();
            // The server refused the change until Rejob suspended the Job. Accepted now, it would leave it suspended.
            case ACCEPTED ->
                interrupted(old, facts) || finding.token().isPresent() || SkipMark.on(old)
                        ? Optional.empty()
                        : Optional.of(new Accept(dryRun.accepted()));
            case INVALID -> SkipMark.on(old) ? Optional.empty() : Optional.of(refusal(Obstacle::invalid, dryRun));
            case DENIED -> Optional.of(refusal(Obstacle::denied, dryRun));
            case MOVED -> update.dryRun() ? Optional.empty() : Optional.of(waitFor(Obstacle.busy(), SOON));
        };
    }

    private Optional<Verdict> running(Job old) {
        WhenRunning choice = finding.settings().whenRunning();
        if (!Safeguards.running(old, facts.pods(), choice)) {
            return Optional.empty();
        }
        if (choice == WhenRunning.REJECT) {
            return Optional.of(new Refuse(finding, Obstacle.running(old, facts.pods())));
        }
        if (update.dryRun()) {
            return Optional.empty();
        }
        if (choice == WhenRunning.WAIT) {
            Duration patience = limits.patience(finding.settings());
            return Optional.of(
                    waitFor(Obstacle.stillRunning(old, facts.pods(), patience), SwapLimits.retryDelay(patience)));
        }
        return Optional.of(new Wait(
                finding,
                Obstacle.stopping(facts.pods()),
                SwapLimits.retryDelay(SwapLimits.stopTime(old)),
                !old.suspended() && !old.phase().finished()));
    }

    private Wait waitFor(Obstacle obstacle, Duration delay) {
        return new Wait(finding, obstacle, delay, false);
    }

    private Verdict refusal(Function<String, Obstacle> wording, DryRun dryRun) {
        return Verdict.Reject.orRefuse(
                finding, Obstacle.quoting(wording, dryRun.message(), new Redactor(update.live(), update.sent())));
    }
}
