package dev.rejob.core.run;

import dev.rejob.core.policy.IgnoreChanges;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A deploy that got 429 and is expected back. A retry looks like any other request, so this note is what keeps it from
 * undoing a later deploy that got in first.
 *
 * @param job empty if the API server is to make up the name
 * @param user a digest of the requester's name
 * @param target a keyed digest of the Job that it asks for
 * @param edits keyed digests of an update's changes, by which its patch is known on another Job
 * @param since when it first arrived
 * @param expires the same as {@code since} until the note is stored
 * @param tries how often it has been sent away
 */
public record WaitingDeploy(
        String job, String user, String target, Set<String> edits, Instant since, Instant expires, int tries) {
    /** kubectl and Helm repeat a request that is answered with 429 this many times. */
    public static final int RETRIES = 10;

    public static final int MOST_EDITS = 100;

    /** Extra time for a retry that a busy API server or Rejob holds up. */
    private static final Duration SLACK = Duration.ofSeconds(30);

    /** The note once it has been sent away again; empty if its client has used up its retries. */
    public Optional<WaitingDeploy> sentAway(Instant now, Duration retryAfter) {
        boolean last = tries >= RETRIES && !now.isBefore(since.plus(retryAfter.multipliedBy(RETRIES)));
        return last ? Optional.empty() : Optional.of(until(now.plus(retryAfter).plus(SLACK), tries + 1));
    }

    /** The note while it waits within its request. */
    public WaitingDeploy lingering() {
        return since.isBefore(expires) ? this : until(since.plus(SLACK), tries);
    }

    private WaitingDeploy until(Instant end, int count) {
        return new WaitingDeploy(job, user, target, edits, since, end, count);
    }

    /**
     * Whether a deploy that arrived later has started another Job than the one that this asks for. A retry that got in while
     * Rejob was down has left its note behind, so the same Job after that is a new deploy.
     */
    public boolean overtakenIn(RunMemory memory, Supplier<RunInputs> asked) {
        Predicate<RecordedRun> same = run -> run.wasGiven(inputs -> inputs.sameSpec(asked.get(), IgnoreChanges.NONE));
        List<RecordedRun> later = memory.runs().stream().filter(this::cameLater).toList();
        return since.isBefore(expires)
                && !later.stream().allMatch(same)
                && later.stream().filter(run -> run.request().id().isEmpty()).noneMatch(same);
    }

    /** A rerun brings nothing new. A Job whose create Rejob did not see may have been any deploy's. */
    private boolean cameLater(RecordedRun run) {
        RunRequest request = run.request();
        return request.id().isEmpty()
                ? request.time().isAfter(since) && run.time().isAfter(since.minus(RunMemory.SKEW))
                : request.occasion().deployed().filter(since::isBefore).isPresent();
    }

    boolean retriedBy(WaitingDeploy arrival) {
        return job.equals(arrival.job)
                && user.equals(arrival.user)
                && expires.isAfter(arrival.since)
                && (target.equals(arrival.target) || (!arrival.edits.isEmpty() && edits.containsAll(arrival.edits)));
    }
}
