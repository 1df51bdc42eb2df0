package dev.rejob.admission.wire;

/**
 * Nothing was done with the review, and the API server is to send it again on another connection. Its HTTP client does
 * that by itself, up to ten times, on a 429 with {@code Retry-After}. Whoever deploys notices nothing.
 */
public final class SendAgainException extends RuntimeException {
    public SendAgainException() {
        super("Rejob has not seen the API server call from this address. Send the review again.");
    }
}
