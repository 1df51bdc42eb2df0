package dev.rejob.core.policy;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The policy in force for one Job.
 *
 * @param origin where the mode came from
 * @param replaceOwned the Job may be replaced although it has a controller
 * @param waitLimit how long a deploy waits for the running Job, if not as long as for any other
 * @param warnings one sentence for each key that has the wrong prefix, and so no effect
 * @param problems one sentence for each mistyped key or value. While there is one the mode is {@code protect}, since
 *     nobody knows whether the author meant the Job to run again.
 * @param meant the mode as its author most likely meant it, whatever the problems
 */
public record Settings(
        Mode mode,
        Origin origin,
        WhenRunning whenRunning,
        OnRevert onRevert,
        IgnoreChanges ignoreChanges,
        WatchConfig watchConfig,
        boolean guardDelete,
        RunSettings run,
        boolean replaceOwned,
        Optional<Duration> waitLimit,
        List<String> warnings,
        List<String> problems,
        Mode meant) {

    /** What decides an update, such as {@code recreate (rule "migrations")}. */
    public String describe() {
        boolean byRun = mode == Mode.RECREATE && (run.decidesUpdates() || run.once());
        return byRun ? run.describe() : mode + " (" + origin + ")";
    }

    /** Whether the Job is replaced on a guess from its name, and on nobody's word about the Job itself. */
    public boolean replacedByBlanket() {
        return mode == Mode.RECREATE && run.decidesUpdates() && run.exemptAs(RunSettings.Exemption.BLANKET_SET_UP);
    }
}
