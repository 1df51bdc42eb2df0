package dev.rejob.kube;

/** The API server has answered 403. Unlike other failures, that will not pass by itself. */
public final class ForbiddenException extends ClusterException {
    ForbiddenException(String message) {
        super(message);
    }
}
