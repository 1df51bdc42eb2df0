package dev.rejob.cli.check;

import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.core.decision.Advice;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Keys;
import dev.rejob.core.policy.RunMode;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.watch.ConfigSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** What is unlikely to be meant, although it does not fail the deploy. */
record Warnings(Manifest source, Job job, Optional<Job> live, Optional<Hook> hook, Settings settings, Action action) {

    static List<String> onRemoval(Settings settings) {
        if (settings.guardDelete()) {
            return List.of("It is guarded against deletion, so a deploy that prunes it cannot delete it.");
        }
        if (settings.run().once() && settings.run().key().isEmpty()) {
            return List.of(
                    "It is to run once, and is remembered by its name. If it was only renamed, it runs again. To stop that, put its old name in "
                            + Keys.RUN_KEY + " on the new Job.");
        }
        return settings.mode().guards() && !settings.run().remembers()
                ? List.of(
                        "Helm, or a deploy that prunes, deletes it. If it was only renamed, it runs again under the new name; so it does after a rollback. To stop that, "
                                + Advice.setRun(RunMode.ONCE))
                : List.of();
    }

    static List<String> onDeletion(Job live, DeployTool tool) {
        return live.phase() == Job.Phase.ACTIVE
                ? List.of(
                        "It has not finished, and " + tool
                                + " would delete it, which stops its run. To hold the pipeline until it has ended, give --wait.")
                : List.of();
    }

    List<String> in(Configuration deploy) {
        return Stream.of(
                        typos(),
                        Advice.misplacedSettings(job),
                        ttl(),
                        guardedHook(),
                        failed(),
                        staleExport(),
                        staleConfig(deploy))
                .flatMap(Function.identity())
                .toList();
    }

    private Stream<String> typos() {
        // A refusal has named them already.
        return Stream.concat(
                action == Action.REFUSE ? Stream.empty() : settings.problems().stream(), settings.warnings().stream());
    }

    private Stream<String> ttl() {
        return runsOnce() ? Advice.ttlWarning(job, settings).stream() : Stream.empty();
    }

    private Stream<String> guardedHook() {
        return when(
                runsOnce()
                        && !settings.run().remembers()
                        && hook.filter(Hook::runsOnUpgrade).isPresent(),
                "A hook is deleted and created, never updated, so " + settings.mode()
                        + " does not stop it from running again. For that, " + Advice.setRun(RunMode.ONCE));
    }

    private Stream<String> failed() {
        return when(
                action.stays()
                        && live.filter(existing -> existing.phase() == Job.Phase.FAILED)
                                .isPresent(),
                "The Job has failed, and this deploy would succeed without running it again. To run it again:  "
                        + Advice.rejob("rerun", job) + (runsOnce() ? " --force" : ""));
    }

    private Stream<String> staleExport() {
        Job export = new Job(source.json());
        boolean stale = live.filter(existing -> !existing.resourceVersion().isEmpty())
                .filter(existing -> !existing.resourceVersion().equals(export.resourceVersion()))
                .isPresent();
        return when(
                stale && !export.resourceVersion().isEmpty(),
                "The manifest is an export of another version of the Job. The fields that a server writes were left out here; remove them before you deploy it.");
    }

    /** Helm applies an install hook once, so a Job that runs on upgrades goes on reading the first release's content. */
    private Stream<String> staleConfig(Configuration deploy) {
        if (!hook.map(Hook::runsOnUpgrade).orElse(!runsOnce())) {
            return Stream.empty();
        }
        List<String> warnings = new ArrayList<>();
        for (ConfigSource used : Configuration.workload(job).uses().keySet()) {
            Optional<Hook> installHook =
                    deploy.find(used).flatMap(config -> Hook.on(config.json())).filter(Hook::runsOnInstallOnly);
            installHook.ifPresent(
                    events -> warnings.add(Configuration.describe(used) + " is a Helm hook for installs only (" + events
                            + "), but Job " + Text.plain(job.name())
                            + ", which reads it, also runs on upgrades and would get the old content."
                            + " Add pre-upgrade to the " + Configuration.kind(used) + "'s hook."));
        }
        return warnings.stream().sorted();
    }

    private boolean runsOnce() {
        return settings.mode().guards() && settings.problems().isEmpty();
    }

    private static Stream<String> when(boolean applies, String warning) {
        return applies ? Stream.of(warning) : Stream.empty();
    }
}
