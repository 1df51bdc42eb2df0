package dev.rejob.runs.swap;

import dev.rejob.core.job.Job;
import dev.rejob.core.job.Ticket;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Jobs;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Gives a Job a moment to come out of a passing state, so that a client need not be sent away for it. */
public final class Settling {
    /** Another replica's swap with its second pass, or the Job controller's first look, takes a fraction of this. */
    private static final Duration PATIENCE = Duration.ofSeconds(4);

    private Settling() {}

    /**
     * What became of the Job of that name.
     *
     * @param stored as it is once it has settled or time is up
     * @param expired the known Job was read while its TTL was removing it, and is gone
     */
    public record Settled(Optional<Job> stored, boolean expired) {}

    /** Goes on from a first look at the Job of that name. */
    public static Settled await(Jobs jobs, Job known, Optional<Job> first, Deadline deadline) {
        Supplier<Optional<Job>> read = () -> jobs.get(known.namespace(), known.name(), deadline);

        // A client that is sent away from an expiring Job comes back to find none, and most cannot then create it.
        boolean expiring = first.filter(job -> job.uid().equals(known.uid())
                        && job.spec().equals(known.spec())
                        && job.annotations().equals(known.annotations())
                        && job.expired(deadline.now()))
                .isPresent();
        Predicate<Optional<Job>> settled =
                stored -> stored.map(job -> settled(job, deadline.now())).orElse(expiring);
        Optional<Job> stored = settled.test(first)
                ? first
                : deadline.poll(read, settled, expiring ? deadline.remaining() : PATIENCE, Swap.RESERVE.plusSeconds(1));
        return new Settled(stored, expiring && stored.isEmpty());
    }

    private static boolean settled(Job job, Instant now) {
        return !job.terminating()
                && !job.awaitsController()
                && Ticket.validOn(job, now).isEmpty();
    }
}
