package dev.rejob.gitops;

import static dev.rejob.gitops.GitOpsDriver.ARGO_CD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.BusyKubelet;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to a tool that never stops reconciling. */
@Tag("gitops")
@Execution(ExecutionMode.CONCURRENT)
class SelfHealIT {
    private static final JobBuilder JOB = JobBuilder.job().image("shop:1.0.0").setting("run", "when-changed");
    private static final String CONFIG = "{apiVersion: v1, kind: ConfigMap, metadata: {name: config}, data: {url: %s}}";

    private final Namespace namespace = Sandbox.shared().namespace();

    @ParameterizedTest
    @EnumSource(names = {"FLUX", "ARGO_CD"})
    void aSkippedJobOutlastsItsTtlUntilItHasSomethingToDo(GitOpsDriver tool) {
        JobBuilder job =
                JOB.spec("{ttlSecondsAfterFinished: 5}").container("{envFrom: [{configMapRef: {name: config}}]}");
        try (BusyKubelet kubelet = new BusyKubelet(namespace)) {
            tool.deploy(namespace, CONFIG.formatted("one"), job).orThrow();
            awaitNoJob();
            tool.deploy(namespace, CONFIG.formatted("one"), job).orThrow();
            String skipped = namespace.uid("migrate");

            Wait.sleep(Duration.ofSeconds(60));
            assertThat(tool.reconcileOn(namespace, CONFIG.formatted("one"), job))
                    .doesNotContain("OutOfSync", "created", "configured");
            assertThat(namespace.uid("migrate")).isEqualTo(skipped);

            tool.deploy(namespace, CONFIG.formatted("two"), job).orThrow();
            awaitNoJob();
            tool.deploy(namespace, CONFIG.formatted("two"), job).orThrow();
            assertThat(kubelet.ran()).hasSize(2);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"PreSync", "PostSync"})
    void anApplicationThatIsDeletedAndCreatedAgainIsANewInstallation(String phase) {
        JobBuilder hook = JOB.annotated("argocd.argoproj.io/hook", phase);
        JobBuilder seed = hook.setting("run", "once").metadata("{name: seed}").image("seed:1.0.0");
        String service = "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {clusterIP: None}}";
        try (BusyKubelet kubelet = new BusyKubelet(namespace)) {
            ARGO_CD.deploy(namespace, service).orThrow();
            ARGO_CD.deploy(namespace, service, hook, seed).orThrow();
            ARGO_CD.command(namespace, false, 1).ok("--delete");

            ARGO_CD.deploy(namespace, service, hook).orThrow();
            ARGO_CD.deploy(namespace, service, hook).orThrow();

            assertThat(kubelet.ran()).containsExactlyInAnyOrder("shop:1.0.0", "seed:1.0.0", "shop:1.0.0");
            assertThat(ARGO_CD.deploy(namespace, service, hook, seed).output())
                    .contains("created anew", "rejob forget");
        }
    }

    @Test
    void aJobThatRejobStoppedAndResumedIsNotHealthyWhileItRuns() {
        JobBuilder job = JOB.setting("when-running", "interrupt");
        CompletableFuture<Result> sync =
                ARGO_CD.command(namespace, false, 1, job).async();
        namespace.kubelet().run("migrate");
        sync.cancel(true);

        // A client that asks once, and gives up.
        namespace
                .api()
                .patch(
                        namespace.jobPath("migrate"),
                        Api.STRATEGIC_PATCH,
                        "{\"spec\":{\"template\":{\"spec\":{\"containers\":[{\"name\":\"main\",\"image\":\"shop:2.0.0\"}]}}}}");
        Wait.until("the pod to be stopped", () -> namespace.kubelet().finishTerminating() > 0);
        Wait.until(
                "the Job to be resumed",
                () -> !namespace.job("migrate").at("/spec/suspend").asBoolean());
        namespace.kubelet().run("migrate");

        Wait.until(
                "Argo CD to see it at work",
                () -> ARGO_CD.command(namespace, false, 1, job)
                        .ok("--look")
                        .stdout()
                        .contains("Synced Progressing"));
    }

    @Test
    void aNewRetryTokenRunsAFailedJobAgainAndAConstantOneDoesNot() {
        JobBuilder job = JOB.image("shop:bad").setting("retry", "commit-1");
        try (BusyKubelet kubelet = new BusyKubelet(namespace)) {
            ARGO_CD.deploy(namespace, job);
            ARGO_CD.deploy(namespace, job);
            assertThat(kubelet.ran()).hasSize(1);

            ARGO_CD.deploy(namespace, job.setting("retry", "commit-2"));
            assertThat(kubelet.ran()).hasSize(2);
        }
    }

    private void awaitNoJob() {
        Wait.until("the TTL", () -> namespace.api().list(namespace.jobsPath()).isEmpty());
    }
}
