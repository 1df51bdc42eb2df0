package dev.rejob.core.watch;

import dev.rejob.core.decision.Facts;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.RunVerdict;
import dev.rejob.core.decision.Safeguards;
import dev.rejob.core.decision.SwapLimits;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Ticket;
import dev.rejob.core.policy.Settings;
import java.time.Duration;
import java.util.Optional;

/** What to do next about a Job whose configuration has changed. */
public record RerunStep(Action action, String cause) {
    public enum Action {
        /** Replace it, if the new Job passes a dry run. */
        RUN,
        /** Report that it is stale, with the cause. The change is then closed, so that no later edit of the Job sets it off. */
        DECLINE,
        /** It is in a swap, or has only just been created. */
        PAUSE,
        /** Its pods must stop first. */
        AWAIT,
        /** Its pods must stop first, and it is suspended to that end. */
        INTERRUPT,
        /** Report the cause, and try again after a while. */
        POSTPONE
    }

    /** Combines the rule's verdict with the checks that come before a swap. */
    public static RerunStep next(
            Job job, Settings settings, RunVerdict verdict, boolean everOwned, SwapLimits limits, Facts facts) {
        Optional<String> objection = verdict.objection().map(Obstacle::cause);
        Optional<String> refusal =
                objection.isPresent() && !verdict.waits() ? objection : refusal(job, settings, everOwned, facts);
        if (refusal.isPresent()) {
            return new RerunStep(Action.DECLINE, refusal.get());
        }
        if (job.awaitsController()
                || Ticket.on(job).filter(ticket -> ticket.validAt(facts.now())).isPresent()) {
            return new RerunStep(Action.PAUSE, "");
        }
        if (objection.isPresent()) {
            return new RerunStep(Action.POSTPONE, objection.get());
        }
        Optional<Obstacle> loopLimit = Safeguards.loopLimit(facts.history(), limits, facts.now());
        if (loopLimit.isPresent()) {
            return new RerunStep(Action.POSTPONE, loopLimit.get().cause());
        }
        if (!Safeguards.running(job, facts.pods(), settings.whenRunning())) {
            return new RerunStep(Action.RUN, "");
        }
        return switch (settings.whenRunning()) {
            case REJECT -> new RerunStep(Action.DECLINE, "The Job is running, and its when-running is reject.");
            case WAIT -> new RerunStep(Action.AWAIT, "");
            case INTERRUPT ->
                new RerunStep(job.suspended() || job.phase().finished() ? Action.AWAIT : Action.INTERRUPT, "");
        };
    }

    /**
     * How long after a Job's pods have stopped a deploy that was told to wait for them may come back. It replaces the
     * Job, so a rerun before then would be one run too many, and with the old template.
     */
    public static Duration clientRetry(Job job, Settings settings, SwapLimits limits) {
        Duration patience =
                switch (settings.whenRunning()) {
                    case REJECT -> Duration.ZERO;
                    case WAIT -> limits.patience(settings);
                    case INTERRUPT -> SwapLimits.stopTime(job);
                };
        return patience.dividedBy(SwapLimits.CLIENT_RETRIES).plusSeconds(1);
    }

    private static Optional<String> refusal(Job job, Settings settings, boolean everOwned, Facts facts) {
        if (job.expired(facts.now())) {
            return Optional.of("Its time to live is over.");
        }
        return Safeguards.against(job, settings, facts.now())
                .or(() -> job.diverged() ? Optional.of(Obstacle.diverged(job)) : Optional.empty())
                .map(Obstacle::cause)
                .or(() -> everOwned && !settings.replaceOwned()
                        ? Optional.of("The Job has had a controller, so Rejob never replaces it.")
                        : Optional.empty());
    }
}
