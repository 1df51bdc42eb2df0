package dev.rejob.cli.check.manifest;

import dev.rejob.core.job.GitOpsTool;
import dev.rejob.core.job.Job;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a Job shows of the tool that deploys it, and asks of that tool. */
public record Deployer(Job job) {

    private static final Set<String> NOT_ON_SYNC = Set.of("Skip", "SyncFail", "PreDelete", "PostDelete");

    /** Empty where kubectl applies the Job, since it takes no notice of hooks. */
    public Optional<Hook> hook() {
        return Hook.on(job.json()).filter(hook -> argoCd() || !Deploy.byKubectl(job));
    }

    /** Argo CD knows no first install, and runs Helm's hooks for one at every sync. */
    public boolean hookOfEachDeploy() {
        return hook().filter(hook -> !NOT_ON_SYNC.containsAll(hook.events()))
                .filter(hook -> hook.runsOnUpgrade() || (argoCd() && hook.runsOnInstallOnly()))
                .isPresent();
    }

    /** Helm deletes an earlier hook by default, but not once a delete policy is given that leaves that out. */
    public boolean hookInTheWay() {
        return hook().filter(hook -> hook.byHelm() && !hook.deletedFirst()).isPresent()
                && !argoCd()
                && hookOfEachDeploy()
                && job.phase().finished()
                && !job.terminating()
                && !job.spec().hasNonNull("ttlSecondsAfterFinished")
                && job.baseName().equals(job.name())
                && !versionedName();
    }

    /** A made-up name is remembered by its prefix, and a name that someone typed once is not deployed again. */
    public boolean versionedName() {
        Optional<String> release = HelmOwner.of(job).map(HelmOwner::release);
        boolean deployed =
                release.isPresent() || hook().isPresent() || GitOpsTool.of(job).isPresent();
        return deployed
                && job.baseName().equals(job.name())
                && !release.orElse("").equals(job.name())
                && new VersionedName(job.name()).endsInVersion();
    }

    /** Argo CD then deletes and creates the Job, and sends no update. */
    public boolean replacesByForce() {
        return syncOption("Force") && syncOption("Replace");
    }

    /** Whether the tool answers a 422 by deleting the Job. */
    public boolean forcesOnRejection() {
        return (syncOption("Force") && !syncOption("Replace")) || fluxForce();
    }

    /** Whether Argo CD's option of that name is on. */
    public boolean syncOption(String option) {
        return Hook.words(job.annotation("argocd.argoproj.io/sync-options").orElse(""))
                .contains(option + "=true");
    }

    /** Flux takes either a label or an annotation, in any case. */
    public boolean fluxForce() {
        return Stream.of(job.labels(), job.annotations())
                .anyMatch(marks -> "enabled".equalsIgnoreCase(marks.get("kustomize.toolkit.fluxcd.io/force")));
    }

    private boolean argoCd() {
        return GitOpsTool.of(job).equals(Optional.of(GitOpsTool.ARGO_CD)) || GitOpsTool.writtenByArgoCd(job.metadata());
    }
}
