package dev.rejob.core.decision;

import dev.rejob.core.job.Job;
import java.time.Duration;
import java.util.List;

/**
 * What a Job has to wait for before it may run.
 *
 * @param toStop the Jobs to suspend meanwhile
 * @param orphans the names of the pods to delete meanwhile: their Job is gone, and they have not started
 */
public record Hold(For what, Obstacle obstacle, Duration retryAfter, List<Job> toStop, List<String> orphans) {
    public enum For {
        /** The stored Job is in the middle of its creation, a swap or its deletion. */
        JOB_TO_SETTLE,
        /** Someone else has written the JobRun, so the decision is to be made again. */
        NEW_FACTS,
        /** Those of the Job that is to be replaced. */
        OWN_PODS,
        /** One under the same key, which is at work. */
        OTHER_RUN,
        /** One under the same key, which may well be gone in a moment. */
        OTHER_RUN_TO_CLEAR,
        /** Whatever would make a client's request fail. Only {@code watch-config}, which has no client, waits for that. */
        OBSTACLE
    }

    public Hold(For what, Obstacle obstacle, Duration retryAfter) {
        this(what, obstacle, retryAfter, List.of(), List.of());
    }
}
