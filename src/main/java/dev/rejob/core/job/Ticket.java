package dev.rejob.core.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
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
        JsonNode json = job.annotation(Markers.TICKET).map(Json::parse).orElse(MissingNode.getInstance());
        return Json.time(json.path("expires"))
                .filter(expires -> json.path("v").asInt() == 1)
                .map(expires -> new Ticket(
                        Json.text(json.path("record")),
                        Json.text(json.path("user")),
                        Json.text(json.path("edit")),
                        expires));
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
        return Json.object()
                .put("v", 1)
                .put("record", record)
                .put("user", user)
                .put("edit", edit)
                .put("expires", expires.toString())
                .toString();
    }
}
