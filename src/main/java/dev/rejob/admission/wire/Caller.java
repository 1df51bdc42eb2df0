package dev.rejob.admission.wire;

/**
 * What the webhook saw of whoever posted a review. The controller is the judge of it.
 *
 * @param address the other end of the connection; empty if a proxy has forwarded the request for someone else
 * @param secret the one in the request's path, or empty
 * @param certified whether it showed the API server's client certificate
 */
public record Caller(String address, String secret, boolean certified) {
    public static final Caller UNKNOWN = new Caller("", "", false);

    public boolean anonymous() {
        return !certified && secret.isEmpty();
    }

    /** Leaves out the secret. */
    @Override
    public String toString() {
        return address;
    }
}
