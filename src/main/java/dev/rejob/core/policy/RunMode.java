package dev.rejob.core.policy;

import java.util.Locale;

/** When a Job that is created runs. */
public enum RunMode {
    ALWAYS,
    /** A changed Job is replaced. One that a setting names is skipped on proof that it has nothing to do. */
    WHEN_CHANGED,
    /** The Job runs unless any run under its key has succeeded. */
    ONCE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
