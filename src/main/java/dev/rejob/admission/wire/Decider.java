package dev.rejob.admission.wire;

import java.time.Instant;
import java.util.concurrent.CompletionStage;

/** The controller, as the webhook sees it: in the same JVM, or across loopback. */
public interface Decider {
    /** The loopback API. Both roles come from one image, so it has no versions. */
    String PATH = "/decide";

    /** The {@link LinkToken}. Without it, the headers about the {@link Caller} count for nothing. */
    String LINK_HEADER = "Rejob-Link";

    String ADDRESS_HEADER = "Rejob-Address";
    String CREDENTIAL_HEADER = "Rejob-Credential";
    String CERTIFIED_HEADER = "Rejob-Certified";

    /** Milliseconds since the epoch. The two containers share a clock. */
    String DEADLINE_HEADER = "Rejob-Deadline";

    /**
     * Has a review decided.
     *
     * @param hangUp completes if the API server stops waiting early
     * @return the whole response; it fails with {@link NotReached} if the review was never handed over, and with
     *     {@link SendAgainException} if it is to come again
     */
    CompletionStage<byte[]> decide(byte[] review, Caller caller, Instant deadline, CompletionStage<?> hangUp);

    /** The controller has certainly not seen the review. */
    final class NotReached extends RuntimeException {
        public NotReached(Throwable cause) {
            super(cause.getMessage(), cause);
        }
    }
}
