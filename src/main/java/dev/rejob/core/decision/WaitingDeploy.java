package dev.rejob.core.decision;

import dev.rejob.core.diff.Change;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A deploy that got 429 and is expected back. A retry looks like any other request, so this note is what keeps it from
 * undoing a later deploy that got in first. It holds digests alone.
 *
 * @param target the fingerprint of the Job that it asks for
 * @param edits its changes, by which a patch is known on another Job
 * @param replacing the fingerprint of the Job that it last found
 * @param since when it first arrived
 * @param tries how often it has been sent away
 */
public record WaitingDeploy(
        String user, String target, Set<String> edits, String replacing, Instant since, Instant expires, int tries) {
    /** Extra time for a retry that a busy API server or Rejob holds up. */
    private static final Duration SLACK = Duration.ofSeconds(30);

    private static final int MOST_EDITS = 500;

    /** The note that this update is a retry of. */
    public static Optional<WaitingDeploy> retriedBy(Update update, Facts facts) {
        return facts.waitingDeploys().stream()
                .filter(waiting -> waiting.expires.isAfter(facts.now()) && waiting.matches(update))
                .min(Comparator.comparing(WaitingDeploy::since));
    }

    /** The note for an update that is now sent away; empty if its client has used up its retries. */
    public static Optional<WaitingDeploy> sentAway(
            Update update, Optional<WaitingDeploy> earlier, Instant now, Duration retryAfter) {
        WaitingDeploy first = earlier.orElseGet(() -> new WaitingDeploy(
                Digest.of(update.requester().name()), Diff.fingerprint(update.sent()), edits(update), "", now, now, 0));
        boolean last = first.tries >= SwapLimits.CLIENT_RETRIES
                && !now.isBefore(first.since.plus(retryAfter.multipliedBy(SwapLimits.CLIENT_RETRIES)));
        return last
                ? Optional.empty()
                : Optional.of(new WaitingDeploy(
                        first.user,
                        first.target,
                        first.edits,
                        Diff.fingerprint(update.live()),
                        first.since,
                        now.plus(retryAfter).plus(SLACK),
                        first.tries + 1));
    }

    /** Whether the live Job is the work of a deploy that arrived later, or of a hand that Rejob did not see. */
    boolean overtaken(Job live, Lineage lineage) {
        String now = Diff.fingerprint(live);
        return !now.equals(replacing)
                && lineage.asked(now).filter(since::isAfter).isEmpty();
    }

    private boolean matches(Update update) {
        if (!user.equals(Digest.of(update.requester().name()))) {
            return false;
        }
        Set<String> made = edits(update);
        return target.equals(Diff.fingerprint(update.sent())) || (!made.isEmpty() && edits.containsAll(made));
    }

    private static Set<String> edits(Update update) {
        return update.diff().changes().stream()
                .filter(change -> change.kind() != Change.Kind.REORDERED)
                .limit(MOST_EDITS)
                .map(change -> Diff.editDigest(change))
                .collect(Collectors.toUnmodifiableSet());
    }
}
