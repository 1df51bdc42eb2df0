package dev.rejob.admission.wire;

/** A body is not taken as an AdmissionReview. The message names the cause and quotes nothing from the body. */
public final class BadReviewException extends RuntimeException {
    private final int status;

    BadReviewException(String message) {
        this(400, message);
    }

    BadReviewException(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    int status() {
        return status;
    }
}
