package dev.rejob.admission.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.kube.Deadline;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaneTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final int SMALL = 1000;

    private Lane lane = new Lane(new Lane.Size(2, 2, 2, 1_000_000, true));

    private CompletableFuture<Lane.Entry> enter(int bytes, Duration left) {
        return lane.enter("busy", bytes, new Deadline(Clock.fixed(NOW, ZoneOffset.UTC), NOW.plus(left)));
    }

    private CompletableFuture<Lane.Entry> enter(int bytes) {
        return enter(bytes, Duration.ofHours(1));
    }

    private CompletableFuture<Lane.Entry> enterFrom(String namespace, int bytes) {
        return lane.enter(namespace, bytes, new Deadline(Clock.fixed(NOW, ZoneOffset.UTC), NOW.plusSeconds(100)));
    }

    private List<CompletableFuture<Lane.Entry>> enterFrom(String... namespaces) {
        return Stream.of(namespaces).map(name -> enterFrom(name, SMALL)).toList();
    }

    private void end(CompletableFuture<Lane.Entry> entry, int seconds) {
        lane.end((Lane.Turn) entry.join(), NOW.plusSeconds(seconds));
    }

    private static String state(CompletableFuture<Lane.Entry> entry) {
        return !entry.isDone() ? "waits" : entry.join() instanceof Lane.Turn ? "runs" : "away";
    }

    @Test
    void someRunSomeWaitInOrderAndTheRestAreSentAway() {
        var entries = Stream.generate(() -> enter(SMALL)).limit(5).toList();
        assertThat(entries).map(LaneTest::state).containsExactly("runs", "runs", "waits", "waits", "away");

        end(entries.get(0), 1);

        assertThat(entries.subList(2, 4)).map(LaneTest::state).containsExactly("runs", "waits");
    }

    @Test
    void aLargeReviewRunsAloneAndOnlyAnEmptyLaneTakesOneOverItsBytes() {
        var entries = List.of(enter(600_000), enter(SMALL), enter(600_000));
        assertThat(entries).map(LaneTest::state).containsExactly("runs", "waits", "away");

        end(entries.get(0), 1);
        end(entries.get(1), 1);

        assertThat(state(enter(5_000_000))).isEqualTo("runs");
    }

    @Test
    void aWaitEndsBeforeTheClientsTimeAndFreesItsPlace() {
        enter(600_000);

        assertThat(enter(300_000, Duration.ofMillis(30)).join()).isInstanceOf(Lane.SentAway.class);
        assertThat(state(enter(300_000))).isEqualTo("waits");
    }

    @ParameterizedTest
    @CsvSource({"true, 1, runs", "true, 60, away", "false, 60, runs"})
    void whenWorkIsSlowAWriteStartsOnlyAlone(boolean writes, int lastTook, String second) {
        lane = new Lane(new Lane.Size(2, 2, 2, 1_000_000, writes));
        end(enter(SMALL), lastTook);

        assertThat(state(enter(SMALL, Duration.ofSeconds(28)))).isEqualTo("runs");
        assertThat(state(enter(SMALL, Duration.ofSeconds(28)))).isEqualTo(second);
    }

    @Test
    void aBurstLeavesSpareSeatsToOtherNamespaces() {
        assertThat(enterFrom("busy", "busy", "busy", "busy", "busy", "shop", "shop"))
                .map(LaneTest::state)
                .containsExactly("runs", "runs", "waits", "waits", "away", "runs", "runs");
    }

    @Test
    void aBurstGivesUpAPlaceAndItsNextTurnToAnotherNamespace() {
        lane = new Lane(new Lane.Size(2, 0, 3, 1_000_000, true));
        var entries = enterFrom("busy", "busy", "busy", "busy", "busy", "shop");
        assertThat(entries).map(LaneTest::state).containsExactly("runs", "runs", "waits", "waits", "away", "waits");

        end(entries.get(0), 1);

        assertThat(entries.subList(2, 6)).map(LaneTest::state).containsExactly("waits", "waits", "away", "runs");
    }

    @Test
    void aBurstOfLargeReviewsGivesUpItsBytes() {
        var entries = List.of(
                enterFrom("busy", 500_000),
                enterFrom("busy", 250_000),
                enterFrom("busy", 250_000),
                enterFrom("shop", SMALL));

        assertThat(entries).map(LaneTest::state).containsExactly("runs", "waits", "away", "runs");
    }

    @Test
    void slowWorkInOneNamespaceLeavesAFewSeatsToTheOthers() {
        lane = new Lane(new Lane.Size(8, 2, 8, 1_000_000, true));
        end(enter(SMALL), 600);

        assertThat(enterFrom("busy", "busy", "shop", "shop", "third"))
                .map(LaneTest::state)
                .containsExactly("runs", "away", "runs", "runs", "away");
    }

    @Test
    void thoseSentAwayComeBackSpreadOut() {
        Stream.generate(() -> enter(SMALL)).limit(4).forEach(entry -> {});

        List<Long> delays = Stream.generate(() -> (Lane.SentAway) enter(SMALL).join())
                .map(away -> away.retryAfter().toSeconds())
                .limit(1000)
                .toList();

        assertThat(delays.subList(0, 10)).containsExactly(1L, 1L, 1L, 1L, 1L, 2L, 2L, 2L, 2L, 2L);
        assertThat(delays.subList(100, 1000)).allMatch(delay -> delay >= 6 && delay <= 12);
    }

    @Test
    void theDelayGrowsWithTheBurstSoThatTenRetriesLastMinutes() {
        Stream.generate(() -> enter(SMALL)).limit(4).forEach(entry -> {});

        Instant now = NOW;
        for (int retry = 0; retry < 10; retry++) {
            Deadline deadline = new Deadline(Clock.fixed(now, ZoneOffset.UTC), now.plusSeconds(30));
            List<Duration> delays = Stream.generate(() ->
                            (Lane.SentAway) lane.enter("busy", SMALL, deadline).join())
                    .map(Lane.SentAway::retryAfter)
                    .limit(1000)
                    .toList();
            assertThat(delays).allMatch(delay -> delay.toSeconds() <= 60);
            now = now.plus(delays.get(999));
        }

        assertThat(now).isAfter(NOW.plusSeconds(120));
    }
}
