package dev.rejob.admission.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.admission.controller.ControllerRoutes;
import dev.rejob.admission.wire.Caller;
import dev.rejob.admission.wire.Decider;
import dev.rejob.admission.wire.DecisionLog;
import dev.rejob.admission.wire.Intake;
import dev.rejob.admission.wire.LinkToken;
import dev.rejob.admission.wire.ReviewParser;
import dev.rejob.admission.wire.SendAgainException;
import dev.rejob.sandbox.Wait;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The way from the webhook's routes, across loopback, to a controller that the test plays. */
class LoopbackDeciderTest {
    private static final String REVIEW = SampleReviews.change().toString();

    private final Vertx vertx = Vertx.vertx();
    private final CompletableFuture<byte[]> answer = new CompletableFuture<>();
    private final CompletableFuture<Caller> caller = new CompletableFuture<>();
    private final CompletableFuture<Boolean> hungUp = new CompletableFuture<>();
    private int controllerPort;
    private int webhookPort;

    @BeforeEach
    void start(@TempDir Path folder) {
        LinkToken link = new LinkToken(folder.resolve("link"));
        link.issue();
        DecisionLog log = new DecisionLog(new SimpleMeterRegistry(), false, false);
        Decider controller = (review, seen, deadline, hangUp) -> {
            caller.complete(seen);
            hangUp.thenRun(() -> hungUp.complete(true));
            return answer;
        };
        controllerPort = listen(new ControllerRoutes(controller, link, new Intake(log))::addTo);
        Webhook webhook = new Webhook(new LoopbackDecider(vertx, controllerPort, link), log, Optional::empty);
        webhookPort =
                listen(new WebhookRoutes(webhook, new ClientCertificate(Optional.empty()), new Intake(log))::addTo);
    }

    @AfterEach
    void stop() {
        vertx.close();
    }

    @Test
    void theControllerIsToldTheCallerAndItsAnswerIsPassedBack() throws Exception {
        answer.complete("{}".getBytes(UTF_8));

        HttpResponse<String> response = post(webhookPort, "/mutate/1-abc?timeout=30s", REVIEW);

        assertThat(response.body()).isEqualTo("{}");
        assertThat(response.headers().firstValue("Content-Type")).contains("application/json");
        assertThat(caller).isCompletedWithValue(new Caller("127.0.0.1", "1-abc", false));
    }

    @Test
    void withoutTheLinkTokenTheCallerIsUnknown() throws Exception {
        answer.complete("{}".getBytes(UTF_8));

        post(controllerPort, Decider.PATH, REVIEW);

        assertThat(caller).isCompletedWithValue(Caller.UNKNOWN);
    }

    @Test
    void eachRoleHasOnlyItsOwnRoutes() throws Exception {
        for (String path : List.of("/", "/?timeout=30s", "/mutate", "/guard")) {
            assertThat(post(webhookPort, path, REVIEW).body()).contains("shop:1 -> shop:2");
            assertThat(post(controllerPort, path, REVIEW).statusCode()).isEqualTo(404);
        }
        assertThat(post(webhookPort, Decider.PATH, REVIEW).statusCode()).isEqualTo(404);
        assertThat(caller).isNotDone();
    }

    @Test
    void aBadBodyGetsItsCause() throws Exception {
        assertThat(post(webhookPort, "/mutate", "").body()).isEqualTo("the body is empty\n");
        assertThat(post(webhookPort, "/mutate", " ".repeat(ReviewParser.MOST_BYTES + 1))
                        .statusCode())
                .isEqualTo(413);
    }

    @Test
    void aReviewThatIsToComeAgainLosesItsConnection() throws Exception {
        answer.completeExceptionally(new SendAgainException());

        HttpResponse<String> response = post(webhookPort, "/mutate/1-abc", REVIEW);

        assertThat(response.statusCode()).isEqualTo(429);
        assertThat(response.headers().firstValue("Retry-After")).contains("0");
        assertThat(response.headers().firstValue("Connection")).contains("close");
    }

    @Test
    void aHangUpReachesTheController() throws Exception {
        try (Socket socket = new Socket("127.0.0.1", webhookPort)) {
            String head = "POST /mutate/1-abc HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + REVIEW.length();
            socket.getOutputStream().write((head + "\r\n\r\n" + REVIEW).getBytes(UTF_8));
            Wait.until("the review", caller::isDone);
            assertThat(hungUp).isNotDone();
        }

        Wait.until("the hang-up", hungUp::isDone);
    }

    private int listen(Consumer<Router> routes) {
        Router router = Router.router(vertx);
        routes.accept(router);
        return vertx.createHttpServer()
                .requestHandler(router)
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    private static HttpResponse<String> post(int port, String path, String body) throws Exception {
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .POST(BodyPublishers.ofString(body));
        return HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .send(request.build(), BodyHandlers.ofString());
    }
}
