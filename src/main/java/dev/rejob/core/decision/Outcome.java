package dev.rejob.core.decision;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What became of a review, in the one word that logs and metrics use. */
public enum Outcome {
    /** Passed on as it came. */
    ALLOWED,
    /** Nothing really differed, or the request's own swap had already happened. */
    UNCHANGED,
    /** 422, as Kubernetes would answer. */
    REJECTED,
    /** 403, which no force option overrides. */
    REFUSED,
    KEPT,
    IGNORED,
    RECREATED,
    PREVIEWED,
    /** 429, until the Job can be replaced. */
    WAITING,
    /** Handed back to the API server for another pass. */
    RETRIED,
    /** A create whose Job stands for an earlier run. */
    SKIPPED,
    /** A create whose run is remembered. */
    STARTED,
    AUDITED,
    /** Not known to come from the API server. */
    UNVERIFIED,
    /** The controller did not answer. */
    UNAVAILABLE,
    ERROR;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
