package dev.rejob.runs;

import static dev.rejob.runs.Neighbours.fillJobQuota;
import static dev.rejob.runs.Neighbours.liftJobQuota;
import static dev.rejob.runs.Neighbours.named;
import static dev.rejob.runs.Neighbours.rejob;
import static dev.rejob.runs.RunSite.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.JobBuilder;
import dev.rejob.LongTier;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Mutator;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Server;
import dev.rejob.sandbox.Wait;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Creates that race, come late or fail after Rejob has let them through. None may repeat a run or harm another. */
class CreateHazardsIT {
    private static final JobBuilder INIT = named(job("once"), "init").setting("run-key", "init");

    /** Why the API server refuses a create after admission. */
    enum Obstacle {
        VALIDATION,
        QUOTA
    }

    private static Response create(Namespace namespace, JobBuilder job) {
        return namespace.api().post(namespace.jobsPath(), job.json());
    }

    private static Response createInVain(Namespace namespace, JobBuilder job, Obstacle obstacle) {
        if (obstacle == Obstacle.VALIDATION) {
            return create(namespace, job.spec("{parallelism: -1}"));
        }
        fillJobQuota(namespace);
        Response response = create(namespace, job);
        liftJobQuota(namespace);
        return response;
    }

    @Test
    void aOnceJobThatIsDeletedWhileItsPodGoesOnToSucceedDoesNotRunAgain() {
        Namespace namespace = Sandbox.shared().namespace();
        create(namespace, INIT).orThrow();
        JsonNode pod = namespace.kubelet().run("init");
        namespace.api().delete(namespace.jobPath("init")).orThrow();
        assertThat(create(namespace, INIT).succeeded()).isFalse();

        namespace.kubelet().exitPod(pod, 0, "");
        Wait.until("the pod to go", () -> {
            namespace.kubelet().finishTerminating();
            return namespace.kubelet().pods("init").isEmpty();
        });

        // Rejob may have seen the pod succeed. If not, it must ask.
        Response next = create(namespace, INIT);
        if (!next.succeeded()) {
            assertThat(next.message()).contains("rejob remember");
            rejob(namespace, "remember", "init").orThrow();
            next = create(namespace, INIT);
        }
        assertThat(next.orThrow().at("/metadata/annotations").has("rejob.dev/skipped"))
                .as("the Job is skipped")
                .isTrue();
    }

    @Test
    @LongTier
    void ofTwoCreatesOfOneNameOnlyOneRunsThoughAWebhookHoldsOneUntilTheOtherHasExpired() {
        JobBuilder job = INIT.spec("{ttlSecondsAfterFinished: 0}");
        CountDownLatch arrived = new CountDownLatch(1);
        CountDownLatch released = new CountDownLatch(1);
        try (RunSite site = new RunSite(Sandbox.shared().namespace());
                Mutator slow = Mutator.afterRejob(site.namespace, "CREATE", (created, request) -> {
                    if (!request.path("dryRun").asBoolean() && arrived.getCount() > 0) {
                        arrived.countDown();
                        Io.call(() -> released.await(8, TimeUnit.SECONDS));
                    }
                })) {
            Namespace namespace = site.namespace;
            var held = CompletableFuture.supplyAsync(() -> site.create(job), task -> new Thread(task).start());
            Wait.until("the first create to be held", () -> arrived.getCount() == 0);

            site.create(job);
            Wait.until("the TTL", () -> !namespace.api().answers(namespace.jobPath("init")));
            released.countDown();
            held.join();

            Wait.until("a deploy to pass", () -> site.create(job).succeeded());
            assertThat(site.ran()).hasSize(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aCreateThatCannotSucceedInterruptsNothing(Obstacle obstacle) {
        Namespace namespace = Sandbox.shared().namespace();
        JobBuilder job = job("when-changed").setting("run-key", "m").setting("when-running", "interrupt");
        create(namespace, named(job, "m-1")).orThrow();
        namespace.kubelet().run("m-1");

        Response response = createInVain(namespace, named(job, "m-2").image("shop:2"), obstacle);

        assertThat(namespace.job("m-1").at("/spec/suspend").asBoolean())
                .as("the running Job is suspended")
                .isFalse();
        assertThat(namespace.kubelet().pods("m-1"))
                .singleElement()
                .matches(pod -> !pod.path("metadata").has("deletionTimestamp"));
        assertThat(response.message()).contains(obstacle == Obstacle.QUOTA ? "quota" : "parallelism");
    }

    @ParameterizedTest
    @EnumSource
    void aRefusedOnceCreateDoesNotBlockItsCorrection(Obstacle obstacle) {
        try (RunSite site = new RunSite(Sandbox.shared().namespace())) {
            assertThat(createInVain(site.namespace, INIT, obstacle).succeeded()).isFalse();

            site.create(named(INIT, "init-2")).orThrow();

            assertThat(site.ran()).hasSize(1);
        }
    }

    @Test
    @LongTier
    void aRefusedOnceCreateDoesNotBlockItsCorrectionAfterARestart() {
        try (Sandbox sandbox = Sandbox.builder().singleProcess().start();
                RunSite invalid = new RunSite(sandbox.namespace());
                RunSite overQuota = new RunSite(sandbox.namespace())) {
            assertThat(createInVain(overQuota.namespace, INIT, Obstacle.QUOTA).message())
                    .contains("quota");
            assertThat(createInVain(invalid.namespace, INIT, Obstacle.VALIDATION)
                            .message())
                    .contains("parallelism");
            sandbox.servers().forEach(Server::kill);
            sandbox.start();

            for (RunSite site : List.of(invalid, overQuota)) {
                site.deploy(RunSite.Deployer.APPLY, named(INIT, "init-2")).orThrow();
                assertThat(site.ran()).hasSize(1);
            }
        }
    }
}
