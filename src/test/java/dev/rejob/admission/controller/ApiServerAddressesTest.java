package dev.rejob.admission.controller;

import static dev.rejob.admission.controller.ApiServerAddresses.LIFETIME;
import static dev.rejob.admission.controller.ApiServerAddresses.PACE;
import static dev.rejob.admission.controller.ApiServerAddresses.PROBES_AT_ONCE;
import static dev.rejob.admission.controller.ApiServerAddresses.SPARE_PROBES;
import static dev.rejob.admission.controller.ResentReviews.MOST_RESENDS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.admission.controller.ApiServerAddresses.Result;
import dev.rejob.admission.wire.SendAgainException;
import dev.rejob.kube.Deadline;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ApiServerAddressesTest {
    private static final String SERVER = "192.0.2.1";
    private static final String OTHER = "192.0.2.2";
    private static final int SEARCH = 1 + PROBES_AT_ONCE;
    private static final byte[] REVIEW = "a review".getBytes(UTF_8);

    private final Queue<Runnable> started = new ConcurrentLinkedQueue<>();
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private IntFunction<String> shown = probe -> SERVER;
    private int probes;
    private final Map<String, Instant> shared = new HashMap<>();

    private final Clock clock = new Clock() {
        @Override
        public Instant instant() {
            return now;
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            throw new UnsupportedOperationException();
        }
    };

    private final ApiServerAddresses addresses = replica();

    private ApiServerAddresses replica() {
        return new ApiServerAddresses(
                () -> Optional.ofNullable(shown.apply(probes++)),
                own -> {
                    shared.putAll(own);
                    return Map.copyOf(shared);
                },
                started::add,
                clock);
    }

    private CompletableFuture<Result> review(String address) {
        return addresses.await(address, REVIEW, new Deadline(clock, addresses.end(REVIEW, now.plusSeconds(30))));
    }

    /** Empty if it is to be sent again. */
    private Optional<Result> tried(String address) {
        CompletableFuture<Result> review = review(address);
        runProbes();
        assertThat(review).isDone();
        return review.handle((result, failure) -> {
                    assertThat(failure == null || failure instanceof SendAgainException)
                            .isTrue();
                    return Optional.ofNullable(result);
                })
                .join();
    }

    /** After all its tries. */
    private Result decided(String address) {
        return tried(address).orElseGet(() -> decided(address));
    }

    private void runProbes() {
        while (!started.isEmpty()) {
            started.remove().run();
        }
    }

    private void pass(Duration time) {
        for (Instant end = now.plus(time); now.isBefore(end); ) {
            now = now.plus(PACE);
            addresses.tick();
            runProbes();
        }
    }

    @Test
    void oneProbeServesAllWhoWaitAndNoneIsSentWithoutAReview() {
        var reviews = IntStream.range(0, 200).mapToObj(i -> review(SERVER)).toList();
        runProbes();

        assertThat(reviews).allMatch(review -> review.getNow(null) == Result.KNOWN);
        assertThat(decided(SERVER)).isEqualTo(Result.KNOWN);
        pass(Duration.ofMinutes(10));
        assertThat(probes).isEqualTo(1);
    }

    @Test
    void anAddressIsRefusedOnlyAfterASearchForEachTry() {
        assertThat(decided(OTHER)).isEqualTo(Result.UNKNOWN);

        assertThat(probes).isEqualTo((1 + MOST_RESENDS) * SEARCH);
        assertThat(addresses.known()).containsExactly(SERVER);
    }

    @Test
    void anAddressThatOnlyTheLastProbeShowsIsFound() {
        shown = probe -> probe == SEARCH - 1 ? OTHER : SERVER;

        assertThat(tried(OTHER)).contains(Result.KNOWN);
    }

    @Test
    void aReviewThatIsSentAgainPassesAtEitherReplicaOnAConnectionThatAProbeHasLeft() {
        shown = probe -> "198.51.100." + probe;
        assertThat(tried(OTHER)).isEmpty();
        String left = "198.51.100." + (SEARCH - 1);

        var atTheOther = replica().await(left, REVIEW, new Deadline(clock, now.plusSeconds(30)));
        runProbes();

        assertThat(atTheOther).isCompletedWithValue(Result.KNOWN);
        assertThat(addresses.knows(left)).isTrue();
        assertThat(addresses.knows(OTHER)).isFalse();
    }

    @Test
    void aReviewThatIsSentAgainGetsNoNewTime() {
        Instant end = now.plusSeconds(30);
        tried(OTHER);
        now = now.plusSeconds(28);

        assertThat(addresses.end(REVIEW, now.plusSeconds(30))).isEqualTo(end);
        assertThat(addresses.end(new byte[1], now.plusSeconds(30))).isEqualTo(now.plusSeconds(30));
        assertThat(tried(OTHER)).contains(Result.UNKNOWN);
    }

    @Test
    void behindATunnelTheClientGetsOneMoreTry() {
        shown = probe -> "198.51.100." + probe;

        assertThat(decided(OTHER)).isEqualTo(Result.BUSY);
        assertThat(decided(OTHER)).isEqualTo(Result.UNKNOWN);
    }

    @Test
    void probesThatShowNewAddressesAreNotHeldBack() {
        shown = probe -> "198.51.100." + probe / SEARCH;

        for (int deploy = 0; deploy < 100; deploy++) {
            tried(OTHER);
        }

        assertThat(probes).isEqualTo(100 * SEARCH);
    }

    @Test
    void anAddressThatWasRefusedIsLookedForAgain() {
        decided(OTHER);
        pass(Duration.ofMinutes(1));
        shown = probe -> OTHER;

        assertThat(decided(OTHER)).isEqualTo(Result.KNOWN);
    }

    @Test
    void whoeverInheritsAnAddressCannotKeepItAlive() {
        decided(SERVER);
        shown = probe -> OTHER;

        for (int second = 0; second < LIFETIME.toSeconds(); second++) {
            assertThat(addresses.knows(SERVER)).isTrue();
            pass(Duration.ofSeconds(1));
        }

        assertThat(addresses.knows(SERVER)).isFalse();
        assertThat(addresses.known()).containsExactly(OTHER);
    }

    @Test
    void anAddressInUseIsRenewedWithoutAWait() {
        decided(SERVER);

        for (int second = 0; second < 600; second++) {
            assertThat(addresses.knows(SERVER)).isTrue();
            pass(Duration.ofSeconds(1));
        }

        assertThat(probes).isBetween(20, 80);
    }

    @Test
    void aPauseDuringAProbeDoesNotMakeItsAddressFresh() {
        review(SERVER);
        now = now.plus(LIFETIME);

        started.remove().run();

        assertThat(addresses.knows(SERVER)).isFalse();
    }

    @Test
    void aFloodFromManyAddressesCausesTwoProbesASecondAndHidesNoNewAddress() {
        for (int second = 0; second < 10; second++) {
            for (int i = 0; i < 200; i++) {
                review("2001:db8::" + second + ":" + i);
                runProbes();
            }
            pass(Duration.ofSeconds(1));
        }
        assertThat(probes).isBetween(SPARE_PROBES, SPARE_PROBES + SEARCH + 20);

        shown = probe -> OTHER;
        CompletableFuture<Result> review = review(OTHER);
        pass(PACE.multipliedBy(PROBES_AT_ONCE));
        assertThat(addresses.knows(OTHER)).isTrue();
        assertThat(review.getNow(null)).isIn(Result.KNOWN, Result.BUSY);
    }

    @Test
    void strangersCannotTakeTheRoomOfANewAddress() {
        decided(OTHER);

        List<CompletableFuture<Result>> flood =
                IntStream.range(0, 1000).mapToObj(i -> review(OTHER)).toList();

        assertThat(flood.subList(64, 1000)).allMatch(review -> review.getNow(null) == Result.UNKNOWN);
        assertThat(review("192.0.2.3").getNow(Result.KNOWN)).isNotEqualTo(Result.BUSY);
    }

    @Test
    void aBurstBeyondTheRoomIsToldToComeBack() {
        IntStream.range(0, 512).forEach(i -> review(SERVER));

        assertThat(review(SERVER)).isCompletedWithValue(Result.BUSY);
    }

    @Test
    void aWaitForProbesThatHangEndsBeforeTheReviewsTime() {
        assertThat(addresses
                        .await(SERVER, REVIEW, new Deadline(clock, now.plusMillis(30)))
                        .join())
                .isEqualTo(Result.UNKNOWN);
    }

    @Test
    void probesThatFailTrustNobodyAndAreRepeatedUntilOneWorks() {
        shown = probe -> null;
        assertThat(decided(SERVER)).isEqualTo(Result.UNKNOWN);
        pass(Duration.ofMinutes(1));
        assertThat(addresses.failing()).isTrue();

        shown = probe -> SERVER;
        pass(Duration.ofSeconds(11));

        assertThat(addresses.failing()).isFalse();
    }
}
