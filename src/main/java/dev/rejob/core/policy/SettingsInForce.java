package dev.rejob.core.policy;

import java.util.Optional;

/** The settings that say whether a Job may run again, as Rejob tells them to someone who may not read its policy. */
public record SettingsInForce(Mode mode, Origin origin, RunMode run, Origin runOrigin, String runKey, boolean exempt) {
    public static SettingsInForce of(Settings settings) {
        RunSettings run = settings.run();
        return new SettingsInForce(
                settings.mode(),
                settings.origin(),
                run.mode(),
                run.origin(),
                run.key(),
                run.exemption().isPresent());
    }

    /** Puts these settings in place of the ones that were guessed without the policy. */
    public Settings over(Settings guessed) {
        Optional<RunSettings.Exemption> exemption = exempt
                ? guessed.run().exemption().or(() -> Optional.of(RunSettings.Exemption.BLANKET_OTHER))
                : Optional.empty();
        RunSettings told =
                new RunSettings(run, runOrigin, runKey, false, guessed.run().mistyped(), exemption);
        return new Settings(
                mode,
                origin,
                guessed.whenRunning(),
                guessed.onRevert(),
                guessed.ignoreChanges(),
                guessed.watchConfig(),
                guessed.guardDelete(),
                told,
                guessed.replaceOwned(),
                guessed.waitLimit(),
                guessed.warnings(),
                guessed.problems(),
                mode);
    }
}
