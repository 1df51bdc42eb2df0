package dev.rejob.proof.charts;

import java.util.Locale;

/** What is done with each chart, in this order. A step keeps the values of those before it. */
enum TrialStep {
    INSTALL,
    UNCHANGED,
    SCALE,
    VERSION,
    DATABASE,
    ROLLBACK,
    TEST,
    UNINSTALL,
    REINSTALL;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
