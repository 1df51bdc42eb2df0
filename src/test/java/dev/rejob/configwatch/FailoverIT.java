package dev.rejob.configwatch;

import static dev.rejob.configwatch.WatchManifests.POD;
import static dev.rejob.configwatch.WatchManifests.RECREATE;
import static dev.rejob.configwatch.WatchManifests.RERUN;
import static dev.rejob.configwatch.WatchManifests.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.LongTier;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.ControlPlane;
import dev.rejob.sandbox.Mutator;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Server;
import dev.rejob.sandbox.Wait;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** {@code watch-config} loses its leader, the API server, its Lease and its watches. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Order(1)
@LongTier
class FailoverIT {
    private static final String LEADER = "rejob_config_watch_leader";

    private static Sandbox sandbox;
    private static ControlPlane plane;
    private static Observer observer;

    @BeforeAll
    static void start() {
        sandbox = Sandbox.builder()
                .singleProcess()
                .replicas(2)
                .set(
                        "configWatch.enabled=true",
                        "configWatch.secrets=true",
                        "configWatch.settle=" + Scene.SETTLE.toSeconds() + "s")
                .start();
        plane = sandbox.controlPlane();
        observer = new Observer(plane.api());
    }

    @AfterAll
    static void stop() {
        observer.close();
        sandbox.close();
    }

    @Order(1)
    @Test
    void aChangeOfLeaderOrARestartRunsNothingAndAChangeMadeMeanwhileIsPickedUp() {
        Scene quiet = scene("quiet").withWorkloads();
        Scene changed = scene("changed").withWorkloads();
        changed.finishedJob("redeployed-before", RERUN, POD);
        changed.finishedJob("redeployed-after", RERUN, POD);
        Server first = leader();
        assertThat(sandbox.metric(LEADER)).isEqualTo(1);

        first.stop();
        Server second = leader();
        quiet.assertRuns(1, "setup", "web");

        second.stop();
        redeploy(changed, "redeployed-before");
        // Kubernetes' times are to the second.
        Wait.sleep(Duration.ofSeconds(1));
        changed.change("settings");
        redeploy(changed, "redeployed-after");
        first.start();

        changed.awaitRuns("redeployed-before", 3);
        changed.assertRuns(2, "setup", "web", "redeployed-after");
        changed.assertRunsSoFar(3, "redeployed-before");
        quiet.assertRunsSoFar(1, "setup", "web");
    }

    @Order(2)
    @Test
    void aRerunThatLosesItsLeaderAndTheApiServerIsFinishedUnlessItsNamespaceWasMadeAnew() throws InterruptedException {
        sandbox.start();
        Scene kept = scene("kept");
        Scene anew = scene("anew");
        kept.finishedJob("setup", RERUN, POD);
        anew.finishedJob("setup", RERUN, POD);
        var creates = new CountDownLatch(2);
        try (Mutator one = stallCreates(kept, creates);
                Mutator other = stallCreates(anew, creates)) {
            kept.change("settings");
            anew.change("settings");
            assertThat(creates.await(Wait.LIMIT.toSeconds(), TimeUnit.SECONDS)).isTrue();
            leader().kill();
        }
        String namespace = "/api/v1/namespaces/" + anew.namespace.name();
        plane.api().delete(namespace).orThrow();
        Wait.until("the namespace to go", () -> !plane.api().answers(namespace));
        plane.namespaceNamed(anew.namespace.name(), Map.of());
        anew.change("settings");

        plane.apiServer().kill();
        plane.apiServer().start();

        RecoveryScenarios.assertFinishedOnce(kept, "setup");
        assertThat(RecoveryScenarios.state(anew, "setup")).isEqualTo("dismissed");
        anew.assertRunsSoFar(1, "setup");
        Wait.until("the alert to end", () -> sandbox.metric("rejob_unfinished_swaps") == 0);
    }

    @Order(3)
    @Test
    void withoutTheLeaseOrTheWatchesAdmissionGoesOnAndTheChangeIsCaughtUp() {
        Scene scene = scene("cut").withWorkloads();
        Server server = leader();
        String binding = "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings/rejob-config-watch";
        var rights = plane.api().get(binding).orThrow().path("subjects");

        holdLease("elsewhere");
        Wait.until("the Lease to be lost", () -> sandbox.metric(LEADER) == 0);
        scene.change("settings");
        assertAdmissionWorks(scene, server, "without-lease");

        plane.api().patch(binding, Api.MERGE_PATCH, "{\"subjects\":null}").orThrow();
        holdLease("");
        Wait.until("the Lease to be won", () -> sandbox.metric(LEADER) == 1);
        Wait.until("a refused watch", () -> server.log().contains("cannot watch resource \"deployments\""));
        // The sixth watch is of Jobs, which the main role may list.
        Wait.until("five watches to be down", () -> sandbox.metric("rejob_config_watch_streams_down") == 5);
        assertAdmissionWorks(scene, server, "without-watches");
        scene.assertRunsSoFar(1, "setup", "web");

        plane.api()
                .patch(binding, Api.MERGE_PATCH, "{\"subjects\":" + rights + "}")
                .orThrow();
        scene.assertRuns(2, "setup", "web");
    }

    private static void redeploy(Scene scene, String job) {
        scene.api().delete(scene.namespace.jobPath(job)).orThrow();
        scene.finishedJob(job, RERUN, POD);
    }

    /** Holds each real create until the webhook is closed, which fails it. */
    private static Mutator stallCreates(Scene scene, CountDownLatch arrivals) {
        return new Mutator(scene.namespace, "CREATE", (job, request) -> {
            if (!request.path("dryRun").asBoolean()) {
                arrivals.countDown();
                Wait.sleep(Wait.LIMIT);
            }
        });
    }

    private static Server leader() {
        return Wait.forValue(
                "a leader",
                () -> sandbox.servers().stream()
                        .filter(server -> server.isAlive() && server.metrics().sum(LEADER) == 1)
                        .findFirst());
    }

    private static void holdLease(String holder) {
        String patch = "{\"spec\":{\"holderIdentity\":\"%s\",\"leaseDurationSeconds\":3600,\"renewTime\":\"%s\"}}";
        String renewed = holder.isEmpty() ? "2000-01-01T00:00:00.000000Z" : "2200-01-01T00:00:00.000000Z";
        plane.api()
                .patch(ConfigWatchIT.LEASE, Api.MERGE_PATCH, patch.formatted(holder, renewed))
                .orThrow();
    }

    private static void assertAdmissionWorks(Scene scene, Server server, String job) {
        scene.deploy(job(job, RECREATE, POD));
        scene.namespace.kubelet().succeed(job);
        scene.deploy(job(job, RECREATE, POD.replace("app:1", "app:2")));
        scene.awaitRuns(job, 2);
        assertThat(server.isReady()).isTrue();
    }

    private static Scene scene(String prefix) {
        return new Scene(sandbox, observer, sandbox.namespace(prefix, Map.of()));
    }
}
