package dev.rejob.admission.webhook;

import static dev.rejob.admission.webhook.SampleReviews.change;
import static dev.rejob.admission.webhook.SampleReviews.review;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.LongTier;
import dev.rejob.admission.wire.ReviewParser;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Authority;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.Ports;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Server;
import dev.rejob.sandbox.Tls;
import dev.rejob.sandbox.Trees;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the packaged webhook, with its shipped heap, takes in large and slow bodies. */
class WebhookResourceIT {

    private static final Authority AUTHORITY = new Authority("rejob");
    private static final SSLContext TLS = Tls.context(AUTHORITY.pem());
    private static final int PORT = Ports.free();
    private static final String URL = "https://127.0.0.1:" + PORT;
    private static final Api WEBHOOK = Api.https(URL, TLS);
    private static final String DIFF = "shop:1 -> shop:2";

    @AutoClose
    private static Server server;

    @BeforeAll
    static void start() {
        Path folder = AUTHORITY.server().writeTo(Project.scratch("webhook"));
        int managementPort = Ports.free();
        Command serve = Command.of(
                Project.LAUNCHER,
                "serve",
                "--role=webhook",
                "--port=" + PORT,
                "--controller-port=" + Ports.free(),
                "--management-port=" + managementPort,
                "--tls-cert=" + folder.resolve("tls.crt"),
                "--tls-key=" + folder.resolve("tls.key"));
        server = new Server(serve, folder.resolve("log"), managementPort);
        server.start();
    }

    private static JsonNode answer(String path, Object body) {
        return WEBHOOK.post(path, body).orThrow().path("response");
    }

    private static String message(String path, Object body) {
        return answer(path, body).at("/status/message").asText();
    }

    private static void assertRefused(String body, int status, String cause) {
        Response response = WEBHOOK.post("/mutate", body);

        assertThat(response.text()).isEqualTo(cause + "\n");
        assertThat(response.status()).isEqualTo(status);
    }

    @Test
    void twoJobsOfTheLargestSizeAreReadAndMoreIsRefused() {
        JobBuilder large = JobBuilder.job().args("x".repeat(3_700_000));

        assertThat(message("/mutate", review(large, large.image("shop:2")))).contains(DIFF);
        assertRefused(" ".repeat(ReviewParser.MOST_BYTES + 1), 413, "the body is over the limit of 8 MiB");
    }

    @Test
    void aBodyOfUndeclaredLengthIsReadAndBoundedToo() throws Exception {
        assertThat(postInChunks(" ".repeat(300_000) + change())).isEqualTo(200);
        assertThat(postInChunks(" ".repeat(ReviewParser.MOST_BYTES + 1))).isEqualTo(413);
    }

    private static int postInChunks(String body) throws Exception {
        var request = HttpRequest.newBuilder(URI.create(URL + "/mutate"))
                .header("Content-Type", "application/octet-stream")
                .POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body.getBytes(UTF_8))));
        return HttpClient.newBuilder()
                .sslContext(TLS)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build()
                .send(request.build(), BodyHandlers.discarding())
                .statusCode();
    }

    /** Sends the start of a body and leaves the connection open. */
    private static Socket begin(String framing, String start) throws IOException {
        Socket socket = TLS.getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), PORT);
        socket.getOutputStream()
                .write(("POST /mutate HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n" + framing + start)
                        .getBytes(UTF_8));
        return socket;
    }

    private static String framing(boolean chunked, int length) {
        return chunked
                ? "Transfer-Encoding: chunked\r\n\r\n%x\r\n".formatted(length)
                : "Content-Length: %d\r\n\r\n".formatted(length);
    }

    @ParameterizedTest
    @CsvSource({"false, 1", "false, 249000", "true, 249000"})
    void stalledSendersDoNotKeepAReviewOut(boolean chunked, int sent) throws IOException {
        List<Socket> stalled = new ArrayList<>();
        try {
            while (stalled.size() < 70) {
                stalled.add(begin(framing(chunked, 250_000), " ".repeat(sent)));
            }
            for (String path : List.of("/mutate", "/guard")) {
                assertThat(message(path, " ".repeat(1_000_000) + change())).contains(DIFF);
                assertThat(message(path, " ".repeat(250_000) + change())).contains(DIFF);
            }
        } finally {
            for (Socket socket : stalled) {
                socket.close();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"false, false, 429, 6", "true, false, 429, 6", "false, true, 403, 0"})
    @LongTier
    void aSlowReviewThatLosesItsRoomIsStillDeniedProperly(boolean chunked, boolean dryRun, int code, int retryAfter)
            throws IOException {
        JobBuilder large = JobBuilder.job().args("x".repeat(3_000_000), "\"dryRun\":true");
        ObjectNode review = review(large, large.image("shop:2"));
        review.withObject("/request").put("dryRun", dryRun);
        String body = review.toString();
        int most = body.length() - 10;
        assertThat(message("/mutate", body)).contains(DIFF);

        try (Socket slow = begin(framing(chunked, body.length()), body.substring(0, most))) {
            // There is no room for both, and the socket's buffers cannot hide this much of the slow one.
            assertThat(message("/mutate", " ".repeat(8_000_000) + change())).contains(DIFF);
            slow.getOutputStream().write((body.substring(most) + (chunked ? "\r\n0\r\n\r\n" : "")).getBytes(UTF_8));

            String[] reply = new String(slow.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n");
            assertThat(reply[0]).startsWith("HTTP/1.1 200");
            JsonNode response = Trees.parse(reply[1]).path("response");
            assertThat(response.path("uid").asText()).isEqualTo("u1");
            assertThat(response.at("/status/message").asText()).contains("no room");
            assertThat(response.at("/status/code").asInt()).isEqualTo(code);
            assertThat(response.at("/status/details/retryAfterSeconds").asInt()).isEqualTo(retryAfter);
        }
    }
}
