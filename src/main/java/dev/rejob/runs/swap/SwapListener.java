package dev.rejob.runs.swap;

import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Stamp;
import dev.rejob.kube.Deadline;
import java.util.Optional;

/** Is told of a swap, so that run memory knows of the new Job before the old one is deleted. */
public interface SwapListener {
    SwapListener NONE = (plan, deadline) -> Optional.empty();

    /** Called while the old Job and its pods are there. An obstacle stops the swap. */
    Optional<Obstacle> before(Swap.Plan plan, Deadline deadline);

    /** For the new Job, once {@link #before} has been called. Without it, the Job could bring back runs that were forgotten. */
    default Optional<Stamp> stamp() {
        return Optional.empty();
    }

    /** Must not throw. */
    default void after(Swap.Plan plan, Job created) {}

    /** The swap has ended, and certainly created nothing. Must not throw. */
    default void abandoned(Swap.Plan plan) {}
}
