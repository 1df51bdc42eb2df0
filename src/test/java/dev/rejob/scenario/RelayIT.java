package dev.rejob.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.JobBuilder;
import dev.rejob.Tier;
import dev.rejob.sandbox.Balancer;
import dev.rejob.sandbox.ControlPlane;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.KubeCluster;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Ports;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * A managed cluster. As with Konnectivity, each connection of an API server comes from any of 30 agents, and goes to either
 * replica. The agents get new addresses before each deploy, so that nothing which Rejob remembers is of use to it. The long
 * tier also keeps them through pauses that outlast its memory.
 */
class RelayIT {
    private static final int AGENTS = 30;
    private static final int WAVES = Tier.pick(2, 20);
    private static final int DEPLOYS_BEFORE_A_WAVE = Tier.pick(2, 10);
    private static final List<Integer> WAVES_AFTER_A_PAUSE = Tier.pick(List.of(), List.of(7, 14));
    private static final Duration PAUSE = Duration.ofSeconds(61);
    private static final List<Client> CLIENTS = Tier.pick(
            List.of(Client.APPLY, Client.HELM_4),
            List.of(Client.APPLY, Client.HELM_3, Client.APPLY_SERVER_SIDE, Client.HELM_4));

    private static final ExecutorService THREADS = Executors.newCachedThreadPool();
    private static final List<KubeCluster> SERVERS = new ArrayList<>();
    private static ControlPlane plane;
    private static Balancer kubernetesService;
    private static Sandbox sandbox;

    private int moves;
    private int deploys;

    @BeforeAll
    static void start() {
        plane = ControlPlane.builder().start();
        SERVERS.add(plane);
        if (Tier.pick(false, true)) {
            SERVERS.add(plane.addApiServer(Ports.free()));
        }
        kubernetesService = new Balancer(SERVERS.stream()
                        .map(server -> URI.create(server.url()).getPort())
                        .toList())
                .atRandom();
        Path kubeconfig = Project.scratch("rejob").resolve("kubeconfig");
        sandbox = Sandbox.builder()
                .on(plane)
                .replicas(2)
                .set("singleContainer=" + Tier.pick(true, false), "swapLimit=100")
                .serveFlags("--kubeconfig=" + kubeconfig)
                .install();
        Io.write(
                kubeconfig,
                Io.read(plane.asServiceAccount(Sandbox.NAMESPACE, "rejob").kubeconfig())
                        .replace(plane.url(), "https://127.0.0.1:" + kubernetesService.port()));
        sandbox.balancer().atRandom();
        sandbox.start();
    }

    @AfterAll
    static void stop() {
        THREADS.shutdownNow();
        sandbox.close();
        kubernetesService.close();
        plane.close();
    }

    @Test
    void noDeployIsRefusedAndAForgedReviewChangesNothing() {
        List<Site> sites = CLIENTS.stream()
                .map(client -> new Site(sandbox.namespace()).queue(client, JobBuilder.job("recreate")))
                .toList();
        Site victim = new Site(sandbox.namespace()).queue(JobBuilder.job("recreate"));
        Namespace waves = sandbox.namespace();
        String untouched = victim.job().uid();
        JsonNode forged = Reviews.forged(victim);
        List<CompletableFuture<Response>> forgeries = new ArrayList<>();

        for (int wave = 0; wave < WAVES; wave++) {
            if (wave % 5 == 1) {
                forgeries.add(
                        CompletableFuture.supplyAsync(() -> Reviews.postFrom("127.0.0.2", sandbox, forged), THREADS));
            }
            for (int i = 0; i < DEPLOYS_BEFORE_A_WAVE; i++) {
                moveAgents();
                deploy(sites);
            }
            if (WAVES_AFTER_A_PAUSE.contains(wave)) {
                Wait.sleep(PAUSE);
            } else {
                moveAgents();
            }
            createSixAtOnce(waves, wave);
        }

        forgeries.forEach(forgery -> Reviews.assertOnlyADiff(forgery.join()));
        assertThat(victim.job().uid()).isEqualTo(untouched);
        assertThat(victim.image()).isEqualTo("shop:1");
        assertThat(sandbox.metric("rejob_decisions_total", "outcome=unverified"))
                .isEqualTo(forgeries.size());
        // The API server has compacted the history of the first Jobs by now, so Rejob's own count stands for it.
        assertThat(sandbox.metric("rejob_decisions_total", "outcome=recreated")).isEqualTo(deploys);
        System.out.printf(
                "%d deploys and %d waves took %.0f probes. A client was told to try again %.0f times.%n",
                deploys,
                WAVES,
                sandbox.metric("rejob_caller_probes_total"),
                sandbox.metric("rejob_reviews_shed_total"));
    }

    private void moveAgents() {
        moves++;
        sandbox.balancer()
                .from(IntStream.rangeClosed(1, AGENTS)
                        .mapToObj(agent -> "127.1." + moves + "." + agent)
                        .toArray(String[]::new))
                .dropConnections();
    }

    private void deploy(List<Site> sites) {
        int turn = deploys % CLIENTS.size();
        Site site = sites.get(turn);
        String image = "shop:" + (2 + deploys);

        Result result = CLIENTS.get(turn)
                .deploy(
                        through(deploys / CLIENTS.size(), site.namespace),
                        JobBuilder.job("recreate").image(image));

        assertThat(result.exit()).as("deploy %d: %s", deploys, result.output()).isZero();
        assertThat(site.image()).isEqualTo(image);
        deploys++;
    }

    private static void createSixAtOnce(Namespace namespace, int wave) {
        Namespace client = through(wave, namespace);
        List<CompletableFuture<Response>> creates = IntStream.range(0, 6)
                .mapToObj(i -> JobBuilder.job().setting("run", "once").metadata("{name: init-" + wave + "-" + i + "}"))
                .map(job -> CompletableFuture.supplyAsync(() -> create(client, job), THREADS))
                .toList();

        assertThat(creates)
                .allSatisfy(create -> assertThat(create.join().status())
                        .as("wave %d: %s", wave, create.join().text())
                        .isEqualTo(201));
    }

    /** Processes would start too far apart to make a wave. As they do, this comes back on a 429. */
    private static Response create(Namespace client, JobBuilder job) {
        return Wait.forValue(
                "an answer that does not ask for a retry",
                () -> Optional.of(client.api().post(client.jobsPath(), job.json()))
                        .filter(answer -> answer.status() != 429));
    }

    private static Namespace through(int turn, Namespace namespace) {
        return new Namespace(SERVERS.get(turn % SERVERS.size()), namespace.name());
    }
}
