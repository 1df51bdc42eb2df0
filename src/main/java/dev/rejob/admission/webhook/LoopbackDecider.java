package dev.rejob.admission.webhook;

import dev.rejob.admission.wire.BadReviewException;
import dev.rejob.admission.wire.Caller;
import dev.rejob.admission.wire.Decider;
import dev.rejob.admission.wire.LinkToken;
import dev.rejob.admission.wire.ReviewParser;
import dev.rejob.admission.wire.SendAgainException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import org.jboss.logging.Logger;

/** Asks the controller in the other container. */
public final class LoopbackDecider implements Decider {
    private static final Logger LOG = Logger.getLogger(LoopbackDecider.class);

    /** More than the controller lets run and wait, so that no review queues here, where its kind is not known. */
    private static final int CONNECTIONS = 1024;

    /** For the controller to say that its deadline has passed. It is less than the margin in {@link ReviewTimeout}. */
    private static final Duration GRACE = Duration.ofMillis(300);

    private final HttpClient client;
    private final Heartbeat heartbeat;
    private volatile String token = "";

    public LoopbackDecider(Vertx vertx, int port, LinkToken link) {
        HttpClientOptions controller =
                new HttpClientOptions().setDefaultHost("127.0.0.1").setDefaultPort(port);
        client = vertx.httpClientBuilder()
                .with(controller)
                .with(new PoolOptions().setHttp1MaxSize(CONNECTIONS))
                // Only a controller that has restarted has a new token, and no connection outlives that.
                .withConnectHandler(connection -> readToken(link))
                .build();
        heartbeat = new Heartbeat(vertx, controller);
    }

    @Override
    public CompletionStage<byte[]> decide(byte[] review, Caller caller, Instant deadline, CompletionStage<?> hangUp) {
        if (heartbeat.silent() && !worthWaiting(review)) {
            return CompletableFuture.failedFuture(new NotReached(new TimeoutException(Heartbeat.SILENT)));
        }
        RequestOptions options = new RequestOptions()
                .setMethod(HttpMethod.POST)
                .setURI(PATH)
                .setConnectTimeout(millisUntil(deadline))
                .putHeader(ADDRESS_HEADER, caller.address())
                .putHeader(CREDENTIAL_HEADER, caller.secret())
                .putHeader(CERTIFIED_HEADER, Boolean.toString(caller.certified()))
                .putHeader(DEADLINE_HEADER, Long.toString(deadline.toEpochMilli()));
        CompletableFuture<byte[]> answer = new CompletableFuture<>();
        CompletableFuture<Boolean> abandoned = new CompletableFuture<>();
        hangUp.thenRun(() -> abandoned.complete(true));
        heartbeat.watch(answer, () -> {
            if (!worthWaiting(review) && answer.completeExceptionally(new TimeoutException(Heartbeat.SILENT))) {
                abandoned.complete(true);
            }
        });
        client.request(options)
                .recover(failure -> Future.failedFuture(new NotReached(failure)))
                .compose(request -> send(request, review, deadline, abandoned))
                .onComplete(answer::complete, answer::completeExceptionally);
        return answer;
    }

    private Future<byte[]> send(
            HttpClientRequest request, byte[] review, Instant deadline, CompletionStage<?> abandoned) {
        // Closing the connection is how the controller learns that nobody waits any more.
        abandoned.thenRun(request::reset);
        return request.putHeader(LINK_HEADER, token)
                .idleTimeout(millisUntil(deadline.plus(GRACE)))
                .send(Buffer.buffer(review))
                .compose(LoopbackDecider::answerIn);
    }

    private static Future<byte[]> answerIn(HttpClientResponse response) {
        if (response.headers().contains(HttpHeaders.RETRY_AFTER)) {
            return Future.failedFuture(new SendAgainException());
        }
        return response.statusCode() == 200
                ? response.body().map(Buffer::getBytes)
                : Future.failedFuture("HTTP " + response.statusCode());
    }

    /** Without the controller an update fails, and may be in mid-swap. A create or a delete goes on. */
    private static boolean worthWaiting(byte[] review) {
        try {
            return ReviewParser.parse(review).update().isPresent();
        } catch (BadReviewException e) {
            return false;
        }
    }

    private void readToken(LinkToken link) {
        try {
            token = link.read();
        } catch (IOException e) {
            LOG.warnf("The controller will trust no review, since the file of --link-file cannot be read: %s", e);
        }
    }

    private static long millisUntil(Instant time) {
        return Math.max(1, Duration.between(Instant.now(), time).toMillis());
    }
}
