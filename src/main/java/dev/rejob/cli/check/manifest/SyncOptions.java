package dev.rejob.cli.check.manifest;

import dev.rejob.core.job.Job;
import java.util.stream.Stream;

/** What a Job's own metadata asks of Argo CD and Flux. */
public record SyncOptions(Job job) {
    private static final String ARGO_CD = "argocd.argoproj.io/sync-options";
    private static final String FLUX_FORCE = "kustomize.toolkit.fluxcd.io/force";

    /** Whether Argo CD's option of that name is on. */
    public boolean argoCd(String option) {
        return Hook.words(job.annotation(ARGO_CD).orElse("")).contains(option + "=true");
    }

    /** Flux takes either a label or an annotation, in any case. */
    public boolean fluxForce() {
        return Stream.of(job.labels(), job.annotations())
                .anyMatch(marks -> "enabled".equalsIgnoreCase(marks.get(FLUX_FORCE)));
    }
}
