package dev.rejob.admission.controller;

import dev.rejob.kube.Deadline;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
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
import org.jboss.logging.Logger;

/**
 * The addresses that the API server has lately called from. Each probe shows one of them, by chance if there are
 * several, so a review from any other address waits while some probes look for it. All reviews share the probes and one
 * limit on their rate.
 */
public final class ApiServerAddresses {
    private static final Logger LOG = Logger.getLogger(ApiServerAddresses.class);

    /** Short, since the address of a tunnel's pod passes to another pod. One that is in use is renewed halfway. */
    static final Duration LIFETIME = Duration.ofSeconds(60);

    /** How many probes look for an address. They miss one of three once in 400,000 times, and one of six once in 340. */
    static final int SEARCH = 32;

    /** How many of them a review waits for if its address has been refused before. The search goes on without it. */
    private static final int SHORT_SEARCH = 2;

    /** Beyond one whole search, probes start no more often than this. */
    public static final Duration PACE = Duration.ofMillis(500);

    private static final int PROBES_AT_ONCE = 4;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(8);
    private static final Duration RETRY_AFTER_FAILURE = Duration.ofSeconds(10);

    /** Strangers choose their addresses, so only this many of the latest are kept in mind. */
    private static final int MOST_STRANGERS = 64;

    /** Room for the first burst after a quiet time. Addresses that have been refused before get an eighth of it. */
    private static final int WAITING_REVIEWS = 512;

    private static final int WAITING_BYTES = 8 << 20;

    enum Result {
        KNOWN,
        UNKNOWN,
        /** Too many reviews are waiting. */
        BUSY
    }

    /** A review that waits until the probes numbered from {@code first} to before {@code end} have ended. */
    private record Waiter(String address, int bytes, long first, long end, CompletableFuture<Result> result) {}

    private final Supplier<Optional<String>> probe;
    private final Executor executor;
    private final Clock clock;

    /** When the probe that last showed each address began. */
    private final Map<String, Instant> learned = new ConcurrentHashMap<>();

    /** The number of the probe before which the search for each address ends. */
    private final Map<String, Long> sought = new LinkedHashMap<>();

    private final Set<String> refused = new LinkedHashSet<>();
    private final List<Waiter> waiters = new ArrayList<>();
    private final Set<Long> running = new LinkedHashSet<>();
    private long nextProbe;
    private Instant pacedUntil = Instant.EPOCH;
    private Instant lastProbe = Instant.EPOCH;
    private Instant lastWarning = Instant.EPOCH;
    private volatile boolean failing;

    /** A probe blocks, and gives the address that it showed. */
    public ApiServerAddresses(Supplier<Optional<String>> probe, Executor executor, Clock clock) {
        this.probe = probe;
        this.executor = executor;
        this.clock = clock;
    }

    /** Never waits for a probe. Use does not keep an address alive: only a probe does. */
    boolean knows(String address) {
        Instant seen = learned.get(address);
        if (seen == null) {
            return false;
        }
        long age = clock.millis() - seen.toEpochMilli();
        if (age >= LIFETIME.toMillis()) {
            return false;
        }
        if (age >= LIFETIME.toMillis() / 2) {
            seek(address);
        }
        return true;
    }

    List<String> known() {
        Instant oldest = clock.instant().minus(LIFETIME);
        return learned.entrySet().stream()
                .filter(entry -> entry.getValue().isAfter(oldest))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    /** Whether the last probe showed no address. */
    boolean failing() {
        return failing;
    }

    /** It completes under this object's lock, so whatever follows a wait must run on another thread. */
    synchronized CompletableFuture<Result> await(String address, int bytes, Deadline deadline) {
        if (knows(address)) {
            return CompletableFuture.completedFuture(Result.KNOWN);
        }
        boolean refusedBefore = refused.contains(address);
        long first = nextProbe;
        seek(address);
        if (!hasRoom(bytes, refusedBefore ? 8 : 1)) {
            return CompletableFuture.completedFuture(refusedBefore ? Result.UNKNOWN : Result.BUSY);
        }
        Waiter waiter = new Waiter(
                address, bytes, first, first + (refusedBefore ? SHORT_SEARCH : SEARCH), new CompletableFuture<>());
        waiters.add(waiter);
        // A decision in little time is still better than none.
        long patience = Math.min(LONGEST_WAIT.toMillis(), deadline.remaining().toMillis() * 2 / 3);
        CompletableFuture.delayedExecutor(patience, TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> refuse(waiter));
        return waiter.result();
    }

    /** Starts the probes that had to wait for their turn. Call it as often as {@link #PACE}. */
    public synchronized void tick() {
        Instant now = clock.instant();
        learned.values().removeIf(now.minus(LIFETIME)::isAfter);
        launch(PROBES_AT_ONCE);
        if (failing && running.isEmpty() && now.isAfter(lastProbe.plus(RETRY_AFTER_FAILURE))) {
            start();
        }
    }

    private boolean hasRoom(int bytes, int fraction) {
        long held = waiters.stream().mapToLong(Waiter::bytes).sum();
        return waiters.isEmpty()
                || (waiters.size() < WAITING_REVIEWS / fraction && held + bytes <= WAITING_BYTES / fraction);
    }

    /** Starts with one probe, which is all that it takes where there is one address. */
    private synchronized void seek(String address) {
        sought.put(address, nextProbe + SEARCH);
        dropOldest(sought.keySet());
        launch(1);
    }

    private void launch(int atOnce) {
        sought.values().removeIf(end -> end <= nextProbe);
        long wanted = sought.values().stream().mapToLong(end -> end).max().orElse(0);
        Instant now = clock.instant();
        while (running.size() < atOnce && nextProbe < wanted && !pacedUntil.isAfter(now.minus(PACE))) {
            // A quiet time saves up the turns for one search.
            Instant savedFrom = now.minus(PACE.multipliedBy(SEARCH));
            pacedUntil = (pacedUntil.isBefore(savedFrom) ? savedFrom : pacedUntil).plus(PACE);
            start();
        }
    }

    private void start() {
        long number = nextProbe++;
        Instant began = clock.instant();
        lastProbe = began;
        running.add(number);
        executor.execute(() -> {
            Optional<String> address = Optional.empty();
            try {
                address = probe.get();
            } finally {
                ended(number, began, address);
            }
        });
    }

    private synchronized void ended(long number, Instant began, Optional<String> shown) {
        running.remove(number);
        failing = shown.isEmpty();
        shown.ifPresent(address -> {
            learned.merge(address, began, (one, other) -> one.isAfter(other) ? one : other);
            sought.remove(address);
            refused.remove(address);
        });
        for (Waiter waiter : List.copyOf(waiters)) {
            if (shown.equals(Optional.of(waiter.address())) && knows(waiter.address())) {
                waiters.remove(waiter);
                waiter.result().complete(Result.KNOWN);
            } else if (nextProbe >= waiter.end()
                    && running.stream().noneMatch(other -> other >= waiter.first() && other < waiter.end())) {
                refuse(waiter);
            }
        }
        launch(PROBES_AT_ONCE);
    }

    private synchronized void refuse(Waiter waiter) {
        if (!waiters.remove(waiter)) {
            return;
        }
        boolean first = refused.add(waiter.address());
        dropOldest(refused);
        if (first && clock.instant().isAfter(lastWarning.plus(PACE))) {
            lastWarning = clock.instant();
            LOG.warnf(
                    "A review came from %s, and no dry run showed the API server calling from there. If that is an API"
                            + " server or its tunnel, add it to the chart value callerCheck.trustedRanges.",
                    waiter.address());
        }
        // The refusal frees the review's connection, and the API server takes that one first for its next call.
        sought.merge(waiter.address(), nextProbe + PROBES_AT_ONCE, Math::max);
        dropOldest(sought.keySet());
        waiter.result().complete(Result.UNKNOWN);
    }

    private static void dropOldest(Set<String> addresses) {
        if (addresses.size() > MOST_STRANGERS) {
            addresses.remove(addresses.iterator().next());
        }
    }
}
