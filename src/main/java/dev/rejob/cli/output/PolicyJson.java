package dev.rejob.cli.output;

import dev.rejob.core.policy.Settings;
import java.time.Duration;
import java.util.Optional;

/**
 * A Job's settings in a printed document.
 *
 * @param guessed whether the user may not read all that they come from; absent for those of an audit
 */
public record PolicyJson(
        Optional<Boolean> guessed,
        String onChange,
        String origin,
        String whenRunning,
        String onRevert,
        String ignoreChanges,
        String watchConfig,
        boolean guardDelete,
        String run,
        String runOrigin,
        String runKey,
        boolean replaceOwned,
        Optional<Long> waitLimitSeconds) {
    public static PolicyJson of(Settings settings, Optional<Boolean> guessed) {
        return new PolicyJson(
                guessed,
                settings.mode().toString(),
                settings.origin().toString(),
                settings.whenRunning().toString(),
                settings.onRevert().toString(),
                settings.ignoreChanges().toString(),
                settings.watchConfig().toString(),
                settings.guardDelete(),
                settings.run().mode().toString(),
                settings.run().origin().toString(),
                settings.run().key(),
                settings.replaceOwned(),
                settings.waitLimit().map(Duration::toSeconds));
    }
}
