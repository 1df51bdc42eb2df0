package dev.rejob.admission.controller;

import static dev.rejob.admission.controller.ApiServerAddresses.LIFETIME;
import static dev.rejob.admission.controller.ApiServerAddresses.PACE;
import static dev.rejob.admission.controller.ApiServerAddresses.SEARCH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.admission.controller.ApiServerAddresses.Result;
import dev.rejob.kube.Deadline;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ApiServerAddressesTest {
    private static final String SERVER = "192.0.2.1";
    private static final String OTHER = "192.0.2.2";

    private final Queue<Runnable> started = new ArrayDeque<>();
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private IntFunction<String> shown = probe -> SERVER;
    private int probes;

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

    private final ApiServerAddresses addresses =
            new ApiServerAddresses(() -> Optional.ofNullable(shown.apply(probes++)), started::add, clock);

    private CompletableFuture<Result> review(String address) {
        return addresses.await(address, 1000, new Deadline(clock, now.plusSeconds(30)));
    }

    private Result decided(String address) {
        CompletableFuture<Result> review = review(address);
        runProbes();
        return review.getNow(null);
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
    void anAddressIsRefusedOnlyAfterAWholeSearch() {
        assertThat(decided(OTHER)).isEqualTo(Result.UNKNOWN);

        assertThat(probes).isEqualTo(SEARCH);
        assertThat(addresses.known()).containsExactly(SERVER);
    }

    @Test
    void anAddressThatFewProbesShowIsFound() {
        shown = probe -> probe == SEARCH - 1 ? OTHER : SERVER;

        assertThat(decided(OTHER)).isEqualTo(Result.KNOWN);
    }

    @Test
    void theSearchGoesOnAfterARefusal() {
        decided(OTHER);
        shown = probe -> OTHER;

        pass(PACE);

        assertThat(addresses.knows(OTHER)).isTrue();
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
        assertThat(probes).isEqualTo(SEARCH + 20);

        shown = probe -> OTHER;
        pass(PACE);
        assertThat(decided(OTHER)).isEqualTo(Result.KNOWN);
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
                        .await(SERVER, 1000, new Deadline(clock, now.plusMillis(30)))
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
