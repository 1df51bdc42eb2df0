package dev.rejob.admission.controller;

import dev.rejob.kube.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/**
 * Lets a few reviews of one kind be decided at a time. Some more wait. The rest are each told a time to come back, spread
 * by the pace of the work, so that a client's ten retries outlast a long burst.
 *
 * <p>A burst costs only its own namespace: the namespace with the least running goes next, the one with the most waiting
 * is sent away first, and a few spare seats are kept for those that have next to nothing running.
 */
final class Lane {
    /** A review takes one more unit of the width for each of these, since its trees are many times its bytes. */
    private static final int UNIT_BYTES = 64 * 1024;

    private static final long FIRST_DELAY_SECONDS = 12;
    private static final long LONGEST_DELAY_SECONDS = 60;

    /** How many typical turns a review that writes must have time for, to start beside others. */
    private static final int SAFETY_FACTOR = 3;

    /** A namespace gets a spare seat while it has fewer units than this running. */
    private static final int SPARE_SHARE = 2;

    /**
     * @param width how many small reviews run at once
     * @param spare how many more may, from namespaces that have next to nothing running
     * @param places how many reviews may wait
     * @param bytes what those that run and wait may hold together; an empty lane takes any one review
     * @param writes whether running out of time midway could do harm
     */
    record Size(int width, int spare, int places, int bytes, boolean writes) {}

    sealed interface Entry {
        <T> T match(Function<Turn, T> turn, Function<SentAway, T> sentAway);
    }

    /** Must be ended. */
    record Turn(String namespace, int bytes, boolean spare, Instant start) implements Entry {
        @Override
        public <T> T match(Function<Turn, T> turn, Function<SentAway, T> sentAway) {
            return turn.apply(this);
        }
    }

    record SentAway(Duration retryAfter) implements Entry {
        @Override
        public <T> T match(Function<Turn, T> turn, Function<SentAway, T> sentAway) {
            return sentAway.apply(this);
        }
    }

    private record Waiter(String namespace, int bytes, Deadline deadline, CompletableFuture<Entry> entry) {}

    private final Size size;

    /** In the order in which they came. */
    private final List<Waiter> waiters = new ArrayList<>();

    private final List<Turn> turns = new ArrayList<>();
    private int held;
    private Duration typical = Duration.ofMillis(500);

    /** Whose turn last made the typical one longer. */
    private String slowNamespace = "";

    private Instant bookedUntil = Instant.MIN;
    private Instant burstBegan = Instant.EPOCH;
    private Instant lastSentAway = Instant.EPOCH;

    Lane(Size size) {
        this.size = size;
    }

    /** It completes under the lane's lock, so whatever follows a wait must run on another thread. */
    synchronized CompletableFuture<Entry> enter(String namespace, int bytes, Deadline deadline) {
        Waiter waiter = new Waiter(namespace, bytes, deadline, new CompletableFuture<>());
        held += bytes;
        waiters.add(waiter);
        while (held > size.bytes() && held > bytes && !waiter.entry().isDone()) {
            sendAway(lastOfLargestShare(Waiter::bytes));
        }
        advance();
        if (waiters.size() > size.places()) {
            sendAway(lastOfLargestShare(any -> 1));
        }
        if (!waiter.entry().isDone()) {
            long patience = deadline.remaining().toMillis() * (size.writes() ? 1 : 2) / 3;
            CompletableFuture.delayedExecutor(patience, TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(() -> giveUp(waiter));
        }
        return waiter.entry();
    }

    synchronized void end(Turn turn, Instant now) {
        turns.remove(turn);
        held -= turn.bytes();
        Duration took = Duration.between(turn.start(), now);
        if (took.compareTo(typical) > 0) {
            slowNamespace = turn.namespace();
        }
        typical = typical.plus(took.minus(typical).dividedBy(4));
        advance();
    }

    private synchronized void giveUp(Waiter waiter) {
        if (!waiter.entry().isDone()) {
            sendAway(waiter);
            advance();
        }
    }

    private void advance() {
        while (!waiters.isEmpty()) {
            Map<String, Integer> running = new HashMap<>();
            turns.forEach(turn -> running.merge(turn.namespace(), units(turn.bytes()), Integer::sum));
            List<Waiter> inOrder = new ArrayList<>(waiters);
            inOrder.sort(Comparator.comparingInt(waiter -> running.getOrDefault(waiter.namespace(), 0)));
            if (unitsRunning(turn -> !turn.spare()) + units(inOrder.get(0).bytes()) <= size.width()) {
                start(inOrder.get(0), false);
                continue;
            }
            Optional<Waiter> small = inOrder.stream()
                    .filter(waiter -> waiter.bytes() < UNIT_BYTES)
                    .filter(waiter -> running.getOrDefault(waiter.namespace(), 0) < SPARE_SHARE)
                    .findFirst();
            if (small.isEmpty() || unitsRunning(Turn::spare) >= size.spare()) {
                return;
            }
            start(small.get(), true);
        }
    }

    private void start(Waiter waiter, boolean spare) {
        if (size.writes() && !waiter.deadline().leaves(typical.multipliedBy(SAFETY_FACTOR)) && crowded(waiter)) {
            sendAway(waiter);
            return;
        }
        Turn turn = new Turn(
                waiter.namespace(), waiter.bytes(), spare, waiter.deadline().now());
        waiters.remove(waiter);
        turns.add(turn);
        waiter.entry().complete(turn);
    }

    /**
     * While work is slow, fewer run side by side: one from the namespace where it was slow, and a few from the others,
     * since the cause may be that namespace's alone.
     */
    private boolean crowded(Waiter waiter) {
        if (waiter.namespace().equals(slowNamespace)) {
            return unitsRunning(turn -> turn.namespace().equals(slowNamespace)) > 0;
        }
        return !turns.isEmpty() && unitsRunning(turn -> !turn.namespace().equals(slowNamespace)) >= size.spare();
    }

    private int unitsRunning(Predicate<Turn> counted) {
        return turns.stream()
                .filter(counted)
                .mapToInt(turn -> units(turn.bytes()))
                .sum();
    }

    /** The latest waiter of the namespace whose waiters weigh most. */
    private Waiter lastOfLargestShare(ToIntFunction<Waiter> weight) {
        Map<String, Integer> shares = new HashMap<>();
        Waiter last = waiters.get(0);
        int largest = 0;
        for (Waiter waiter : waiters) {
            int share = shares.merge(waiter.namespace(), weight.applyAsInt(waiter), Integer::sum);
            if (share >= largest) {
                largest = share;
                last = waiter;
            }
        }
        return last;
    }

    private void sendAway(Waiter waiter) {
        waiters.remove(waiter);
        held -= waiter.bytes();
        waiter.entry().complete(book(waiter.bytes(), waiter.deadline().now()));
    }

    private SentAway book(int bytes, Instant now) {
        // Half of what it is likely to need: work is slowest as a burst begins, and to be early costs only a retry.
        Duration share = typical.multipliedBy(units(bytes)).dividedBy(2L * size.width());
        Instant halfDrained = now.plus(share.multipliedBy(waiters.size()));
        Instant time = (bookedUntil.isAfter(halfDrained) ? bookedUntil : halfDrained).plus(share);
        long seconds = Math.max(0, Duration.between(now, time).toSeconds()) + 1;
        long longest = longestDelay(now);
        if (seconds > longest) {
            return new SentAway(Duration.ofSeconds(ThreadLocalRandom.current().nextLong(longest / 2, longest + 1)));
        }
        bookedUntil = time;
        return new SentAway(Duration.ofSeconds(seconds));
    }

    /** No longer than the burst has lasted, or the pace of its first seconds would leave the lane idle later. */
    private long longestDelay(Instant now) {
        if (now.isAfter(lastSentAway.plusSeconds(2 * LONGEST_DELAY_SECONDS))) {
            burstBegan = now;
        }
        lastSentAway = now;
        long lasted = Duration.between(burstBegan, now).toSeconds();
        return Math.max(FIRST_DELAY_SECONDS, Math.min(lasted, LONGEST_DELAY_SECONDS));
    }

    private int units(int bytes) {
        return Math.min(size.width(), 1 + bytes / UNIT_BYTES);
    }
}
