package dev.rejob.core.decision;

/** What asks for a Job to run. A token comes with a create or an update. */
public enum Trigger {
    CREATE,
    /** An update that its {@code on-change} mode, or a token, allows to replace the Job. */
    UPDATE,
    /** {@code rejob rerun}, or a {@code rejob restore} that repeats a run. */
    RERUN,
    /** A {@code rejob restore} that finishes a swap, or leaves the Job suspended. Neither goes against {@code keep} or {@code protect}. */
    RESTORE,
    /** Either command with {@code --force}. */
    FORCED,
    /** {@code watch-config} has seen a ConfigMap or Secret change. */
    CONFIG_CHANGE;

    public boolean isDeploy() {
        return this == CREATE || this == UPDATE;
    }

    public boolean isCommand() {
        return this == RERUN || this == RESTORE || this == FORCED;
    }
}
