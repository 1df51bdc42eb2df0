package dev.rejob.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Mutator;
import dev.rejob.sandbox.Replica;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Two active replicas, whose path secret changes every few seconds throughout. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Order(5)
class ReplicasIT {
    private static final JobBuilder RECREATE = JobBuilder.job("recreate");

    private static final String HANDOVER = "Another replica has followed Jobs since";

    @AutoClose
    private static Sandbox sandbox;

    @BeforeAll
    static void start() {
        sandbox = Sandbox.builder()
                .replicas(2)
                .singleProcess()
                .set("callerCheck.pathSecret.rotation=3s", "waitLimit=5s")
                .start();
    }

    private static Site site(JobBuilder manifest) {
        return new Site(sandbox.namespace()).queue(manifest);
    }

    /** A request that lands between another's delete and create finds no Job, and a real client would create it. */
    private static Response deploy(Site site, String image) {
        return Wait.forValue(
                "an answer",
                () -> Optional.of(site.setImage(image))
                        .filter(answer -> answer.status() != 404 && answer.status() != 429));
    }

    private static List<Response> race(Site site, List<String> images) {
        sandbox.balancer().dropConnections();
        ExecutorService threads = Executors.newCachedThreadPool();
        List<CompletableFuture<Response>> calls = images.stream()
                .map(image -> CompletableFuture.supplyAsync(() -> deploy(site, image), threads))
                .toList();
        threads.shutdown();
        return calls.stream().map(CompletableFuture::join).toList();
    }

    @Test
    void clientsThatRaceWithOneChangeCauseOneRun() {
        Site site = site(RECREATE);
        for (int version = 2; version <= 6; version++) {
            for (Response response : race(site, Collections.nCopies(4, "shop:" + version))) {
                assertThat(response.orThrow().at("/metadata/uid").asText())
                        .isEqualTo(site.job().uid());
            }
        }
        assertThat(site.runs()).isEqualTo(6);
        // A slow machine sends a racer away once, which leaves a note among the records.
        assertThat(site.records())
                .filteredOn(record -> record.at("/metadata/name").asText().startsWith("swap-"))
                .hasSize(5);
    }

    /** A racer that was sent away may find itself overtaken. It is then refused, has no Job, and can deploy again. */
    @Test
    void clientsThatRaceWithDifferentChangesEachGetTheirOwnJobOnce() {
        Site site = site(RECREATE);
        List<String> images = List.of("shop:a", "shop:b", "shop:c");

        List<Response> responses = race(site, images);

        List<String> served = new ArrayList<>();
        List<String> refused = new ArrayList<>();
        for (int i = 0; i < images.size(); i++) {
            Response response = responses.get(i);
            if (response.succeeded()) {
                assertThat(response.json()
                                .at("/spec/template/spec/containers/0/image")
                                .asText())
                        .isEqualTo(images.get(i));
                served.add(images.get(i));
            } else {
                assertThat(response.status()).as(response.text()).isEqualTo(403);
                assertThat(response.message())
                        .containsAnyOf("a later one has got in meanwhile", "replaced a moment ago");
                refused.add(images.get(i));
            }
        }
        assertThat(served).contains(site.image());
        assertThat(site.imagesRun().stream().skip(1)).containsExactlyInAnyOrderElementsOf(served);

        refused.forEach(image -> deploy(site, image).orThrow());
        assertThat(site.imagesRun().stream().skip(1)).containsExactlyInAnyOrderElementsOf(images);
    }

    @Test
    void aStalePutConflictsAndDeletesNothing() {
        Site site = site(RECREATE);
        String version = site.job().resourceVersion();
        site.patch(Api.MERGE_PATCH, "{metadata: {labels: {touched: 'yes'}}}").orThrow();

        Response response = site.namespace
                .api()
                .put(
                        site.namespace.jobPath(JobBuilder.NAME),
                        RECREATE.image("shop:2")
                                .metadata("{resourceVersion: '" + version + "'}")
                                .json());

        assertThat(response.status()).isEqualTo(409);
        assertThat(site.runs()).isEqualTo(1);
    }

    @Test
    void aPatchThatAppendsIsAppliedOnceEachTime() {
        Site site = site(RECREATE.args("migrate"));
        String append = """
                [{op: add, path: /spec/template/spec/containers/0/args/-, value: --verbose},
                 {op: add, path: /spec/template/spec/containers/0/env/-, value: {name: EXTRA, value: x}}]""";

        site.patch(Api.JSON_PATCH, append).orThrow();
        assertThat(site.container().path("args").toString()).isEqualTo("[\"migrate\",\"--verbose\"]");
        site.patch(Api.JSON_PATCH, append).orThrow();
        assertThat(site.container().path("args")).hasSize(3);
        assertThat(site.runs()).isEqualTo(3);
    }

    /** A 409 here would be retried by {@code kubectl apply}, and then make {@code --force} delete the new Job. */
    @Test
    void aPatchThatRemovesByIndexGetsAnErrorThatNoClientRetries() {
        Site site = site(RECREATE.args("a", "b", "c", "d"));
        site.patch(
                        Api.JSON_PATCH,
                        "[{op: add, path: /spec/template/spec/containers/0/env/-, value: {name: SECOND, value: x}}]")
                .orThrow();

        Response response = site.patch(Api.JSON_PATCH, "[{op: remove, path: /spec/template/spec/containers/0/env/0}]");

        assertThat(response.status()).isEqualTo(403);
        assertThat(response.message()).contains("replaced a moment ago");
        assertThat(site.container().path("env").findValuesAsText("name")).containsExactly("SECOND");
        assertThat(site.runs()).isEqualTo(3);
    }

    @Test
    void theWaitForARunningJobEndsInAClearFailure() {
        Site site = site(RECREATE);
        site.kubelet.run(JobBuilder.NAME);

        Result result = site.apply(RECREATE.image("shop:2"), "--force");

        assertThat(result.stderr()).contains("(TooManyRequests)", "is still running", "container main is at work");
        assertThat(site.runs()).isEqualTo(1);
    }

    @Test
    void aDeployThatWaitedDoesNotUndoALaterOneButWorksAfresh() {
        Site site = site(RECREATE);
        site.kubelet.run(JobBuilder.NAME);
        assertThat(site.setImage("shop:a").status()).isEqualTo(429);
        site.kubelet.succeed(JobBuilder.NAME);
        sandbox.balancer().dropConnections();
        deploy(site, "shop:b").orThrow();
        sandbox.balancer().dropConnections();

        Response retry = site.setImage("shop:a");

        assertThat(retry.status()).isEqualTo(403);
        assertThat(retry.message()).contains("a later one has got in meanwhile");
        assertThat(site.image()).isEqualTo("shop:b");
        sandbox.balancer().dropConnections();
        deploy(site, "shop:a").orThrow();
        assertThat(site.image()).isEqualTo("shop:a");
    }

    @Test
    void deploysThatWaitedGoInTheirOrder() {
        Site site = site(RECREATE);
        site.kubelet.run(JobBuilder.NAME);
        assertThat(site.setImage("shop:a").status()).isEqualTo(429);
        assertThat(site.setImage("shop:b").status()).isEqualTo(429);
        site.kubelet.succeed(JobBuilder.NAME);

        deploy(site, "shop:a").orThrow();
        sandbox.balancer().dropConnections();
        deploy(site, "shop:b").orThrow();

        assertThat(site.image()).isEqualTo("shop:b");
        assertThat(site.records()).hasSize(2);
    }

    @Test
    void theSecretRotatesWithoutARefusal() {
        Site site = site(JobBuilder.job("keep"));
        Set<String> paths = new HashSet<>();

        Wait.until("two rotations", () -> {
            sandbox.balancer().dropConnections();
            site.setImage("shop:2").orThrow();
            paths.add(sandbox.registeredPath());
            return paths.size() == 3;
        });
        assertThat(sandbox.metric("rejob_caller_check_degraded")).isZero();
    }

    @Test
    void aTunnelThatMovesOrHasSeveralAddressesCausesNoRefusal() {
        Site site = site(RECREATE);
        try {
            sandbox.balancer().from("127.0.0.3").dropConnections();
            deploy(site, "shop:2").orThrow();

            sandbox.balancer().from("127.0.0.4", "127.0.0.5", "127.0.0.6");
            for (int version = 3; version <= 5; version++) {
                sandbox.balancer().dropConnections();
                deploy(site, "shop:" + version).orThrow();
            }
        } finally {
            sandbox.balancer().from("127.0.0.1");
        }
        assertThat(site.runs()).isEqualTo(5);
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aReplicaThatIsToldToStopFinishesItsSwap() throws InterruptedException {
        sandbox.replicas().get(1).webhook().stop();
        Site site = site(RECREATE);
        CountDownLatch creating = new CountDownLatch(1);
        try (Mutator ignored = new Mutator(site.namespace, "CREATE", (job, request) -> {
            if (!request.path("dryRun").asBoolean()) {
                creating.countDown();
                Wait.sleep(Duration.ofSeconds(2));
            }
        })) {
            var change = CompletableFuture.supplyAsync(() -> site.setImage("shop:2"));
            assertThat(creating.await(1, TimeUnit.MINUTES)).isTrue();
            sandbox.webhook().stop();

            assertThat(change.join().orThrow().at("/metadata/uid").asText())
                    .isEqualTo(site.job().uid());
            assertThat(site.image()).isEqualTo("shop:2");
        }
    }

    /** It comes last, since it restarts both. */
    @Test
    @Order(Integer.MAX_VALUE)
    void replacingThePodsOneByOneCostsNoRun() {
        var namespace = sandbox.namespace();
        JobBuilder job = JobBuilder.job().setting("run", "when-changed");
        namespace.api().post(namespace.jobsPath(), job.json()).orThrow();
        namespace.kubelet().succeed("migrate");
        namespace.api().delete(namespace.jobPath("migrate")).orThrow();

        for (Replica replica : sandbox.replicas()) {
            int handovers = replica.controller().log().split(HANDOVER, -1).length;
            replica.controller().stop();
            sandbox.start();
            Wait.until("the handover", () -> replica.controller().log().split(HANDOVER, -1).length > handovers);
        }

        assertThat(namespace.api().post(namespace.jobsPath(), job.json()).warnings())
                .anyMatch(warning -> warning.contains("was skipped"));
    }
}
