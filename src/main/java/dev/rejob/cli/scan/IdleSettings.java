package dev.rejob.cli.scan;

import dev.rejob.cli.access.Installation;
import dev.rejob.cli.check.manifest.Deployer;
import dev.rejob.core.decision.Advice;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Keys;
import dev.rejob.core.policy.Mode;
import dev.rejob.core.policy.RunMode;
import dev.rejob.core.policy.RunSettings;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.Spelling;
import dev.rejob.core.policy.WatchConfig;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The settings of a live Job that do not do what their author expects. */
record IdleSettings(Job job, Settings settings, Installation installation) {
    /** Returns one sentence for each such setting. */
    List<String> explain() {
        if (job.controller().isPresent()) {
            return when(
                            annotated(Keys.RUN)
                                    && settings.run().remembers()
                                    && !job.controller().get().startsWith("CronJob "),
                            Keys.RUN,
                            "on a Job that has a controller")
                    .toList();
        }
        return Stream.of(Advice.misplacedSettings(job), overridden(), outOfContext(), unsupported())
                .flatMap(Function.identity())
                .toList();
    }

    /** An annotation comes before everything but an enforced rule. */
    private Stream<String> overridden() {
        if (!settings.problems().isEmpty()) {
            return Stream.empty();
        }
        Map<String, Object> inForce = new TreeMap<>(Map.of(
                Keys.ON_CHANGE,
                settings.mode(),
                Keys.RUN,
                settings.run().mode(),
                Keys.WHEN_RUNNING,
                settings.whenRunning(),
                Keys.ON_REVERT,
                settings.onRevert(),
                Keys.RUN_KEY,
                settings.run().key()));
        return inForce.entrySet().stream()
                .flatMap(setting -> when(
                        job.annotation(setting.getKey())
                                .filter(value ->
                                        !value.strip().equals(setting.getValue().toString()))
                                .isPresent(),
                        setting.getKey(),
                        "under an enforced rule, which makes it "
                                + Spelling.quote(setting.getValue().toString())));
    }

    private Stream<String> outOfContext() {
        boolean hook = new Deployer(job).hook().isPresent();
        boolean remembers = settings.run().remembers();
        boolean kept = settings.mode() != Mode.RECREATE && settings.problems().isEmpty();
        boolean token = annotated(Keys.RERUN) || annotated(Keys.RETRY);
        String neverUpdated = "on a hook, which is deleted and created, and never updated";
        return Stream.of(
                        when(hook && annotated(Keys.ON_CHANGE) && !token, Keys.ON_CHANGE, neverUpdated),
                        when(hook && annotated(Keys.IGNORE_CHANGES) && !remembers, Keys.IGNORE_CHANGES, neverUpdated),
                        when(
                                annotated(Keys.ON_REVERT)
                                        && (hook || kept)
                                        && (!remembers || settings.run().once()),
                                Keys.ON_REVERT,
                                hook ? neverUpdated : "under " + settings.mode()),
                        when(
                                annotated(Keys.WHEN_RUNNING) && (hook || kept) && !remembers && !token,
                                Keys.WHEN_RUNNING,
                                hook ? neverUpdated : "under " + settings.mode()),
                        when(
                                annotated(Keys.RUN_KEY)
                                        && settings.run().mode() == RunMode.ALWAYS
                                        && !settings.run().mistyped(),
                                Keys.RUN_KEY,
                                "without run: when-changed or once"),
                        when(
                                annotated(Keys.RUN) && settings.run().exemptAs(RunSettings.Exemption.HOOK),
                                Keys.RUN,
                                "on a hook for tests, deletes or failed syncs"))
                .flatMap(Function.identity());
    }

    private Stream<String> unsupported() {
        if (installation.presence() == Installation.Presence.ABSENT) {
            return Stream.empty();
        }
        WatchConfig watched = settings.watchConfig();
        return Stream.of(
                        when(
                                watched.enabled() && installation.watching() == Installation.Watching.OFF,
                                "watch-config",
                                "without the chart value configWatch.enabled"),
                        when(
                                !watched.secrets().isEmpty()
                                        && installation.watching() == Installation.Watching.CONFIG_MAPS,
                                "watch-config",
                                "for Secrets without the chart value configWatch.secrets"),
                        when(
                                settings.mode() == Mode.RECREATE
                                        && !settings.run().remembers()
                                        && !installation.mayWrite(job.namespace()),
                                "recreate",
                                "outside the chart value namespaces: a change is refused"))
                .flatMap(Function.identity());
    }

    private boolean annotated(String key) {
        return job.annotation(key).isPresent();
    }

    private static Stream<String> when(boolean applies, String setting, String circumstance) {
        return applies ? Stream.of(setting + " has no effect " + circumstance + ".") : Stream.empty();
    }
}
