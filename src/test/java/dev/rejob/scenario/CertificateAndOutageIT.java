package dev.rejob.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.JobBuilder;
import dev.rejob.cli.Cli;
import dev.rejob.core.policy.Keys;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.ControlPlane;
import dev.rejob.sandbox.Identity;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Tls;
import dev.rejob.sandbox.Wait;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** A cluster whose API server shows a client certificate. Its Rejob hides arguments, and is then taken down, piece by piece. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Order(10)
class CertificateAndOutageIT {

    @AutoClose
    private static Sandbox sandbox;

    @BeforeAll
    static void start() {
        sandbox = Sandbox.builder()
                .clientCertificate()
                .set("callerCheck.pathSecret.enabled=false", "hideArguments=true")
                .policy("rules: [{name: run-once, match: {namespaces: ['ruled*']}, onChange: keep}]")
                .start();
    }

    private static Site site(JobBuilder manifest) {
        return new Site(sandbox.namespace()).queue(manifest);
    }

    @Test
    @Order(1)
    void onlyTheApiServersOwnCertificateCounts() {
        Site site = site(JobBuilder.job("recreate"));
        Identity user = sandbox.controlPlane().authority().client("someone", "system:masters");
        JsonNode review = Reviews.forged(site);

        Reviews.assertOnlyADiff(sandbox.webhookClient().post("/mutate", review));
        Reviews.assertOnlyADiff(
                Api.https(sandbox.webhookUrl(), Tls.context(sandbox.authority().pem(), user))
                        .post("/mutate", review));
        Reviews.assertOnlyADiff(Reviews.postToController(sandbox, ControlPlane.ADMISSION_CLIENT, review));
        assertThat(site.runs()).isEqualTo(1);

        site.setImage("shop:2").orThrow();
        assertThat(site.runs()).isEqualTo(2);
        assertThat(sandbox.registeredPath()).doesNotContain("/mutate/");
    }

    @Test
    @Order(1)
    void noTextShowsAnArgument() {
        Site site = site(JobBuilder.job().args("tenant-one"));
        JobBuilder changed = JobBuilder.job("recreate").args("tenant-two");
        String hidden = "container main: args (value hidden)";

        assertThat(site.patch(Api.STRATEGIC_PATCH, argument("tenant-two")).message())
                .contains(hidden);
        assertThat(site.awaitEvent("Rejected")).contains(hidden);
        assertThat(site.apply(
                                changed,
                                "--dry-run=server",
                                "-o",
                                "jsonpath={.metadata.annotations.rejob\\.dev/would-recreate}")
                        .stdout())
                .isEqualTo("~ " + hidden);
        assertThat(site.apply(changed).orThrow().stderr()).contains(hidden);
        assertThat(site.awaitEvent("Recreated")).contains(hidden);

        AdmissionPolicy.denyCreates(site.namespace, "'no Job for ' + object.spec.template.spec.containers[0].args[0]");
        assertThat(site.patch(Api.STRATEGIC_PATCH, argument("tenant-three")).message())
                .contains("no Job for ***")
                .doesNotContain("tenant-");
        assertThat(site.awaitEvent("Refused")).doesNotContain("tenant-");
        assertThat(sandbox.logs()).contains(hidden).doesNotContain("tenant-");
    }

    private static String argument(String value) {
        return "{spec: {template: {spec: {containers: [{name: main, args: [" + value + "]}]}}}}";
    }

    /** A client-side apply, because the API server would go on to create the missing Job for a server-side one. */
    @Test
    @Order(2)
    void restoreBringsBackAJobWhoseControllerWasKilledBetweenDeleteAndCreate() {
        Site site = site(JobBuilder.job("recreate"));
        Namespace namespace = site.namespace;
        site.kubelet.stick(JobBuilder.NAME);

        // With no garbage collector the old pod lingers, and the swap waits for it after its delete.
        sandbox.controlPlane().controllerManager().pause();
        try {
            var deploy = Client.APPLY
                    .command(namespace, JobBuilder.job("recreate").image("shop:2"))
                    .async();
            Wait.until(
                    "the delete",
                    () -> namespace.api().get(namespace.jobPath("migrate")).status() == 404);
            sandbox.controller().kill();
            assertThat(deploy.join().succeeded()).isFalse();
        } finally {
            sandbox.controlPlane().controllerManager().resume();
        }
        Wait.until("the old pod to go", () -> {
            site.kubelet.finishTerminating();
            return namespace.api().list(namespace.path("pods")).isEmpty();
        });

        assertThat(rejob(site, "history").stdout())
                .contains("If the Job is missing:  rejob restore -n " + namespace.name() + " migrate");
        rejob(site, "restore", "migrate", "--dry-run").orThrow();
        assertThat(namespace.api().list(namespace.jobsPath())).isEmpty();

        rejob(site, "restore", "migrate").orThrow();

        assertThat(site.imagesRun()).containsExactly("shop:1", "shop:2");
        assertThat(rejob(site, "history", "-o", "json")
                        .json()
                        .at("/swaps/0/state")
                        .asText())
                .isEqualTo("superseded");
        assertThat(rejob(site, "restore", "migrate").stderr()).contains("exists, so there is nothing to restore");
        site.kubelet.succeed(JobBuilder.NAME);
        assertThat(site.job().metadata().path("managedFields").findValuesAsText("manager"))
                .containsOnly("kubectl-client-side-apply", "kube-controller-manager");
    }

    private static Result rejob(Site site, String... arguments) {
        return Cli.piped(site.namespace, "", arguments);
    }

    @Test
    @Order(2)
    void withTheControllerPausedTheWebhookAnswersCreatesAndDeletes() {
        Namespace namespace = sandbox.namespace();
        JobBuilder job = JobBuilder.job();
        sandbox.controller().pause();
        try {
            Response created = namespace
                    .api()
                    .post(
                            namespace.jobsPath(),
                            job.annotated(Keys.RUN, "when-changed").json());
            Response deleted = namespace.api().delete(namespace.jobPath(JobBuilder.NAME));
            Response once = namespace
                    .api()
                    .post(namespace.jobsPath(), job.annotated(Keys.RUN, "once").json());

            assertThat(created.status()).isEqualTo(201);
            assertThat(deleted.status()).isEqualTo(200);
            assertThat(once.message()).contains("is to run once, and Rejob did not answer");
            assertThat(sandbox.webhook().log()).contains("The controller did not answer: it has been silent");
        } finally {
            sandbox.controller().resume();
        }
        Wait.until(
                "the controller to be asked again",
                () -> namespace
                        .api()
                        .post(
                                namespace.jobsPath() + "?dryRun=All",
                                job.metadata("{name: later}")
                                        .annotated(Keys.RUN, "once")
                                        .json())
                        .succeeded());
    }

    @Test
    @Order(3)
    void withTheControllerDown() {
        sandbox.controller().kill();

        assertOutageIsSafe();
        assertThat(site(JobBuilder.job()).setImage("shop:2").message())
                .contains("controller cannot be reached", "shop:1 -> shop:2");
        assertThat(site(JobBuilder.job())
                        .patch(Api.STRATEGIC_PATCH, argument("tenant-one"))
                        .message())
                .contains("controller cannot be reached", "args (value hidden)");
    }

    @Test
    @Order(4)
    void withBothDown() {
        sandbox.webhook().kill();

        assertOutageIsSafe();
        Site plain = site(JobBuilder.job());
        plain.apply(JobBuilder.job().image("shop:2"), "--force").orThrow();
        assertThat(plain.runs()).isEqualTo(2);
    }

    @Test
    @Order(5)
    void withTheWebhookDown() {
        sandbox.controller().start();

        assertOutageIsSafe();
    }

    private static void assertOutageIsSafe() {
        Map<Site, JobBuilder> guarded = new LinkedHashMap<>();
        guarded.put(new Site(sandbox.namespace()), JobBuilder.job("keep"));
        guarded.put(new Site(sandbox.namespace()), JobBuilder.job("protect").spec("{suspend: true}"));
        guarded.put(new Site(sandbox.namespace("labelled", Map.of(Keys.ON_CHANGE, "protect"))), JobBuilder.job());
        guarded.put(new Site(sandbox.namespace("ruled", Map.of())), JobBuilder.job());
        guarded.forEach((site, manifest) -> {
            site.queue(manifest);

            assertThat(site.apply(manifest.image("shop:2"), "--force").stderr()).contains("rejob.dev\"");
            assertThat(site.runs()).isEqualTo(1);
            site.patch(Api.MERGE_PATCH, "{metadata: {labels: {a: b}}, spec: {parallelism: 2}}")
                    .orThrow();
        });

        Site queued = site(JobBuilder.job("keep").spec("{suspend: true}"));
        queued.patch(Api.MERGE_PATCH, "{spec: {suspend: false, template: {spec: {nodeSelector: {pool: a}}}}}")
                .orThrow();
        assertThat(queued.job().podSpec().at("/nodeSelector/pool").asText()).isEqualTo("a");
    }
}
