package dev.rejob.core.job;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.Optional;

/**
 * Marks a Job that Rejob suspended to stop its pods, as opposed to one that its user suspended.
 *
 * @param resourceVersion the Job's version before it was suspended, which a retried PUT still carries
 * @param suspendNew whether the interrupting update itself asked for a suspended Job
 */
public record Interruption(
        @JsonSetter(nulls = Nulls.AS_EMPTY) String resourceVersion, boolean suspendNew) {
    public static Optional<Interruption> on(Job job) {
        return job.annotation(Markers.INTERRUPTED)
                .filter(text -> job.suspended())
                .flatMap(text -> Json.decode(text, 1, Interruption.class));
    }

    public String encode() {
        return Json.encode(1, this);
    }
}
