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
public sealed interface RerunStep {
    /** Replace it, if the new Job passes a dry run. */
    record Run() implements RerunStep {}

    /** Say that it is stale and close the matter, so that no later edit of the Job sets off this change. */
    record Decline(String cause) implements RerunStep {}

    /** It is in a swap, or has only just been created. */
    record Pause() implements RerunStep {}

    /** Its pods must stop first. */
    record Await(boolean interrupt) implements RerunStep {}

    /** Say why not, and try again after a while. */
    record Postpone(String cause) implements RerunStep {}

    /** Takes the rule's verdict, and adds what it takes to replace the Job. */
    static RerunStep next(
            Job job, Settings settings, RunVerdict verdict, boolean everOwned, SwapLimits limits, Facts facts) {
        Optional<String> objection = verdict.objection().map(Obstacle::cause);
        Optional<String> refusal =
                objection.filter(cause -> !verdict.waits()).or(() -> refusal(job, settings, everOwned, facts));
        if (refusal.isPresent()) {
            return new Decline(refusal.get());
        }
        if (job.awaitsController()
                || Ticket.on(job).filter(ticket -> ticket.validAt(facts.now())).isPresent()) {
            return new Pause();
        }
        if (objection.isPresent()) {
            return new Postpone(objection.get());
        }
        Optional<Obstacle> brake = Safeguards.brake(facts.history(), limits, facts.now());
        if (brake.isPresent()) {
            return new Postpone(brake.get().cause());
        }
        if (!Safeguards.running(job, facts.pods(), settings.whenRunning())) {
            return new Run();
        }
        return switch (settings.whenRunning()) {
            case REJECT -> new Decline("The Job is running, and its when-running is reject.");
            case WAIT -> new Await(false);
            case INTERRUPT -> new Await(!job.suspended() && !job.phase().finished());
        };
    }

    /**
     * How long after a Job's pods have stopped a deploy that was told to wait for them may come back. It replaces the
     * Job, so a rerun before then would be one run too many, and with the old template.
     */
    static Duration clientRetry(Job job, Settings settings, SwapLimits limits) {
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
