package dev.rejob.cli.check;

import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.core.decision.Advice;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Keys;
import dev.rejob.core.policy.RunMode;
import dev.rejob.core.policy.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What is unlikely to be meant, although it does not fail the deploy. */
record Warnings(JobInDeploy in, Settings settings, Action action) {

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
                        "It has not finished, and " + tool.title()
                                + " would delete it, which stops its run. To hold the pipeline until it has ended, give --wait.")
                : List.of();
    }

    static List<String> onUnseenRun(Settings settings) {
        return settings.mode().guards() && !settings.run().remembers()
                ? List.of("Rejob sees no update, so " + notStopped(settings))
                : List.of();
    }

    List<String> find() {
        Job job = in.job();
        boolean runsOnce = settings.mode().guards() && settings.problems().isEmpty();
        List<String> warnings = new ArrayList<>(in.source().flaws().repeatedKeys());
        // A refusal has named them already.
        warnings.addAll(action == Action.REFUSE ? List.of() : settings.problems());
        warnings.addAll(settings.warnings());
        Advice.misplacedSettings(job).forEach(warnings::add);
        Advice.ttlWarning(job, settings).filter(warning -> runsOnce).ifPresent(warnings::add);
        if (runsOnce
                && !settings.run().remembers()
                && in.hook().filter(Hook::runsOnUpgrade).isPresent()) {
            warnings.add("A hook is deleted and created, never updated, so " + notStopped(settings));
        }
        if (action.stays() && in.hasFailed()) {
            warnings.add(
                    "The Job has failed, and this deploy would succeed without running it again. To run it again:  "
                            + Advice.rejob("rerun", job) + (runsOnce ? " --force" : ""));
        }
        if (staleExport()) {
            warnings.add(
                    "The manifest is an export of another version of the Job. The fields that a server writes were left out here; remove them before you deploy it.");
        }
        if (in.hook().map(Hook::runsOnUpgrade).orElse(!runsOnce)) {
            in.source().uses().keySet().stream()
                    .flatMap(used -> in.deploy().manifests().find(used).flatMap(this::staleConfig).stream())
                    .sorted()
                    .forEach(warnings::add);
        }
        return warnings;
    }

    private static String notStopped(Settings settings) {
        return settings.mode() + " does not stop it from running again. For that, " + Advice.setRun(RunMode.ONCE);
    }

    private boolean staleExport() {
        String exported = new Job(in.source().json()).resourceVersion();
        String live = in.live().map(Job::resourceVersion).orElse("");
        return !exported.isEmpty() && !live.isEmpty() && !exported.equals(live);
    }

    /** Helm applies an install hook once, so a Job that runs on upgrades goes on reading the first release's content. */
    private Optional<String> staleConfig(Manifest config) {
        return Hook.on(config.json())
                .filter(Hook::runsOnInstallOnly)
                .map(events ->
                        "%s is a Helm hook for installs only (%s), but %s, which reads it, also runs on upgrades and would get the old content. Add pre-upgrade to the %s's hook."
                                .formatted(config, events, in.source(), config.kind()));
    }
}
