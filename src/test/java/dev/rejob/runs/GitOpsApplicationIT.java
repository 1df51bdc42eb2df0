package dev.rejob.runs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Requests of Argo CD's shape. {@code scripts/test-gitops} has its own code send them. */
class GitOpsApplicationIT {
    private static final String TRACKING = "argocd.argoproj.io/tracking-id";

    private final Namespace namespace = Sandbox.shared().namespace();

    @AutoClose
    private final RunSite site = new RunSite(namespace);

    @Test
    void theTtlOfItsSkippedJobCountsFromLater() {
        site.again(job("shop"));
        site.again(job("shop").spec("{ttlSecondsAfterFinished: 15}"));

        Wait.until(
                "the end to be put off",
                () -> site.job()
                        .finishedAt()
                        .orElseThrow()
                        .isAfter(site.job().createdAt().orElseThrow().plusSeconds(30)));
        assertThat(site.ran()).hasSize(1);
    }

    private static JobBuilder job(String application) {
        return RunSite.job("when-changed").annotated(TRACKING, application + ":batch/Job:migrate");
    }
}
