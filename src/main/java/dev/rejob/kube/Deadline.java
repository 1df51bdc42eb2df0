package dev.rejob.kube;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The moment at which a client stops waiting. It is wall-clock time, so that it still holds when it is handed to
 * another process, or when this one is paused and resumes.
 */
public final class Deadline {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(25);
    private static final Duration LONGEST_POLL_INTERVAL = Duration.ofMillis(400);

    private final Clock clock;
    private final Instant end;
    private volatile boolean cancelled;

    public Deadline(Clock clock, Instant end) {
        this.clock = clock;
        this.end = end;
    }

    public static Deadline after(Duration duration) {
        Clock clock = Clock.systemUTC();
        return new Deadline(clock, clock.instant().plus(duration));
    }

    public Instant now() {
        return clock.instant();
    }

    public Instant end() {
        return end;
    }

    public Deadline movedTo(Instant time) {
        return new Deadline(clock, time);
    }

    /** The earlier of this deadline and that time from now. */
    public Deadline within(Duration time) {
        return movedTo(now().plus(leaves(time) ? time : remaining()));
    }

    /** The client has hung up. */
    public void cancel() {
        cancelled = true;
    }

    public Duration remaining() {
        Duration left = Duration.between(now(), end);
        return cancelled || left.isNegative() ? Duration.ZERO : left;
    }

    public boolean passed() {
        return remaining().isZero();
    }

    public boolean leaves(Duration needed) {
        return remaining().compareTo(needed) >= 0;
    }

    /**
     * Reads until the value is the one wanted, patience runs out, or only the reserve is left of the time.
     *
     * @return the last value read
     */
    public <T> T poll(Supplier<T> read, Predicate<T> wanted, Duration patience, Duration reserve) {
        Instant giveUp = now().plus(patience);
        Duration interval = POLL_INTERVAL;
        T value = read.get();
        while (!wanted.test(value) && now().isBefore(giveUp) && leaves(reserve.plus(interval))) {
            if (!pause(interval)) {
                break;
            }
            if (interval.compareTo(LONGEST_POLL_INTERVAL) < 0) {
                interval = interval.multipliedBy(2);
            }
            value = read.get();
        }
        return value;
    }

    /** Returns false if the thread was interrupted. */
    public static boolean pause(Duration time) {
        try {
            Thread.sleep(time.toMillis());
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
