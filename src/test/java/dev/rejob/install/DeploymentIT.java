package dev.rejob.install;

import static dev.rejob.install.SampleJobs.NEW_IMAGE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.LongTier;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.ControlPlane;
import dev.rejob.sandbox.Identity;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Server;
import dev.rejob.sandbox.Tls;
import dev.rejob.sandbox.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Deployment's containers as processes, from a copy of the packaged application outside the checkout. */
@Order(9)
@LongTier
class DeploymentIT {
    @TempDir
    static Path copy;

    @AutoClose
    private static ControlPlane cluster;

    @BeforeAll
    static void start() {
        Command.of("cp").ok("-R", Project.APP + "/.", Project.JVM_OPTIONS.toString(), copy.toString());
        cluster = ControlPlane.builder().admissionClientCertificate().start();
    }

    @Test
    void oneContainerSwapsToo() {
        try (ChartPod pod = ChartPod.start(cluster, DeploymentIT::brief, "--set=singleContainer=true")) {
            assertThat(pod.servers()).hasSize(1);
            SampleJobs.assertSwaps(cluster);
        }
    }

    @Test
    void theArgumentsOfEveryOtherValueAreAccepted() {
        Path ca = Io.write(copy.resolve("ca.crt"), cluster.authority().pem());
        try (ChartPod pod = ChartPod.start(
                cluster,
                DeploymentIT::brief,
                "--set-file=callerCheck.clientCertificate.ca=" + ca,
                "--set=callerCheck.clientCertificate.commonName=" + ControlPlane.ADMISSION_CLIENT,
                "--set=callerCheck.pathSecret.enabled=false,configWatch.enabled=true")) {
            SampleJobs.assertSwaps(cluster);
            assertThat(pod.webhook().command().words()).anyMatch(word -> word.startsWith("--client-ca="));
        }
    }

    @Nested
    class WithDefaultValues {
        private static ChartPod pod;

        @BeforeAll
        static void start() {
            pod = ChartPod.start(cluster, DeploymentIT::process);
        }

        @AfterAll
        static void stop() {
            pod.close();
        }

        @Test
        void twoContainersSwap() {
            assertThat(pod.servers()).hasSize(2);
            SampleJobs.assertSwaps(cluster);
        }

        @Test
        void eachContainerListensOnlyOnThePortsOfItsArguments() throws IOException {
            for (Server server : pod.servers()) {
                String own = server == pod.webhook() ? "--port=" : "--controller-port=";
                int port = server.command().words().stream()
                        .filter(word -> word.startsWith(own))
                        .mapToInt(word -> Integer.parseInt(word.substring(own.length())))
                        .sum();
                assertThat(listeningPorts(server)).containsExactlyInAnyOrder(port, server.managementPort());
            }
        }

        @Test
        void aChangedConfigMapBecomesThePolicy() {
            Namespace namespace = cluster.namespace();
            SampleJobs.create(namespace, "job", "", "");
            String policy = "rules: [{match: {namespaces: [%s]}, onChange: protect}]".formatted(namespace.name());

            pod.volume("config").project(Map.of("policy.yaml", policy));

            Wait.until(
                    "the rule to protect the Job",
                    () -> SampleJobs.tryPatch(namespace, "job", NEW_IMAGE).status() == 403);
        }

        @Test
        void everyMetricThatTheDashboardAlertsAndManualNameIsScraped() {
            Set<String> scraped = pod.servers().stream()
                    .flatMap(server -> server.metrics().names().stream())
                    .collect(Collectors.toSet());
            for (String file :
                    List.of("k8s/chart/files/dashboard.json", "k8s/chart/files/alerts.yaml", "docs/metrics.md")) {
                var named = Pattern.compile("rejob_[a-z_]+")
                        .matcher(Io.read(Project.ROOT.resolve(file)))
                        .results();
                assertThat(named.map(MatchResult::group))
                        .as(file)
                        .isNotEmpty()
                        .allSatisfy(name -> assertThat(scraped).containsAnyOf(name, name + "_bucket"));
            }
        }

        @Test
        void aDecisionIsOneLogLineAndAddsNoNameToTheMetrics() {
            Namespace namespace = cluster.namespace();
            SampleJobs.create(namespace, "ledger", "", "");
            // A change of status during the request would make the API server ask twice.
            namespace.kubelet().succeed("ledger");

            SampleJobs.patch(namespace.as("alice", "system:masters"), "ledger", NEW_IMAGE);

            assertThat(pod.servers().stream()
                            .flatMap(server -> server.jsonLog().stream())
                            .map(Object::toString))
                    .filteredOn(line -> line.contains(namespace.name()))
                    .singleElement()
                    .asString()
                    .contains("ledger", "alice", "rejected");
            assertThat(pod.servers())
                    .allSatisfy(server -> assertThat(server.metrics().text())
                            .doesNotContain("ledger", "alice", namespace.name(), "/mutate/"));
        }

        @Test
        void theCertificateRotatesUnderLoadAndABrokenOneIsNotUsed() {
            Namespace namespace = cluster.namespace();
            SampleJobs.create(namespace, "job", "", "");
            var done = new AtomicBoolean();
            var admissions = new AtomicInteger();
            var presented = new AtomicReference<Certificate>();
            // The API server keeps its connections, so a second client does nothing but open new ones.
            var load = List.of(repeat(done, () -> presented.set(handshake())), repeat(done, () -> {
                assertThat(SampleJobs.tryPatch(namespace, "job", NEW_IMAGE).message())
                        .contains("app:1 -> app:2");
                admissions.incrementAndGet();
            }));
            Server webhook = pod.webhook();
            Identity last = null;
            try {
                for (int days = 1; days <= 3; days++) {
                    Instant expiry = Instant.now().plus(Duration.ofDays(days));
                    Identity next = days == 2 ? pod.authority.rsaServer(expiry) : pod.authority.server(expiry);
                    pod.volume("tls").project(ChartPod.secretOf(next));
                    Wait.until(
                            "the new certificate",
                            () -> next.certificate().equals(presented.get())
                                    || load.get(0).isDone());
                    last = next;
                }
                var mismatched = new HashMap<>(ChartPod.secretOf(pod.authority.server()));
                mismatched.put("tls.key", last.keyPem());
                pod.volume("tls").project(mismatched);
                Wait.until("the report", () -> webhook.metrics().sum("rejob_certificate_valid") == 0);
            } finally {
                done.set(true);
            }
            load.forEach(CompletableFuture::join);

            assertThat(admissions).hasValueGreaterThan(10);
            assertThat(handshake()).isEqualTo(last.certificate());
            assertThat(webhook.log()).contains("the key belongs to another certificate");
            assertThat(webhook.metrics().sum("rejob_certificate_expiry_timestamp_seconds"))
                    .isEqualTo((double)
                            last.certificate().getNotAfter().toInstant().getEpochSecond());
        }

        private static Certificate handshake() {
            return Io.call(() -> {
                var sockets = Tls.context(pod.authority.pem()).getSocketFactory();
                try (var socket = (SSLSocket) sockets.createSocket("127.0.0.1", pod.port)) {
                    socket.startHandshake();
                    return socket.getSession().getPeerCertificates()[0];
                }
            });
        }
    }

    private static List<Integer> listeningPorts(Server server) throws IOException {
        Path process = Path.of("/proc/" + server.pid());
        Set<String> open = new HashSet<>();
        try (var descriptors = Files.newDirectoryStream(process.resolve("fd"))) {
            for (Path descriptor : descriptors) {
                try {
                    open.add(Files.readSymbolicLink(descriptor).toString());
                } catch (NoSuchFileException closedMeanwhile) {
                    // So it was no listener.
                }
            }
        }
        // The columns are: number, local address, remote address, state (0A is LISTEN), five more, inode.
        return Stream.of("net/tcp", "net/tcp6")
                .map(process::resolve)
                .filter(Files::exists)
                .flatMap(table -> Io.read(table).lines())
                .map(line -> line.strip().split("\\s+"))
                .filter(socket -> socket[3].equals("0A") && open.contains("socket:[" + socket[9] + "]"))
                .map(socket -> Integer.parseInt(socket[1].substring(socket[1].indexOf(':') + 1), 16))
                .toList();
    }

    private static CompletableFuture<Void> repeat(AtomicBoolean done, Runnable action) {
        Runnable loop = () -> {
            while (!done.get()) {
                action.run();
            }
        };
        return CompletableFuture.runAsync(loop, task -> new Thread(task).start());
    }

    /** Without root nothing can be mounted, so each path under a mount point is rewritten to its volume. */
    private static Command process(Container container) {
        return container.asProcess(Command.of(Project.JAVA, "@jvm.options", "-jar", "quarkus-run.jar")
                .in(copy));
    }

    /** Where the arguments are the point, the JVM may start cheaply. */
    private static Command brief(Container container) {
        return process(container).env("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -Xverify:none");
    }
}
