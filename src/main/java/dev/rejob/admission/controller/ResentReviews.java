package dev.rejob.admission.controller;

import dev.rejob.kube.Deadline;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** The reviews that the API server was asked to send again. One comes back with the same bytes, and no count or time. */
final class ResentReviews {
    /** The API server gives up after ten, and some of them may have been another replica's. */
    static final int MOST_RESENDS = 4;

    private static final int MOST_REVIEWS = 1024;

    /** For one more search, and then the decision. */
    private static final Duration TIME_FOR_A_TRY = Duration.ofSeconds(3);

    private record Resent(Instant end, int times) {}

    private final Map<Integer, Resent> reviews = new LinkedHashMap<>();
    private final Clock clock;

    ResentReviews(Clock clock) {
        this.clock = clock;
    }

    /** When its time is over. Every try states the whole timeout, although the earlier ones have used some. */
    synchronized Instant end(byte[] review, Instant stated) {
        reviews.values().removeIf(resent -> resent.end().isBefore(clock.instant()));
        Resent resent = reviews.isEmpty() ? null : reviews.get(Arrays.hashCode(review));
        return resent == null ? stated : resent.end();
    }

    /** Counts one more try of the review whose bytes have this hash, if it may have one. */
    synchronized boolean allowAnother(int hash, Deadline deadline) {
        Resent resent = reviews.remove(hash);
        int times = resent == null ? 0 : resent.times();
        if (times == MOST_RESENDS || !deadline.leaves(TIME_FOR_A_TRY)) {
            return false;
        }
        reviews.put(hash, new Resent(deadline.end(), times + 1));
        if (reviews.size() > MOST_REVIEWS) {
            reviews.remove(reviews.keySet().iterator().next());
        }
        return true;
    }
}
