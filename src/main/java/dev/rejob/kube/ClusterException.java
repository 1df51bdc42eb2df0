package dev.rejob.kube;

/** A call to the API server got no reply, or one that Rejob cannot go on with. The message is safe to show. */
public class ClusterException extends RuntimeException {
    public ClusterException(String message) {
        super(message);
    }
}
