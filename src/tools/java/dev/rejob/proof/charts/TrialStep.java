package dev.rejob.proof.charts;

import java.util.Locale;

/** What is done with a chart, in this order. A step keeps the values of those before it. */
enum TrialStep {
    INSTALL,
    UNCHANGED,
    SCALE,
    /** Only the chart's own {@code version} changes. */
    BUMP,
    /** The database's ExternalName Service is pointed elsewhere, and then comes an unchanged upgrade. */
    ALIAS,
    /** The application's image changes. */
    VERSION,
    /** The database's address changes. */
    DATABASE,
    /** The pods of a store without a volume are replaced, and then comes an unchanged upgrade. */
    EVICTION,
    /** That store gets a claim. */
    CLAIM,
    /** The store moves to another claim. Both were there from the start, and both stay. */
    NEW_CLAIM,
    /** One of several claims is deleted with its pod, and then comes an unchanged upgrade. */
    LOST_CLAIM,
    /** A variant's last upgrade is sent again. */
    REPEAT,
    ROLLBACK,
    TEST,
    UNINSTALL,
    REINSTALL,
    /** kubectl deletes the application and applies the rendered chart. */
    APPLY,
    /** It does the same again. */
    REAPPLY;

    /** Whether this is an upgrade that gives a set-up Job, as a rule, nothing to do. */
    boolean routine() {
        return this == UNCHANGED || this == SCALE || this == BUMP;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
