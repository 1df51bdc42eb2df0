package dev.rejob.core.decision;

import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.WaitingDeploy;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * The operator's bounds on waiting and on swapping.
 *
 * @param patience how long a client is kept waiting for a running Job
 * @param swaps how many times one Job may be replaced within the window
 */
public record SwapLimits(Duration patience, int swaps, Duration window) {
    public static final SwapLimits DEFAULT = new SwapLimits(Duration.ofMinutes(2), 20, Duration.ofHours(1));

    /** How long a client is kept waiting for a running Job that has these settings. */
    public Duration patience(Settings settings) {
        return settings.waitLimit().orElse(patience);
    }

    /** A pod's grace period, and 15 s for the Job controller to delete it and the kubelet to report it gone. */
    public static Duration stopTime(Job job) {
        return Duration.ofSeconds(
                        job.podSpec().path("terminationGracePeriodSeconds").asLong(30))
                .plusSeconds(15);
    }

    /**
     * How long after a Job's pods have stopped a deploy that was told to wait for them may come back. It replaces the
     * Job, so a rerun before then would be one run too many, and with the old template.
     */
    public Duration clientRetry(Job job, Settings settings) {
        Duration total =
                switch (settings.whenRunning()) {
                    case REJECT -> Duration.ZERO;
                    case WAIT -> patience(settings);
                    case INTERRUPT -> stopTime(job);
                };
        return total.dividedBy(WaitingDeploy.RETRIES).plusSeconds(1);
    }

    /** Whether a Job that was replaced at those times is being replaced again and again. */
    boolean reached(List<Instant> times, Instant now) {
        return times.stream().filter(now.minus(window)::isBefore).count() >= swaps;
    }

    /** The delay at which a client's retries last at least that long. */
    static Duration retryDelay(Duration total) {
        return Duration.ofSeconds(Math.max(1, (total.toSeconds() + WaitingDeploy.RETRIES - 1) / WaitingDeploy.RETRIES));
    }
}
