package dev.rejob.cli.output;

/** The exit statuses besides 0. */
public final class ExitStatus {
    /** The answer is no: a deploy would fail, or a command declines to act. */
    public static final int REFUSED = 1;

    /** The input is bad, or the cluster gave no answer. */
    public static final int NO_ANSWER = 2;

    private ExitStatus() {}
}
