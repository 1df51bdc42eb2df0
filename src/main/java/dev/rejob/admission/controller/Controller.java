package dev.rejob.admission.controller;

import static dev.rejob.admission.wire.ReviewParser.parse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.rejob.admission.wire.AddressWarnings;
import dev.rejob.admission.wire.Caller;
import dev.rejob.admission.wire.Decider;
import dev.rejob.admission.wire.DecisionLog;
import dev.rejob.admission.wire.Review;
import dev.rejob.admission.wire.ReviewWriter;
import dev.rejob.core.decision.Answer;
import dev.rejob.core.decision.DoctorProbe;
import dev.rejob.core.decision.Fallback;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.ReviewCost;
import dev.rejob.core.decision.RunRule;
import dev.rejob.core.decision.Update;
import dev.rejob.core.policy.Mode;
import dev.rejob.core.policy.Settings;
import dev.rejob.kube.Deadline;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;

/** Takes reviews from the webhook, trusts each only as far as its caller is verified, and has it decided in its turn. */
public final class Controller implements Decider {
    /** Up to here, a review is first tried on the thread that read it, where it waits for no lane and no worker. */
    private static final int INLINE_BYTES = 64 * 1024;

    private final CallerCheck callers;
    private final Admission admission;
    private final DecisionLog log;
    private final boolean audit;
    private final Executor workers;
    private final Clock clock;
    private final Lanes lanes = new Lanes();

    /** Bounds the trees of reviews that no lane counts. */
    private final Semaphore parsing = new Semaphore(2, true);

    /** There must be more workers than the lanes run at once. */
    public Controller(
            CallerCheck callers, Admission admission, DecisionLog log, boolean audit, Executor workers, Clock clock) {
        this.callers = callers;
        this.admission = admission;
        this.log = log;
        this.audit = audit;
        this.workers = workers;
        this.clock = clock;
    }

    @Override
    public CompletionStage<byte[]> decide(byte[] review, Caller caller, Instant end, CompletionStage<?> hangUp) {
        Deadline deadline = new Deadline(clock, callers.end(review, end));
        Optional<byte[]> quick =
                review.length <= INLINE_BYTES && callers.knows(caller) ? answerAtOnce(review) : Optional.empty();
        if (quick.isPresent()) {
            return completedFuture(quick.get());
        }
        hangUp.thenRun(deadline::cancel);
        return callers.checkAddress(caller, review, deadline)
                .thenComposeAsync(
                        address -> address == ApiServerAddresses.Result.KNOWN && callers.checkCredential(caller)
                                ? respond(review, deadline)
                                : completedFuture(answerUnverified(review, caller, address)),
                        workers);
    }

    private Optional<byte[]> answerAtOnce(byte[] body) {
        Review review = parse(body);
        return review.update()
                .flatMap(update -> admission.answerAtOnce(update, clock.instant()))
                .map(answer -> ReviewWriter.write(review, answer));
    }

    /** Makes no call to the API server. */
    private byte[] answerUnverified(byte[] body, Caller caller, ApiServerAddresses.Result address) {
        return parsing(() -> answer(parse(body), request -> {
            if (address == ApiServerAddresses.Result.BUSY) {
                return log.shed(request, Duration.ofSeconds(1));
            }
            Answer answer = log.fallBack(request, Fallback.UNVERIFIED);
            return address == ApiServerAddresses.Result.UNKNOWN && callers.dependsOnAddress(caller)
                    ? answer.withWarning(AddressWarnings.unknown(caller.address()))
                    : answer;
        }));
    }

    private CompletionStage<byte[]> respond(byte[] body, Deadline deadline) {
        Routed routed = parsing(() -> route(body));
        if (routed.lane().isEmpty()) {
            return completedFuture(answer(routed.review(), request -> admit(request, deadline)));
        }
        Lane lane = routed.lane().get();
        String namespace = routed.review().request().orElseThrow().job().namespace();
        CompletableFuture<Lane.Entry> entry = lane.enter(namespace, body.length, deadline);
        if (entry.isDone()) {
            return completedFuture(proceed(lane, entry.join(), routed::review, deadline));
        }
        // It waits as bytes, which are a tenth of its tree.
        return entry.thenApplyAsync(late -> proceed(lane, late, () -> parse(body), deadline), workers);
    }

    private record Routed(Review review, Optional<Lane> lane) {}

    private Routed route(byte[] body) {
        Review review = parse(body);
        return new Routed(review, review.request().flatMap(request -> laneOf(request, body.length)));
    }

    private Optional<Lane> laneOf(JobRequest request, int bytes) {
        if (request instanceof Update update) {
            return lanes.of(effort(update), bytes);
        }
        // A work queue under a blanket setting is created untouched, so it must not be sent away like a burst of runs.
        if (request instanceof JobRequest.Delete
                || !admission
                        .likelySettings(request)
                        .map(settings -> RunRule.remembers(request.job(), settings))
                        .orElse(true)) {
            return lanes.of(ReviewCost.QUICK, bytes);
        }
        return request.dryRun() ? lanes.of(ReviewCost.PREVIEW, bytes) : Optional.of(lanes.ofCreate(bytes));
    }

    private ReviewCost effort(Update update) {
        return ReviewCost.of(
                audit ? update.asDryRun() : update,
                clock.instant(),
                () -> admission.likelySettings(update).map(Settings::mode).orElse(Mode.RECREATE));
    }

    private byte[] proceed(Lane lane, Lane.Entry entry, Supplier<Review> review, Deadline deadline) {
        return entry.match(
                turn -> {
                    try {
                        return answer(review.get(), request -> admit(request, deadline));
                    } finally {
                        lane.end(turn, clock.instant());
                    }
                },
                away -> parsing(() -> answer(review.get(), request -> log.shed(request, away.retryAfter()))));
    }

    private Answer admit(JobRequest request, Deadline deadline) {
        Answer answer = admission.review(request, deadline);
        return DoctorProbe.is(request) ? answer.withWarnings(AddressWarnings.known(callers.knownAddresses())) : answer;
    }

    private <T> T parsing(Supplier<T> step) {
        parsing.acquireUninterruptibly();
        try {
            return step.get();
        } finally {
            parsing.release();
        }
    }

    private static byte[] answer(Review review, Function<JobRequest, Answer> decision) {
        return ReviewWriter.write(review, review.request().map(decision).orElse(Answer.Allowed.untouched()));
    }
}
