package dev.rejob.admission.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rejob.core.decision.Answer;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.RestResponse;
import org.jboss.resteasy.reactive.RestResponse.ResponseBuilder;

/**
 * Reads request bodies within a budget of bytes, so that no burst of reviews exhausts a small heap. A review never gets
 * an HTTP error for lack of room: the API server would ignore that, and go on to its own 422.
 */
public final class Intake {
    /** Nearly all reviews are smaller. They have a budget of their own, so that one giant does not shut them out. */
    public static final int ORDINARY_BYTES = 1 << 20;

    public static final int ORDINARY_BUDGET = 16 << 20;
    public static final int LARGE_BUDGET = ReviewParser.MOST_BYTES;

    private static final Logger LOG = Logger.getLogger(Intake.class);

    private final ByteBudget ordinary = new ByteBudget(ORDINARY_BUDGET);
    private final ByteBudget large = new ByteBudget(LARGE_BUDGET);
    private final DecisionLog log;

    /** Answers a body with the bytes of an AdmissionReview. The hang-up completes if the caller stops waiting. */
    public interface Handler {
        CompletionStage<byte[]> answer(byte[] body, CompletionStage<?> hangUp);
    }

    public Intake(DecisionLog log) {
        this.log = log;
    }

    /** Never fails the request, since Quarkus would log the failure with its path, and so with the path secret. */
    public CompletionStage<RestResponse<byte[]>> handle(RoutingContext context, Instant deadline, Handler handler) {
        CompletableFuture<Boolean> hangUp = new CompletableFuture<>();
        context.addEndHandler(end -> {
            if (end.failed()) {
                hangUp.complete(true);
            }
        });
        if (context.response().closed()) {
            hangUp.complete(true);
        }
        // The other half is for deciding.
        Duration patience = Duration.between(Instant.now(), deadline).dividedBy(2);
        IncomingBody body = new IncomingBody(context, ordinary, large, patience);
        return body.read()
                .thenCompose(bytes -> body.skimmed().map(this::shed).orElseGet(() -> handler.answer(bytes, hangUp)))
                .whenComplete((review, failure) -> body.release())
                .thenApply(review -> RestResponse.ok(review, MediaType.APPLICATION_JSON_TYPE))
                .exceptionally(Intake::refusal);
    }

    private CompletionStage<byte[]> shed(SkimmedReview review) {
        Answer answer = log.shedUnread(review.dryRun());
        String uid = review.uid()
                .orElseThrow(() -> new BadReviewException(
                        429, "there was no room for the body, and it does not start with a request.uid to answer"));
        return CompletableFuture.completedFuture(ReviewWriter.write(new Review(uid, Optional.empty(), ""), answer));
    }

    private static RestResponse<byte[]> refusal(Throwable failure) {
        if (failure.getCause() instanceof BadReviewException bad) {
            return text(bad.status(), String.valueOf(bad.getMessage())).build();
        }
        if (failure.getCause() instanceof SendAgainException again) {
            return text(429, String.valueOf(again.getMessage()))
                    .header(HttpHeaders.RETRY_AFTER, 0)
                    .header("Connection", "close")
                    .build();
        }
        LOG.error("A review was not answered", failure);
        return text(500, "a fault inside Rejob; its log has the cause").build();
    }

    private static ResponseBuilder<byte[]> text(int status, String cause) {
        return ResponseBuilder.<byte[]>create(status)
                .entity((cause + "\n").getBytes(UTF_8))
                .type(MediaType.TEXT_PLAIN_TYPE);
    }
}
