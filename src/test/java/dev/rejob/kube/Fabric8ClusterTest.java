package dev.rejob.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.vertx.VertxHttpClientFactory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Replies that a real API server cannot be made to give on demand. */
class Fabric8ClusterTest {
    private static final Call PODS = Call.get("/pods");
    private static final ExecutorService THREADS = Executors.newCachedThreadPool();

    private static HttpServer server;
    private static KubernetesClient client;
    private static Cluster cluster;
    private static volatile HttpHandler handler;

    private final List<JsonNode> items = new ArrayList<>();
    private final Deadline patient = Deadline.after(Wait.LIMIT);

    @BeforeAll
    static void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 256);
        server.setExecutor(THREADS);
        server.createContext("/", exchange -> {
            handler.handle(exchange);
            exchange.close();
        });
        server.start();
        Config config = Config.empty();
        config.setMasterUrl("http://127.0.0.1:" + server.getAddress().getPort());
        client = new KubernetesClientBuilder()
                .withConfig(config)
                .withHttpClientFactory(new VertxHttpClientFactory())
                .build();
        cluster = new Fabric8Cluster(client);
    }

    @AfterAll
    static void stop() {
        client.close();
        server.stop(0);
        THREADS.shutdownNow();
    }

    @Test
    void pagesAreFollowedAndOnlyTheWantedFieldsAreRead() {
        handler = exchange ->
                begin(exchange, 200, exchange.getRequestURI().getQuery().contains("continue=more") ? """
                        {"metadata": {}, "items": [{"spec": null, "status": {"a": [1, null]}}]}""" : """
                        {"items": [{"spec": {"env": [{"name": "x"}], "containers": [{"args": [], "name": "a"}, {}]}}],
                         "metadata": {"continue": "more"}}""");

        cluster.list(PODS, Projection.of("spec.containers.name", "status"), patient, items::add);

        assertThat(items)
                .containsExactly(
                        Trees.yaml("spec: {containers: [{name: a}, {}]}"),
                        Trees.yaml("{spec: null, status: {a: [1, null]}}"));
    }

    @ParameterizedTest
    @CsvSource({"0, ", "30, GET /pods broke off"})
    void aListComesCompressedAndOnlyAWholeOneCounts(int bytesLost, String failure) {
        handler = exchange -> {
            var packed = new ByteArrayOutputStream();
            try (var gzip = new GZIPOutputStream(packed)) {
                gzip.write("{\"items\": [{\"name\": \"first\"}, {\"name\": \"second\"}]}".getBytes(UTF_8));
            }
            boolean asked = "gzip".equals(exchange.getRequestHeaders().getFirst("Accept-Encoding"));
            exchange.getResponseHeaders().add("Content-Encoding", "gzip");
            exchange.sendResponseHeaders(asked ? 200 : 406, 0);
            exchange.getResponseBody().write(packed.toByteArray(), 0, packed.size() - bytesLost);
        };

        if (failure == null) {
            cluster.list(PODS, patient, items::add);
            assertThat(items).containsExactly(Trees.yaml("name: first"), Trees.yaml("name: second"));
        } else {
            assertThatThrownBy(() -> cluster.list(PODS, patient, items::add)).hasMessageStartingWith(failure);
        }
    }

    @Test
    void aReadThatIsToldToComeBackDoesSoIfThereIsTimeAndAWriteDoesNot() {
        AtomicInteger calls = new AtomicInteger();
        handler = exchange -> {
            exchange.getResponseHeaders().add("Retry-After", "1");
            begin(exchange, calls.incrementAndGet() % 2 == 1 ? 429 : 200, "{\"items\": [{}]}");
        };

        assertThat(cluster.send(PODS, patient).code()).isEqualTo(200);
        cluster.list(PODS, patient, items::add);
        assertThat(items).hasSize(1);
        assertThat(cluster.send(Call.post("/pods", Trees.yaml("{}")), patient).code())
                .isEqualTo(429);
        calls.set(0);
        assertThat(cluster.send(PODS, Deadline.after(Duration.ofMillis(1900))).code())
                .isEqualTo(429);
    }

    @Test
    void aReadWhoseConnectionClosesIsMadeAgain() {
        AtomicInteger calls = new AtomicInteger();
        handler = exchange -> {
            if (calls.incrementAndGet() % 2 == 1) {
                throw new IOException("hangs up");
            }
            begin(exchange, 200, "{\"items\": [{}]}");
        };

        assertThat(cluster.send(PODS, patient).code()).isEqualTo(200);
        cluster.list(PODS, patient, items::add);
        assertThat(items).hasSize(1);
    }

    @Test
    void aReadWhoseReplyIsCutShortIsMadeAgain() {
        AtomicInteger calls = new AtomicInteger();
        handler = exchange -> {
            begin(exchange, 200, "{\"items\": [");
            if (calls.incrementAndGet() % 2 == 1) {
                throw new IOException("hangs up");
            }
            exchange.getResponseBody().write("{}]}".getBytes(UTF_8));
        };

        assertThat(cluster.send(PODS, patient).orThrow()).isEqualTo(Trees.yaml("items: [{}]"));
        cluster.list(PODS, patient, items::add);
        assertThat(items).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"GET, 4", "POST, 1", "PUT, 1", "PATCH, 1", "DELETE, 1"})
    void whileConnectionsKeepClosingAReadIsMadeAFewTimesAndAWriteOnce(String method, int times) {
        AtomicInteger calls = new AtomicInteger();
        handler = exchange -> {
            calls.incrementAndGet();
            throw new IOException("hangs up");
        };
        Call call = new Call(method, "/pods", Map.of(), PODS.accept(), PODS.contentType(), null, null);

        assertThatThrownBy(() -> cluster.send(call, patient))
                .isInstanceOf(ClusterException.class)
                .hasMessageContaining("got no reply");
        assertThat(calls).hasValue(times);
    }

    @Test
    void aReadIsNotMadeAgainOnceItsTimeIsOver() {
        handler = exchange -> {
            patient.cancel();
            throw new IOException("hangs up");
        };

        assertThatThrownBy(() -> cluster.send(PODS, patient)).hasMessageStartingWith("GET /pods got no reply");
    }

    @Test
    void listsShareAConnection() {
        List<Integer> ports = new CopyOnWriteArrayList<>();
        handler = exchange -> {
            ports.add(exchange.getRemoteAddress().getPort());
            begin(exchange, 200, "{\"items\": null}");
        };

        // More than the other tests can have left open.
        IntStream.range(0, 140).forEach(i -> cluster.list(PODS, patient, items::add));

        assertThat(ports).hasSize(140);
        assertThat(ports.stream().distinct()).hasSizeLessThan(140);
    }

    @Test
    void aVisitorThatDoesNotGoOnHoldsTheServerBack() {
        AtomicInteger megabytes = new AtomicInteger();
        handler = exchange -> {
            begin(exchange, 200, "{\"items\": [");
            byte[] item = ("\"" + "x".repeat(1 << 20) + "\",").getBytes(UTF_8);
            while (megabytes.incrementAndGet() < 200) {
                exchange.getResponseBody().write(item);
            }
        };

        assertThatThrownBy(() -> cluster.list(PODS, patient, item -> {
                    for (int before = 0; before != megabytes.get(); Wait.sleep(Duration.ofMillis(300))) {
                        before = megabytes.get();
                    }
                    patient.cancel();
                }))
                .hasMessage("no time was left for GET /pods");

        // The kernel's buffers take a few.
        assertThat(megabytes.get()).isLessThan(50);
    }

    @Test
    void aReplyThatStallsEndsAtTheDeadline() {
        handler = exchange -> {
            begin(exchange, 200, "{\"items\": [{},");
            Wait.sleep(Wait.LIMIT);
        };

        assertThatThrownBy(() -> cluster.list(PODS, Deadline.after(Duration.ofSeconds(1)), items::add))
                .isInstanceOf(ClusterException.class)
                .hasMessageMatching("no time was left for GET /pods|GET /pods got no reply.*");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "[]", "{", "{\"items\": [", "{\"items\": [{}]", "{\"items\": [{\"a\": [", "hunter2"})
    void partOfAListIsNeverTakenForAllOfIt(String body) {
        handler = exchange -> begin(exchange, 200, body);

        assertThatThrownBy(() -> cluster.list(PODS, Projection.of("a.b"), patient, items::add))
                .isInstanceOf(ClusterException.class)
                .hasMessage("GET /pods got a reply that is not a whole list");
    }

    @Test
    void aConnectionThatBreaksIsAFailure() {
        handler = exchange -> {
            begin(exchange, 200, "{\"items\": [{},");
            throw new IOException("hangs up");
        };

        assertThatThrownBy(() -> cluster.list(PODS, patient, items::add))
                .isInstanceOf(ClusterException.class)
                .hasMessageStartingWith("GET /pods broke off: ");
    }

    @Test
    void aRefusalPassesOnTheServersReason() {
        handler = exchange -> begin(exchange, 403, "{\"message\": \"pods is forbidden\"}");

        assertThatThrownBy(() -> cluster.list(PODS, patient, items::add))
                .isInstanceOf(ClusterException.class)
                .hasMessageContainingAll("403", "pods is forbidden");
    }

    /** A swap's own call waits for its review, so one that queued behind the others' could wait for ever. */
    @Test
    void noCallWaitsForAConnection() {
        CountDownLatch arrivals = new CountDownLatch(128);
        handler = exchange -> {
            arrivals.countDown();
            begin(exchange, Io.call(() -> arrivals.await(1, TimeUnit.MINUTES)) ? 200 : 504, "{}");
        };

        var calls = IntStream.range(0, 128)
                .mapToObj(i -> CompletableFuture.supplyAsync(() -> cluster.send(PODS, patient), THREADS))
                .toList();

        assertThat(calls.stream().map(CompletableFuture::join)).allMatch(Reply::ok);
    }

    private static void begin(HttpExchange exchange, int status, String text) throws IOException {
        exchange.sendResponseHeaders(status, 0);
        exchange.getResponseBody().write(text.getBytes(UTF_8));
        exchange.getResponseBody().flush();
    }
}
