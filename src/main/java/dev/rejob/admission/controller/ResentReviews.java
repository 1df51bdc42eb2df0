package dev.rejob.admission.controller;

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

    /** It is sent again only while it has the first half of its time. */
    private record Resent(Instant halfway, Instant end, int times) {}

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

    /** Counts one more try of a review that came at this time, if it may have one. */
    synchronized boolean allowAnother(byte[] review, Instant came, Instant end) {
        int key = Arrays.hashCode(review);
        Resent resent = reviews.getOrDefault(
                key, new Resent(came.plus(Duration.between(came, end).dividedBy(2)), end, 0));
        if (resent.times() == MOST_RESENDS || clock.instant().isAfter(resent.halfway())) {
            reviews.remove(key);
            return false;
        }
        reviews.put(key, new Resent(resent.halfway(), resent.end(), resent.times() + 1));
        if (reviews.size() > MOST_REVIEWS) {
            reviews.remove(reviews.keySet().iterator().next());
        }
        return true;
    }
}
