package dev.rejob.admission.controller;

import dev.rejob.admission.wire.SendAgainException;
import dev.rejob.kube.Deadline;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * The addresses that the API server has lately called from. A review from any other address waits for a search: one
 * probe, and then several at once. Those may well miss it, since a tunnel such as Konnectivity makes each connection from
 * any of its agents. But they leave connections whose addresses are known, and the API server takes the connection that
 * was last used. So the review is sent back, and passes on one of those.
 */
public final class ApiServerAddresses {
    private static final Logger LOG = Logger.getLogger(ApiServerAddresses.class);

    /** Short, since the address of a tunnel's pod passes to another pod. One that is in use is renewed halfway. */
    static final Duration LIFETIME = Duration.ofSeconds(60);

    /** Enough for one of them to reach each of a few API servers, most of the time. */
    static final int PROBES_AT_ONCE = 4;

    /** Strangers can ask for searches. Beyond this many probes that show nothing new, one is sent each {@link #PACE}. */
    static final int SPARE_PROBES = 32;

    public static final Duration PACE = Duration.ofMillis(500);

    /** A probe that hangs holds up no search for longer. */
    private static final Duration LONGEST_ROUND = Duration.ofSeconds(2);

    private static final Duration LONGEST_WAIT = Duration.ofSeconds(8);
    private static final Duration UNASKED_PACE = Duration.ofSeconds(5);

    /** Strangers choose their addresses, so only this many of the latest are kept in mind. */
    private static final int MOST_STRANGERS = 64;

    /** Room for the first burst after a quiet time. Addresses that have been refused before get an eighth of it. */
    private static final int WAITING_REVIEWS = 512;

    private static final int WAITING_BYTES = 8 << 20;

    enum Result {
        KNOWN,
        UNKNOWN,
        /** It may yet be the API server, so its client is to try again. */
        BUSY
    }

    private record Waiter(String address, int bytes, int hash, Deadline deadline, CompletableFuture<Result> result) {}

    private final Supplier<Optional<String>> probe;
    private final UnaryOperator<Map<String, Instant>> otherReplicas;
    private final Executor executor;
    private final Clock clock;
    private final ResentReviews resent;

    /** When the probe that last showed each address began. */
    private final Map<String, Instant> learned = new ConcurrentHashMap<>();

    private final Set<String> refused = new LinkedHashSet<>();
    private final List<Waiter> waiters = new ArrayList<>();
    private boolean probing;
    private boolean missed;
    private Instant pacedUntil = Instant.EPOCH;
    private Instant lastRound = Instant.EPOCH;
    private volatile boolean failing;

    /** A probe gives the address that it showed. The other replicas are told this one's, and give theirs. Both block. */
    public ApiServerAddresses(
            Supplier<Optional<String>> probe,
            UnaryOperator<Map<String, Instant>> otherReplicas,
            Executor executor,
            Clock clock) {
        this.probe = probe;
        this.otherReplicas = otherReplicas;
        this.executor = executor;
        this.clock = clock;
        this.resent = new ResentReviews(clock);
    }

    /** Never waits for a probe. Use does not keep an address alive: only a probe does. */
    boolean knows(String address) {
        if (!shownWithin(LIFETIME, address)) {
            return false;
        }
        if (!shownWithin(LIFETIME.dividedBy(2), address)) {
            probeUnasked();
        }
        return true;
    }

    List<String> known() {
        return learned.keySet().stream()
                .filter(address -> shownWithin(LIFETIME, address))
                .sorted()
                .toList();
    }

    /** Whether the last probe showed no address. */
    boolean failing() {
        return failing;
    }

    Instant end(byte[] review, Instant stated) {
        return resent.end(review, stated);
    }

    /**
     * It fails with {@link SendAgainException} if the review is to come again. It completes under this object's lock, so
     * whatever follows a wait must run on another thread.
     */
    synchronized CompletableFuture<Result> await(String address, byte[] review, Deadline deadline) {
        if (knows(address)) {
            return CompletableFuture.completedFuture(Result.KNOWN);
        }
        boolean refusedBefore = refused.contains(address);
        if (!hasRoom(review.length, refusedBefore ? 8 : 1)) {
            return CompletableFuture.completedFuture(refusedBefore ? Result.UNKNOWN : Result.BUSY);
        }
        Waiter waiter =
                new Waiter(address, review.length, Arrays.hashCode(review), deadline, new CompletableFuture<>());
        waiters.add(waiter);
        // A decision in little time is still better than none.
        long patience = Math.min(LONGEST_WAIT.toMillis(), deadline.remaining().toMillis() * 2 / 3);
        CompletableFuture.delayedExecutor(patience, TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> sendAway(waiter));
        search();
        return waiter.result();
    }

    /** Starts the probes that had to wait for their turn. Call it as often as {@link #PACE}. */
    public synchronized void tick() {
        learned.values().removeIf(clock.instant().minus(LIFETIME)::isAfter);
        search();
        if (failing) {
            probeUnasked();
        }
    }

    private boolean shownWithin(Duration time, String address) {
        return clock.millis() - learned.getOrDefault(address, Instant.EPOCH).toEpochMilli() < time.toMillis();
    }

    private boolean hasRoom(int bytes, int fraction) {
        long held = waiters.stream().mapToLong(Waiter::bytes).sum();
        return waiters.isEmpty()
                || (waiters.size() < WAITING_REVIEWS / fraction && held + bytes <= WAITING_BYTES / fraction);
    }

    private synchronized void probeUnasked() {
        if (waiters.isEmpty() && clock.instant().isAfter(lastRound.plus(UNASKED_PACE))) {
            startRound(1);
        }
    }

    /** One probe is all that it takes where there is one address. */
    private void search() {
        missed &= !waiters.isEmpty();
        if (!waiters.isEmpty()) {
            startRound(missed ? PROBES_AT_ONCE : 1);
        }
    }

    private void startRound(int probes) {
        Instant now = clock.instant();
        Instant savedFrom = now.minus(PACE.multipliedBy(SPARE_PROBES));
        Instant paidUntil = (pacedUntil.isBefore(savedFrom) ? savedFrom : pacedUntil).plus(PACE.multipliedBy(probes));
        if (probing || paidUntil.isAfter(now)) {
            return;
        }
        probing = true;
        pacedUntil = paidUntil;
        lastRound = now;
        var unused = CompletableFuture.allOf(
                        Stream.generate(() -> CompletableFuture.runAsync(() -> probeOnce(now), executor))
                                .limit(probes)
                                .toArray(CompletableFuture[]::new))
                .orTimeout(LONGEST_ROUND.toMillis(), TimeUnit.MILLISECONDS)
                .whenCompleteAsync((done, late) -> endRound(probes), executor);
    }

    private void probeOnce(Instant began) {
        Optional<String> shown = probe.get();
        failing = shown.isEmpty();
        shown.ifPresent(address -> learn(address, began));
    }

    private synchronized void learn(String address, Instant shown) {
        if (!shownWithin(LIFETIME, address)) {
            // No stranger can cause that, so it pays for a search.
            pacedUntil = pacedUntil.minus(PACE.multipliedBy(1 + PROBES_AT_ONCE));
        }
        learned.merge(address, shown, (one, other) -> one.isAfter(other) ? one : other);
        refused.remove(address);
        waiters.removeIf(waiter ->
                shownWithin(LIFETIME, waiter.address()) && waiter.result().complete(Result.KNOWN));
    }

    private void endRound(int probes) {
        try {
            if (anyWaits()) {
                otherReplicas.apply(Map.copyOf(learned)).forEach(this::learn);
            }
        } finally {
            goOnAfter(probes);
        }
    }

    private synchronized boolean anyWaits() {
        return !waiters.isEmpty();
    }

    private synchronized void goOnAfter(int probes) {
        probing = false;
        missed = probes == 1;
        if (!missed) {
            List.copyOf(waiters).forEach(this::sendAway);
        }
        search();
    }

    private synchronized void sendAway(Waiter waiter) {
        if (!waiters.remove(waiter)) {
            return;
        }
        if (resent.allowAnother(waiter.hash(), waiter.deadline())) {
            waiter.result().completeExceptionally(new SendAgainException());
            return;
        }
        boolean first = refused.add(waiter.address());
        if (refused.size() > MOST_STRANGERS) {
            refused.remove(refused.iterator().next());
        }
        if (first) {
            LOG.warnf(
                    "A review came from %s, and no dry run showed the API server calling from there. If that is an API"
                            + " server or its tunnel, add it to the chart value callerCheck.trustedRanges.",
                    waiter.address());
        }
        // Behind a tunnel, a large burst can use up a review's tries before there is a connection for it.
        waiter.result().complete(first && known().size() > 1 ? Result.BUSY : Result.UNKNOWN);
    }
}
