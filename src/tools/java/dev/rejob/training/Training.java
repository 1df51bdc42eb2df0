package dev.rejob.training;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Records the JVM's ahead-of-time cache by putting the packaged application through a short working life. It runs
 * inside the image build, where there is no cluster and no class path: this package uses the JDK alone.
 */
public final class Training {
    /** Enough for the code of a review to be compiled, so that the cache has its profiles. */
    private static final int ROUNDS = 60;

    private static final Duration LIMIT = Duration.ofMinutes(5);

    private final Path folder;
    private final String application;
    private final String options;
    private final SelfSigned certificate;
    private final HttpClient client;
    private final int port = freePort();
    private final int managementPort = freePort();

    private Training(Path folder, String application, String options) throws Exception {
        this.folder = folder;
        this.application = application;
        this.options = options;
        certificate = SelfSigned.in(folder);
        client = HttpClient.newBuilder()
                .sslContext(certificate.context())
                .proxy(HttpClient.Builder.NO_PROXY)
                .version(HttpClient.Version.HTTP_1_1)
                .build();
    }

    /** Takes the application's folder, the file of JVM options, the command (serve or check), and the cache to write. */
    public static void main(String[] arguments) throws Exception {
        Path cache = Path.of(arguments[3]).toAbsolutePath();
        new Training(Files.createTempDirectory(cache.getParent(), "training"), arguments[0], arguments[1])
                .record(arguments[2], cache);
    }

    private void record(String command, Path cache) throws Exception {
        Process process = null;
        try (var cluster = new CannedCluster(certificate)) {
            Files.writeString(folder.resolve("kubeconfig"), cluster.kubeconfig());
            boolean serving = command.equals("serve");
            process = serving ? serve(cache) : check(cache);
            if (serving) {
                awaitReady(process);
                exercise();
                process.destroy();
            }
            if (!process.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS) || !Files.exists(cache)) {
                throw new IOException("No cache was written. That takes Java 25; this is " + Runtime.version());
            }
            if (!serving && !Files.readString(folder.resolve("log")).contains("shop:1 -> shop:2")) {
                throw new IOException("The check came to no verdict. CannedCluster needs a new answer.");
            }
        } catch (IOException e) {
            System.err.println(Files.readString(folder.resolve("log")));
            throw e;
        } finally {
            if (process != null) {
                process.destroyForcibly();
            }
        }
    }

    /**
     * Both roles share this cache, and so its pages. It is recorded with every compiler on: the JVM replays the recorded
     * profiles, and would never optimise a method that it has seen stop at the first compiler.
     */
    private Process serve(Path cache) throws IOException {
        Files.writeString(folder.resolve("policy.yaml"), "rules: [{match: {names: ['*-init']}, onChange: keep}]\n");
        return start(
                cache,
                List.of(),
                "serve",
                "--role=all",
                "--port=" + port,
                "--management-port=" + managementPort,
                "--tls-cert=" + certificate.chainFile(),
                "--tls-key=" + certificate.keyFile(),
                "--policy=" + folder.resolve("policy.yaml"));
    }

    private Process check(Path cache) throws IOException {
        Path manifest = Files.writeString(folder.resolve("job.yaml"), CannedCluster.MANIFEST);
        return start(cache, List.of("-XX:TieredStopAtLevel=1", "-XX:-AOTRecordTraining"), "check", manifest.toString());
    }

    private Process start(Path cache, List<String> jvmOptions, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(SelfSigned.JAVA, "@" + options));
        command.addAll(jvmOptions);
        command.addAll(List.of("-XX:AOTCacheOutput=" + cache, "-jar", application + "/quarkus-run.jar"));
        command.addAll(List.of(arguments));
        command.add("--kubeconfig=" + folder.resolve("kubeconfig"));
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    private void awaitReady(Process server) throws IOException, InterruptedException {
        for (Instant end = Instant.now().plus(LIMIT); ; Thread.sleep(200)) {
            try {
                send(management("/readyz"));
                return;
            } catch (IOException notYet) {
                if (!server.isAlive() || Instant.now().isAfter(end)) {
                    throw notYet;
                }
            }
        }
    }

    private void exercise() throws IOException, InterruptedException {
        for (int round = 0; round < ROUNDS; round++) {
            for (String mode : List.of("reject", "keep", "recreate")) {
                send(post(CannedCluster.review(mode)));
            }
            send(post(CannedCluster.reviewOfCreate()));
        }
        String metrics = send(management("/metrics"));
        for (String outcome : List.of("rejected", "recreated", "started")) {
            if (!metrics.matches("(?s).*outcome=\"" + outcome + "\",?} [1-9].*")) {
                throw new IOException("No Job was " + outcome
                        + ", so the cache would lack those classes. CannedCluster needs a new answer.");
            }
        }
    }

    private HttpRequest.Builder management(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + managementPort + path));
    }

    private HttpRequest.Builder post(String review) {
        return HttpRequest.newBuilder(
                        URI.create("https://127.0.0.1:" + port + CannedCluster.SECRET_PATH + "?timeout=30s"))
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofString(review));
    }

    private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
        var response = client.send(request.timeout(LIMIT).build(), BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IOException(response + ": " + response.body());
        }
        return response.body();
    }

    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
