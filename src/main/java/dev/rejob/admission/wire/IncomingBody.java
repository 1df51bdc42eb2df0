package dev.rejob.admission.wire;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * One request's body on its way in. While its budget has no room it is left in the socket. Once it has waited too long,
 * or has dawdled while others wait, it gives its bytes back and is only skimmed. It is read on one event loop.
 */
final class IncomingBody {
    /** Time is counted in ticks of the event loop, so that a pause of this process is not held against the sender. */
    private static final Duration TICK = Duration.ofMillis(100);

    private static final int TICKS_WHILE_OTHERS_WAIT = 10;
    private static final int TICKS_TO_SEND = 100;

    private final RoutingContext context;
    private final HttpServerRequest request;
    private final ByteBudget ordinary;
    private final ByteBudget large;
    private final CompletableFuture<byte[]> arrival = new CompletableFuture<>();

    /** Zero if the sender did not say. */
    private final long declared;

    private ByteBudget budget;
    private byte[] bytes = new byte[0];
    private int length;
    private @Nullable Buffer waiting;
    private @Nullable SkimmedReview skimmed;
    private long ticksToWait;
    private int ticksSending;
    private long refusalsSeen;

    IncomingBody(RoutingContext context, ByteBudget ordinary, ByteBudget large, Duration patience) {
        this.context = context;
        this.request = context.request();
        this.ordinary = ordinary;
        this.large = large;
        this.budget = ordinary;
        this.ticksToWait = patience.dividedBy(TICK);
        // The HTTP decoder has refused a length that is not a number.
        String header = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        this.declared = header == null ? 0 : Long.parseLong(header);
    }

    /** The whole body, which holds its share of the budget until {@link #release}. It is empty if it was only {@link #skimmed}. Fails with {@link BadReviewException}. */
    CompletionStage<byte[]> read() {
        if (request.isEnded()) {
            return CompletableFuture.completedFuture(bytes);
        }
        long timer = context.vertx().setPeriodic(TICK.toMillis(), id -> tick());
        context.addEndHandler(ended -> refuse(400, "the connection was closed"));
        request.handler(this::append).endHandler(ended -> finish());
        refuseIfOversized(declared);
        request.resume();
        return arrival.whenComplete((body, failure) -> context.vertx().cancelTimer(timer));
    }

    /** The two ends of a body that there was no room to keep. */
    Optional<SkimmedReview> skimmed() {
        return Optional.ofNullable(skimmed);
    }

    void release() {
        budget.giveBack(bytes.length);
        bytes = new byte[0];
    }

    private void append(Buffer chunk) {
        int needed = length + chunk.length();
        refuseIfOversized(needed);
        if (arrival.isDone()) {
            // A refused body is still read and dropped: closing early can cost the sender the answer.
            return;
        }
        if (skimmed != null) {
            skimmed.add(chunk.getBytes(), chunk.length());
        } else if (needed <= bytes.length || grow(needed)) {
            chunk.getBytes(bytes, length);
        } else {
            waiting = chunk;
            request.pause();
            return;
        }
        length = needed;
    }

    private boolean grow(int needed) {
        boolean isOrdinary = Math.max(declared, needed) <= Intake.ORDINARY_BYTES;
        int most = declared >= needed ? (int) declared : isOrdinary ? Intake.ORDINARY_BYTES : ReviewParser.MOST_BYTES;
        int size = Math.min(most, Math.max(needed, 2 * bytes.length));
        ByteBudget payer = isOrdinary ? ordinary : large;
        int paid = payer == budget ? bytes.length : 0;
        if (!payer.take(size - paid, most - paid)) {
            return false;
        }
        budget.giveBack(bytes.length - paid);
        budget = payer;
        bytes = Arrays.copyOf(bytes, size);
        return true;
    }

    private void tick() {
        long refusals = budget.refusals();
        boolean othersWait = refusals != refusalsSeen;
        refusalsSeen = refusals;
        Buffer chunk = waiting;
        if (chunk != null) {
            if (--ticksToWait <= 0) {
                skim();
            }
            waiting = null;
            append(chunk);
            if (waiting == null) {
                request.resume();
            }
        } else if (++ticksSending > TICKS_TO_SEND) {
            refuse(408, "the body did not arrive in time");
        } else if (ticksSending > TICKS_WHILE_OTHERS_WAIT && othersWait) {
            skim();
        }
    }

    private void skim() {
        if (skimmed == null) {
            skimmed = new SkimmedReview();
            skimmed.add(bytes, length);
            release();
        }
    }

    private void finish() {
        if (arrival.isDone()) {
            return;
        }

        if (length < bytes.length) {
            budget.giveBack(bytes.length - length);
            bytes = Arrays.copyOf(bytes, length);
        }
        arrival.complete(bytes);
    }

    private void refuseIfOversized(long size) {
        if (size > ReviewParser.MOST_BYTES) {
            refuse(413, "the body is over the limit of " + (ReviewParser.MOST_BYTES >> 20) + " MiB");
        }
    }

    private void refuse(int status, String cause) {
        if (!arrival.isDone()) {
            arrival.completeExceptionally(new BadReviewException(status, cause));
        }
    }
}
