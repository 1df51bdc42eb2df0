package dev.rejob.core.job;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Lets Rejob recognise the API server's second pass over the request that caused a swap. While the ticket is
 * valid, nobody else's change may replace the Job, or a late second pass would replace it yet again.
 *
 * @param record the name of the swap's record
 * @param user a digest of the requester's name
 * @param edit a digest of what the request changed
 */
public record Ticket(String record, String user, String edit, Instant expires) {
    /** A request lasts 34 s at most. A ticket that claims to last longer is not Rejob's. */
    private static final Duration LONGEST = Duration.ofSeconds(40);

    public static Optional<Ticket> on(Job job) {
        return job.annotation(Markers.TICKET).flatMap(text -> Json.decode(text, 1, Ticket.class));
    }

    public static Optional<Ticket> validOn(Job job, Instant now) {
        return on(job).filter(ticket -> ticket.validAt(now));
    }

    public boolean validAt(Instant now) {
        return now.isBefore(expires) && now.plus(LONGEST).isAfter(expires);
    }

    public boolean heldBy(String username) {
        return user.equals(Digest.of(username));
    }

    public Job onto(Job job) {
        return job.withAnnotation(Markers.TICKET, encode());
    }

    public String encode() {
        return Json.encode(1, this);
    }
}
