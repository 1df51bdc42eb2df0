package dev.rejob.admission.webhook;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.admission.wire.AddressProbe;
import dev.rejob.admission.wire.Caller;
import dev.rejob.admission.wire.Decider;
import dev.rejob.admission.wire.DecisionLog;
import dev.rejob.admission.wire.Review;
import dev.rejob.admission.wire.ReviewParser;
import dev.rejob.admission.wire.ReviewWriter;
import dev.rejob.admission.wire.SampleReview;
import dev.rejob.admission.wire.SendAgainException;
import dev.rejob.core.decision.Answer;
import dev.rejob.core.decision.Answer.Allowed;
import dev.rejob.core.decision.DoctorProbe;
import dev.rejob.core.decision.Fallback;
import dev.rejob.core.decision.Update;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** Answers what needs no cluster, and hands the rest to the controller. */
public record Webhook(Decider controller, DecisionLog log, Supplier<Optional<Instant>> certificateExpiry) {
    private static final Logger LOG = Logger.getLogger(Webhook.class);

    /**
     * Loads and links the code behind an answer before the first review comes. Reviews are rare, so the first one after a
     * start is the usual case.
     */
    public static void warmUp() {
        Review review = SampleReview.read();
        Update update = review.update().orElseThrow();
        ReviewWriter.write(review, Fallback.UNVERIFIED.answer(update, Instant.now()));
        ReviewWriter.write(review, Fallback.bookkeeping(update));
    }

    CompletionStage<byte[]> mutate(byte[] body, Caller caller, Instant deadline, CompletionStage<?> hangUp) {
        // The controller parses it anyway.
        if (!caller.anonymous() && !mayConcernWebhook(body)) {
            return handOver(body, caller, deadline, hangUp);
        }
        Review review = ReviewParser.parse(body);
        if (AddressProbe.is(review)) {
            return answered(review, AddressProbe.answer(caller));
        }
        if (review.request().isEmpty()) {
            return answered(review, Allowed.untouched());
        }
        if (review.fieldManager().equals(Markers.BOOKKEEPING) && review.update().isPresent()) {
            return answered(review, Fallback.bookkeeping(review.update().get()));
        }
        if (caller.anonymous()) {
            return answered(review, log.fallBack(review.request().get(), Fallback.UNVERIFIED));
        }
        CompletionStage<byte[]> answer = handOver(body, caller, deadline, hangUp);
        return DoctorProbe.is(review.request().get()) ? answer.thenApply(this::withExpiry) : answer;
    }

    /** The API server escapes no character of either word. */
    private static boolean mayConcernWebhook(byte[] body) {
        String text = new String(body, ISO_8859_1);
        return text.contains(Markers.BOOKKEEPING) || text.contains(DoctorProbe.ANNOTATION);
    }

    private CompletionStage<byte[]> handOver(byte[] body, Caller caller, Instant deadline, CompletionStage<?> hangUp) {
        return controller
                .decide(body, caller, deadline, hangUp)
                .exceptionally(failure -> withoutController(body, failure));
    }

    private byte[] withExpiry(byte[] answer) {
        JsonNode envelope = Json.parse(new String(answer, UTF_8));
        if (envelope.path("response") instanceof ObjectNode response) {
            certificateExpiry
                    .get()
                    .map(DoctorProbe::expiryWarning)
                    .ifPresent(response.withArrayProperty("warnings")::add);
        }
        return Json.bytes(envelope);
    }

    /** A body that the controller could not parse fails here in the same way, with its cause. */
    private byte[] withoutController(byte[] body, Throwable failure) {
        Throwable cause = failure instanceof CompletionException
                ? Objects.requireNonNullElse(failure.getCause(), failure)
                : failure;
        if (cause instanceof SendAgainException again) {
            throw again;
        }
        Fallback fallback = cause instanceof Decider.NotReached ? Fallback.UNREACHABLE : Fallback.NO_ANSWER;
        Review review = ReviewParser.parse(body);
        LOG.warnf("The controller did not answer: %s", cause.getMessage());
        return ReviewWriter.write(
                review,
                review.request().map(request -> log.fallBack(request, fallback)).orElse(Allowed.untouched()));
    }

    CompletionStage<byte[]> guard(byte[] body) {
        Review review = ReviewParser.parse(body);
        // Another spelling of the same Job gets here after the main entry has let it pass, and has been counted there.
        Answer answer = review.update()
                .filter(update -> !update.diff().isEmpty())
                .map(update -> log.fallBack(update, Fallback.GUARD))
                .orElse(Allowed.untouched());
        return answered(review, answer);
    }

    private static CompletionStage<byte[]> answered(Review review, Answer answer) {
        return CompletableFuture.completedFuture(ReviewWriter.write(review, answer));
    }
}
