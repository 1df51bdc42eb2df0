package dev.rejob.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.LongTier;
import dev.rejob.core.job.Job;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Daemon;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Mutator;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** A client gives up, or something that a swap relies on is paused, killed or spoilt. So the sandbox is its own. */
@Order(7)
@LongTier
class DisruptionsIT {
    private static final JobBuilder RECREATE = JobBuilder.job("recreate");

    @AutoClose
    private static Sandbox sandbox;

    private final Site site = new Site(sandbox.namespace()).queue(RECREATE);

    @BeforeAll
    static void start() {
        sandbox = Sandbox.builder().set("swapLimit=2").start();
    }

    private Response change(Api client, String query) {
        return client.patch(
                site.namespace.jobPath(JobBuilder.NAME) + query,
                Api.STRATEGIC_PATCH,
                JobBuilder.job().image("shop:2").json());
    }

    /** The controller logs each review that it is done with, whether or not anyone still listens. */
    private void awaitController() {
        Wait.until(
                "the controller to be done",
                () -> sandbox.controller().jsonLog().stream()
                        .anyMatch(line -> line.path("namespace").asText().equals(site.namespace.name())));
    }

    @Test
    void aRequestWithTooLittleTimeDeletesNothing() {
        Response response = change(site.namespace.api(), "?timeout=4s");

        assertThat(response.status()).isEqualTo(403);
        awaitController();
        assertThat(site.runs()).isEqualTo(1);
        assertThat(change(site.namespace.api(), "?timeout=20s").status()).isEqualTo(200);
    }

    @Test
    void aControllerThatWasPausedDoesNothingWhenItResumes() {
        sandbox.controller().pause();
        try {
            assertThat(change(site.namespace.api(), "?timeout=6s").message())
                    .contains("controller did not answer", "shop:1 -> shop:2");
        } finally {
            sandbox.controller().resume();
        }
        awaitController();
        assertThat(site.runs()).isEqualTo(1);
    }

    @Test
    void aCreateDoesNotWaitLongForAWebhookThatIsPaused() {
        JobBuilder job = JobBuilder.job().metadata("{name: other}").annotated("rejob.dev/run", "when-changed");
        // It leaves a connection open. A new one would fail sooner, in its handshake.
        site.namespace
                .api()
                .post(site.namespace.jobsPath() + "?dryRun=All", job.json())
                .orThrow();
        sandbox.webhook().pause();
        try {
            Response response = site.namespace.api().post(site.namespace.jobsPath() + "?timeout=15s", job.json());

            assertThat(response.status()).as(response.text()).isEqualTo(201);
        } finally {
            sandbox.webhook().resume();
        }
    }

    @Test
    void aWorkQueueUnderABlanketIsNeverSentAway() {
        Namespace queue = sandbox.namespace("queue", Map.of("rejob.dev/run", "when-changed"));
        ObjectNode item =
                JobBuilder.job().with("/metadata", "{generateName: resize-}").json();
        double shed = sandbox.metric("rejob_reviews_shed_total");
        ExecutorService clients = Executors.newCachedThreadPool();
        try {
            List<CompletableFuture<Response>> burst = IntStream.range(0, 150)
                    .mapToObj(i ->
                            CompletableFuture.supplyAsync(() -> queue.api().post(queue.jobsPath(), item), clients))
                    .toList();

            assertThat(burst.stream().map(CompletableFuture::join).map(Response::status))
                    .containsOnly(201);
            assertThat(sandbox.metric("rejob_reviews_shed_total")).isEqualTo(shed);
        } finally {
            clients.shutdown();
        }
    }

    @Test
    void aBurstOfSlowSwapsLeavesRoomForAnotherNamespace() {
        Namespace busy = sandbox.namespace();
        List<String> names = IntStream.range(0, 64).mapToObj(i -> "job-" + i).toList();
        names.forEach(name -> busy.api()
                .post(busy.jobsPath(), RECREATE.metadata("{name: " + name + "}").json())
                .orThrow());
        names.forEach(name -> Wait.until("Job " + name, () -> !new Job(busy.job(name)).awaitsController()));
        double shed = sandbox.metric("rejob_reviews_shed_total");
        CountDownLatch served = new CountDownLatch(1);
        ExecutorService clients = Executors.newCachedThreadPool();
        try (Mutator ignored =
                new Mutator(busy, "CREATE", (job, request) -> Io.call(() -> served.await(9, TimeUnit.SECONDS)))) {
            var change = Trees.yaml(Site.imagePatch("shop:2"));
            List<CompletableFuture<Response>> burst = names.stream()
                    .map(name -> CompletableFuture.supplyAsync(
                            () -> busy.api().patch(busy.jobPath(name), Api.STRATEGIC_PATCH, change), clients))
                    .toList();
            Wait.until("a full lane", () -> sandbox.metric("rejob_reviews_shed_total") > shed);

            Response bystander = site.patchOnce(Api.STRATEGIC_PATCH, Site.imagePatch("shop:2"));

            served.countDown();
            burst.forEach(CompletableFuture::join);
            assertThat(bystander.status()).as(bystander.text()).isEqualTo(200);
        } finally {
            clients.shutdown();
        }
    }

    @Test
    void aClientThatIsKilledWhileTheChecksRunCausesNoSwap() throws InterruptedException {
        CountDownLatch checking = new CountDownLatch(1);
        CountDownLatch killed = new CountDownLatch(1);
        try (Mutator ignored = new Mutator(site.namespace, "CREATE", (job, request) -> {
                    checking.countDown();
                    Io.call(() -> killed.await(9, TimeUnit.SECONDS));
                });
                Daemon kubectl = new Daemon(
                        Client.SET_IMAGE.command(
                                site.namespace, JobBuilder.job().image("shop:2")),
                        Project.scratch("client").resolve("log"),
                        () -> true)) {
            kubectl.launch();
            assertThat(checking.await(1, TimeUnit.MINUTES)).isTrue();
            kubectl.kill();
            // The hang-up has two connections to cross, and nothing shows when it has.
            Wait.sleep(Duration.ofSeconds(2));
            killed.countDown();
            awaitController();
        }
        assertThat(site.runs()).isEqualTo(1);
        assertThat(site.records()).isEmpty();
    }

    @Test
    void aTerminatingNamespaceIsRefused() {
        Daemon controllers = sandbox.controlPlane().controllerManager();
        controllers.pause();
        try {
            site.namespace
                    .api()
                    .delete("/api/v1/namespaces/" + site.namespace.name())
                    .orThrow();
            site.assertRefused("namespace is being deleted");
        } finally {
            controllers.resume();
        }
    }

    @Test
    void aJobThatItsControllerHasNotSeenIsNotReplaced() {
        Site unseen = new Site(sandbox.namespace());
        Daemon controllers = sandbox.controlPlane().controllerManager();
        controllers.pause();
        try {
            Client.APPLY.install(unseen.namespace, RECREATE);
            assertThat(unseen.patchOnce(Api.STRATEGIC_PATCH, Site.imagePatch("shop:2"))
                            .message())
                    .contains("has not yet seen the Job");
        } finally {
            controllers.resume();
        }
        assertThat(unseen.setImage("shop:2").status()).isEqualTo(200);
    }

    @Test
    void theSecretIsRepairedAfterTheRegistrationIsReplaced() {
        String before = sandbox.registeredPath();
        ObjectNode registration =
                (ObjectNode) sandbox.api().get(sandbox.registrationPath()).orThrow();
        registration.withObject("/webhooks/0/clientConfig").put("url", sandbox.webhookUrl());

        sandbox.api().put(sandbox.registrationPath(), registration).orThrow();

        Wait.until("a new secret", () -> sandbox.registeredPath().startsWith("/mutate/"));
        assertThat(sandbox.registeredPath()).isNotEqualTo(before);
        Wait.until("the API server to use it", () -> site.setImage("shop:2").succeeded());
        assertThat(site.runs()).isEqualTo(2);
    }

    @Test
    void anInvalidFileLeavesTheLastGoodPolicyInForce() {
        Site ruled = new Site(sandbox.namespace("ruled", Map.of())).queue(JobBuilder.job());
        sandbox.setPolicy("rules: [{match: {namespaces: ['ruled-*']}, onChange: recreate}]");

        sandbox.setPolicy("rules:\n  - name: broken\n    onChange: kep\n");

        try {
            assertThat(ruled.setImage("shop:2").status()).isEqualTo(200);
            assertThat(sandbox.metric("rejob_policy_valid")).isZero();
            assertThat(sandbox.logs()).containsPattern("policy.yaml.*3.*kep");
        } finally {
            sandbox.setPolicy("rules: []");
        }
    }

    @Test
    void theBrakeStopsALoop() {
        site.setImage("shop:2").orThrow();
        site.setImage("shop:3").orThrow();

        Response response = site.setImage("shop:4");

        assertThat(response.status()).isEqualTo(403);
        assertThat(response.message()).contains("replaced 2 times within 60m, which looks like a loop");
    }
}
