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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** The settings of a live Job that do not do what their author expects. */
record IdleSettings(Job job, Settings settings, Installation installation) {

    /** Returns one sentence for each such setting. */
    List<String> explain() {
        List<String> found = new ArrayList<>();
        BiConsumer<String, String> idle = (setting, when) -> found.add(setting + " has no effect " + when + ".");
        if (job.controller().isEmpty()) {
            Advice.misplacedSettings(job).forEach(found::add);
            overridden(idle);
            outOfContext(idle);
            unsupported(idle);
        } else if (annotated(Keys.RUN)
                && settings.run().remembers()
                && !job.controller().get().startsWith("CronJob ")) {
            idle.accept(Keys.RUN, "on a Job that has a controller");
        }
        return found;
    }

    /** An annotation comes before everything but an enforced rule. */
    private void overridden(BiConsumer<String, String> idle) {
        Map<String, Object> inForce = new TreeMap<>(Map.of(
                Keys.ON_CHANGE, settings.mode(),
                Keys.RUN, settings.run().mode(),
                Keys.WHEN_RUNNING, settings.whenRunning(),
                Keys.ON_REVERT, settings.onRevert(),
                Keys.RUN_KEY, settings.run().key()));
        inForce.forEach((key, setting) -> {
            String value = setting.toString();
            if (settings.problems().isEmpty()
                    && !job.annotation(key).map(String::strip).orElse(value).equals(value)) {
                idle.accept(key, "under an enforced rule, which makes it " + Spelling.quote(value));
            }
        });
    }

    private void outOfContext(BiConsumer<String, String> idle) {
        RunSettings run = settings.run();
        boolean hook = new Deployer(job).hook().isPresent();
        boolean kept = settings.mode() != Mode.RECREATE && settings.problems().isEmpty();
        boolean token = annotated(Keys.RERUN) || annotated(Keys.RETRY);
        String neverReplaced =
                hook ? "on a hook, which is deleted and created, and never updated" : "under " + settings.mode();
        if (hook && annotated(Keys.ON_CHANGE) && !token) {
            idle.accept(Keys.ON_CHANGE, neverReplaced);
        }
        if (hook && annotated(Keys.IGNORE_CHANGES) && !run.remembers()) {
            idle.accept(Keys.IGNORE_CHANGES, neverReplaced);
        }
        if (annotated(Keys.ON_REVERT) && (hook || kept) && (!run.remembers() || run.once())) {
            idle.accept(Keys.ON_REVERT, neverReplaced);
        }
        if (annotated(Keys.WHEN_RUNNING) && (hook || kept) && !run.remembers() && !token) {
            idle.accept(Keys.WHEN_RUNNING, neverReplaced);
        }
        if (annotated(Keys.RUN_KEY) && run.mode() == RunMode.ALWAYS && !run.mistyped()) {
            idle.accept(Keys.RUN_KEY, "without run: when-changed or once");
        }
        if (annotated(Keys.RUN) && run.exemptAs(RunSettings.Exemption.HOOK)) {
            idle.accept(Keys.RUN, "on a hook for tests, deletes or failed syncs");
        }
    }

    private void unsupported(BiConsumer<String, String> idle) {
        if (installation.presence() == Installation.Presence.ABSENT) {
            return;
        }
        WatchConfig watched = settings.watchConfig();
        if (watched.enabled() && installation.watching() == Installation.Watching.OFF) {
            idle.accept("watch-config", "without the chart value configWatch.enabled");
        }
        if (!watched.secrets().isEmpty() && installation.watching() == Installation.Watching.CONFIG_MAPS) {
            idle.accept("watch-config", "for Secrets without the chart value configWatch.secrets");
        }
        if (settings.mode() == Mode.RECREATE
                && !settings.run().remembers()
                && !installation.mayWrite(job.namespace())) {
            idle.accept("recreate", "outside the chart value namespaces: a change is refused");
        }
    }

    private boolean annotated(String key) {
        return job.annotation(key).isPresent();
    }
}
