package dev.rejob.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.JobBuilder;
import dev.rejob.LongTier;
import dev.rejob.sandbox.Balancer;
import dev.rejob.sandbox.ControlPlane;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.KubeCluster;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Ports;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Replica;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Two replicas, which reach the control plane through a balancer. Further API servers call them through tunnels. */
@LongTier
class CallerAddressesIT {
    private static final int SECOND_SERVER = Ports.free();

    private static ControlPlane plane;
    private static Balancer kubernetesService;
    private static Sandbox sandbox;

    private final Site site = new Site(sandbox.namespace()).queue(JobBuilder.job("recreate"));

    @BeforeAll
    static void start() {
        plane = ControlPlane.builder().start();
        kubernetesService = new Balancer(List.of(URI.create(plane.url()).getPort(), SECOND_SERVER));
        Path kubeconfig = Project.scratch("rejob").resolve("kubeconfig");
        sandbox = Sandbox.builder()
                .on(plane)
                .replicas(2)
                .set("callerCheck.trustedRanges={127.0.1.0/24,fd00::/64}")
                .serveFlags("--kubeconfig=" + kubeconfig)
                .install();
        Io.write(
                kubeconfig,
                Io.read(plane.asServiceAccount(Sandbox.NAMESPACE, "rejob").kubeconfig())
                        .replace(plane.url(), "https://127.0.0.1:" + kubernetesService.port()));
        sandbox.start();
    }

    @AfterAll
    static void stop() {
        sandbox.close();
        kubernetesService.close();
        plane.close();
    }

    private static List<Integer> replicaPorts() {
        return sandbox.replicas().stream().map(Replica::port).toList();
    }

    private static String doctor(Site site) {
        return site.namespace
                .cluster()
                .rejob()
                .run("doctor", "-n", site.namespace.name())
                .stdout();
    }

    private Site through(KubeCluster server) {
        return new Site(new Namespace(server, site.namespace.name()));
    }

    @Test
    void anApiServerThatJoinsLaterIsLearnedByBothReplicas() {
        site.setImage("shop:2").orThrow();
        try (var tunnel = new EgressTunnel("127.0.0.7", replicaPorts())) {
            Site second = through(plane.addApiServer(SECOND_SERVER, tunnel.apiServerFlag()));
            for (int version = 3; version <= 6; version++) {
                tunnel.dropConnections();
                second.setImage("shop:" + version).orThrow();
            }

            assertThat(site.runs()).isEqualTo(6);
            assertThat(doctor(second))
                    .containsPattern("It takes that secret only from .*127.0.0.7, .*127.0.1.0/24, fd00::/64");
        } finally {
            plane.stopApiServer(SECOND_SERVER);
        }
    }

    @Test
    void anApiServerThatRejobCannotReachIsNamedByDoctorAndCanBeVouchedFor() {
        int port = Ports.free();
        try (var tunnel = new EgressTunnel("127.0.0.8", replicaPorts())) {
            Site hidden = through(plane.addApiServer(port, tunnel.apiServerFlag()));

            assertThat(hidden.setImage("shop:2").message()).contains("could not verify");
            assertThat(doctor(hidden)).contains("The dry run came from 127.0.0.8", "callerCheck.trustedRanges");
            assertThat(sandbox.logs()).contains("A review came from 127.0.0.8");

            tunnel.moveTo("127.0.1.8");
            hidden.setImage("shop:2").orThrow();
            assertThat(site.runs()).isEqualTo(2);
        } finally {
            plane.stopApiServer(port);
        }
    }

    @Test
    void anAddressThatTheTunnelHasLeftStopsCounting() {
        JsonNode preview = Reviews.forged(site);
        preview.withObject("/request").put("dryRun", true);
        try {
            sandbox.balancer().from("127.0.0.9").dropConnections();
            assertThat(Reviews.postFrom("127.0.0.9", sandbox, preview).text()).doesNotContain("could not verify");
        } finally {
            sandbox.balancer().from("127.0.0.1").dropConnections();
        }

        Wait.until(
                "the address to expire",
                () -> Reviews.postFrom("127.0.0.9", sandbox, preview).text().contains("could not verify"));

        Reviews.assertOnlyADiff(Reviews.postFrom("127.0.0.9", sandbox, Reviews.forged(site)));
        assertThat(site.runs()).isEqualTo(1);
    }

    @Test
    void manyReviewsFromStrangersCauseFewDryRunsAndHoldUpNoDeploy() {
        JsonNode review = Reviews.forged(site);
        double before = sandbox.controller().metrics().sum("rejob_caller_probes_total");
        Instant start = Instant.now();
        ExecutorService strangers = Executors.newFixedThreadPool(40);
        List<CompletableFuture<Response>> calls = IntStream.range(0, 200)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> Reviews.postFrom("127.0.2." + (1 + i % 20), sandbox, review), strangers))
                .toList();
        strangers.shutdown();

        site.setImage("shop:2").orThrow();

        calls.forEach(call -> Reviews.assertOnlyADiff(call.join()));
        double probes = sandbox.controller().metrics().sum("rejob_caller_probes_total") - before;
        assertThat(probes)
                .isBetween(
                        1.0, 40.0 + 2 * Duration.between(start, Instant.now()).toSeconds());
        assertThat(site.runs()).isEqualTo(2);
    }
}
