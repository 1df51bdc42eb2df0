package dev.rejob.core.policy;

import java.util.Locale;

/** When a Job that is created runs. */
public enum RunMode {
    ALWAYS,
    /** The Job runs unless the latest run under its key succeeded with the same inputs. */
    WHEN_CHANGED,
    /** The Job runs unless any run under its key has succeeded. */
    ONCE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
