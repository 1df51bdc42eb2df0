package dev.rejob.configwatch;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.WorkloadName;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each look blocks until the test answers it, so the order of events is the test's own. */
class TrackerTest {
    private static final WorkloadName MIGRATE = job("migrate");
    private static final WorkloadName SEED = job("seed");
    private static final ConfigSource SETTINGS = new ConfigSource(ConfigSource.Kind.CONFIGMAP, "shop", "settings");
    private static final ConfigSource LOGIN = new ConfigSource(ConfigSource.Kind.SECRET, "shop", "login");
    private static final NextLook ON_CHANGE = NextLook.ON_CHANGE;
    private static final NextLook NEVER = NextLook.NEVER;
    private static final NextLook TOMORROW = NextLook.after(Duration.ofDays(1));

    private final List<Look> looks = new CopyOnWriteArrayList<>();
    private final BlockingQueue<Look> begun = new LinkedBlockingQueue<>();
    private final Tracker tracker = new Tracker((target, memory) -> {
        Look look = new Look(target, memory);
        looks.add(look);
        begun.add(look);
        return look.awaitAnswer();
    });

    private static final class Look {
        final WorkloadName target;
        final WorkloadNotes memory;
        final CompletableFuture<NextLook> answer = new CompletableFuture<>();
        private final Thread thread = Thread.currentThread();
        private volatile boolean returned;

        Look(WorkloadName target, WorkloadNotes memory) {
            this.target = target;
            this.memory = memory;
        }

        NextLook awaitAnswer() {
            try {
                return answer.join();
            } finally {
                returned = true;
            }
        }

        Look follow(ConfigSource... sources) {
            memory.sources = Set.of(sources);
            return this;
        }

        /** The tracker has taken the answer in once the look's thread waits again. */
        void end(NextLook next) {
            answer.complete(next);
            Wait.until("the look to end", () -> returned && waits(thread));
        }
    }

    private static boolean waits(Thread thread) {
        return !Set.of(Thread.State.RUNNABLE, Thread.State.BLOCKED).contains(thread.getState());
    }

    private static WorkloadName job(String name) {
        return new WorkloadName(WorkloadName.Kind.JOB, "shop", name);
    }

    private Look next() {
        Look look = Io.call(() -> begun.poll(Wait.LIMIT.toSeconds(), SECONDS));
        assertThat(look).as("the next look").isNotNull();
        return look;
    }

    private Look track(WorkloadName target) {
        tracker.track(target, "1");
        return next();
    }

    /** A workload is forgotten only if no further look at it has been asked for. */
    private void assertNoneFollows(Look look) {
        int size = tracker.size();
        look.end(NEVER);
        assertThat(tracker.size()).isEqualTo(size - 1);
    }

    @AfterEach
    void close() {
        looks.forEach(look -> look.answer.complete(NEVER));
        tracker.close();
    }

    @Test
    void aNewVersionGetsALookWithTheSameNotes() {
        Look first = track(MIGRATE);
        first.end(ON_CHANGE);

        tracker.track(MIGRATE, "2");

        Look second = next();
        assertThat(second.target).isEqualTo(MIGRATE);
        assertThat(second.memory).isSameAs(first.memory);
    }

    @Test
    void theSameVersionGetsNoLook() {
        Look look = track(MIGRATE);

        tracker.track(MIGRATE, "1");

        assertNoneFollows(look);
    }

    @Test
    void whileSomethingIsLeftToDoEvenAChangeOfStatusGetsALook() {
        track(MIGRATE).end(TOMORROW);

        tracker.track(MIGRATE, "1");

        assertThat(next().target).isEqualTo(MIGRATE);
    }

    @Test
    void aSourceWakesOnlyThoseThatStillFollowIt() {
        track(MIGRATE).follow(SETTINGS, LOGIN).end(ON_CHANGE);
        Look seed = track(SEED).follow(SETTINGS).follow(LOGIN);

        tracker.changed(SETTINGS);

        Look woken = next();
        assertThat(woken.target).isEqualTo(MIGRATE);
        assertNoneFollows(seed);
    }

    @Test
    void changesDuringALookBringOneMoreAndNeverTwoAtOnce() {
        Look first = track(MIGRATE).follow(SETTINGS);

        tracker.changed(SETTINGS);
        tracker.track(MIGRATE, "2");
        tracker.changed(SETTINGS);
        first.end(ON_CHANGE);

        assertNoneFollows(next());
        assertThat(looks).hasSize(2);
    }

    @Test
    void workThatIsLeftIsNotLostToAChangeOfSource() {
        track(MIGRATE).follow(SETTINGS).end(TOMORROW);
        tracker.changed(SETTINGS);
        Look afterTimer = next();
        tracker.changed(SETTINGS);
        afterTimer.end(TOMORROW);

        assertThat(next().target).isEqualTo(MIGRATE);
    }

    @Test
    void aLookThatAsksForAnotherGetsItUnprompted() {
        track(MIGRATE).end(NextLook.after(Duration.ZERO));

        assertThat(next().target).isEqualTo(MIGRATE);
    }

    @Test
    void aWorkloadThatIsGoneIsForgottenWithItsNotes() {
        Look first = track(MIGRATE);
        first.end(NEVER);
        assertThat(tracker.size()).isZero();

        assertThat(track(MIGRATE).memory).isNotSameAs(first.memory);
    }

    @Test
    void oneThatComesBackDuringThatLookIsNot() {
        Look first = track(MIGRATE);

        tracker.track(MIGRATE, "2");
        first.end(NEVER);

        assertThat(next().memory).isSameAs(first.memory);
        assertThat(tracker.size()).isOne();
    }

    @Test
    void aDoubtGetsALookOnlyIfTheWorkloadIsKnown() {
        track(MIGRATE).end(ON_CHANGE);

        tracker.recheck(SEED);
        tracker.recheck(MIGRATE);

        assertThat(next().target).isEqualTo(MIGRATE);
        assertThat(tracker.size()).isOne();
    }

    @Test
    void aFeedThatStartsAfreshWakesItsOwnWorkloads() {
        track(MIGRATE).end(ON_CHANGE);
        Look seed = track(SEED);

        tracker.wakeAll((target, memory) -> target.equals(MIGRATE));

        assertThat(next().target).isEqualTo(MIGRATE);
        assertNoneFollows(seed);
    }

    @Test
    void aLookThatThrowsCountsAsFailingAndIsMadeUpFor() {
        Look first = track(MIGRATE).follow(SETTINGS);
        assertThat(tracker.failing()).isZero();

        tracker.changed(SETTINGS);
        first.answer.completeExceptionally(new IllegalStateException("thrown by the test"));

        assertThat(next().target).isEqualTo(MIGRATE);
        assertThat(tracker.failing()).isOne();
    }

    @Test
    void closingWaitsForTheLookUnderWayAndStartsNoOther() throws InterruptedException {
        Look look = track(MIGRATE);
        tracker.track(MIGRATE, "2");
        Thread closing = new Thread(tracker::close);

        closing.start();
        Wait.until("the close to wait", () -> waits(closing));
        assertThat(closing.isAlive()).isTrue();
        look.end(ON_CHANGE);
        closing.join();

        assertThat(looks).containsExactly(look);
    }
}
