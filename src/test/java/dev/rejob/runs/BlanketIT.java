package dev.rejob.runs;

import static dev.rejob.runs.Neighbours.named;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.runs.RunSite.Deployer;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Under a blanket {@code when-changed}, whatever passes without Rejob passes, and gives the same Jobs a pod. */
class BlanketIT {
    private final Namespace namespace = Sandbox.shared().namespace("blanket", Map.of("rejob.dev/run", "when-changed"));

    @Test
    void aChangedMigrationIsReplacedAndOneThatIsCreatedAgainRunsUntouched() {
        try (RunSite site = new RunSite(namespace)) {
            site.deploy(Deployer.APPLY, JobBuilder.job()).orThrow();
            site.deploy(Deployer.APPLY, JobBuilder.job().image("shop:2")).orThrow();

            Response again = site.again(JobBuilder.job().image("shop:2"));

            assertThat(site.ran()).containsExactly("1", "2", "2");
            assertThat(again.warnings()).isEmpty();
            assertThat(again.json().at("/metadata/annotations")).isEmpty();
        }
    }

    @Test
    void waitWhyAndHistoryKnowOfAHookThatIsDeletedAsSoonAsItHasSucceeded() {
        try (RunSite site = new RunSite(namespace)) {
            site.deploy(
                            Deployer.HELM_3,
                            JobBuilder.job()
                                    .annotated("helm.sh/hook", "pre-install")
                                    .annotated("helm.sh/hook-delete-policy", "hook-succeeded"))
                    .orThrow();

            site.rejob("wait", "migrate", "--image=shop:1", "--timeout=30s").orThrow();
            assertThat(site.rejob("why", "migrate").orThrow().stdout())
                    .contains("run: when-changed (namespace label)", "never skipped");
            assertThat(site.rejob("history", "migrate").orThrow().stdout()).contains("Succeeded");
        }
    }

    @Test
    void case42JobsThatRestoreOrDropDataAreNotRunForAVersionLabel() {
        Function<String, JobBuilder[]> chart = version -> Stream.of("db-restore", "drop-tables")
                .map(name -> named(JobBuilder.job(), name).podMetadata("{labels: {version: " + version + "}}"))
                .toArray(JobBuilder[]::new);
        try (RunSite site = new RunSite(namespace)) {
            site.deploy(Deployer.HELM_3, chart.apply("a")).orThrow();

            Result upgrade = site.deploy(Deployer.HELM_3, chart.apply("b"));

            assertThat(upgrade.succeeded()).isFalse();
            assertThat(upgrade.stderr())
                    .contains("db-restore", "drop-tables", "label version", "not that of a set-up Job");
            assertThat(site.ran()).hasSize(2);
        }
    }

    @Test
    void case43AnOperatorGetsTheErrorOnWhichItReplacesItsOwnJob() {
        String uid = namespace
                .apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: operator}}")
                .at("/metadata/uid")
                .asText();
        JobBuilder job = JobBuilder.job()
                .metadata("{ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: operator, controller: true, uid: "
                        + uid + "}]}");
        namespace.api().post(namespace.jobsPath(), job.json()).orThrow();

        Response answer = namespace
                .api()
                .patch(
                        namespace.jobPath("migrate"),
                        Api.STRATEGIC_PATCH,
                        job.image("shop:2").json());

        assertThat(answer.status()).isEqualTo(422);
        assertThat(answer.json().path("reason").asText()).isEqualTo("Invalid");
        assertThat(answer.message()).contains("field is immutable", "replaceOwned");
    }

    @Test
    void aForceOptionStillReplacesAJobThatRejobWillNot() {
        try (RunSite site = new RunSite(namespace)) {
            site.deploy(Deployer.APPLY, JobBuilder.job()).orThrow();
            namespace.kubectl().ok("annotate", "job", "migrate", "rejob.dev/diverged={\"v\":1}");

            namespace.kubectl().stdin(JobBuilder.job().image("shop:2").text()).ok("apply", "--force", "-f", "-");
            site.awaitEnd("migrate");

            assertThat(site.ran()).containsExactly("1", "2");
        }
    }

    @Test
    void case44EveryTenantsMigrationStartsAtOnce() {
        JobBuilder tenant = JobBuilder.job().with("/metadata", "{generateName: tenant-migrate-}");

        List<String> names = IntStream.range(0, 12)
                .parallel()
                .mapToObj(i -> namespace
                        .api()
                        .post(namespace.jobsPath(), tenant.json())
                        .orThrow()
                        .at("/metadata/name")
                        .asText())
                .toList();

        assertThat(names)
                .allSatisfy(
                        name -> assertThat(namespace.kubelet().awaitPod(name)).isNotEmpty());
    }
}
