package dev.rejob.admission.controller;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.admission.wire.Caller;
import dev.rejob.admission.wire.DecisionLog;
import dev.rejob.admission.wire.SendAgainException;
import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.ClusterException;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Project;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.smallrye.common.net.Inet;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ControllerTest {
    private static final String GUESS = "1-" + "0".repeat(48);
    private static final byte[] REVIEW = Io.read(Project.ROOT.resolve("src/main/resources/warm-up-review.json"))
            .getBytes(UTF_8);

    private final List<Call> calls = new ArrayList<>();
    private final AtomicInteger probes = new AtomicInteger();

    /** It has no admission, so a review that it trusted would fail. */
    private CompletableFuture<byte[]> decide(Caller caller, Executor workers) {
        Cluster cluster = (call, deadline) -> {
            calls.add(call);
            throw new ClusterException("no reply");
        };
        Clock clock = Clock.systemUTC();
        var addresses = new ApiServerAddresses(
                () -> {
                    probes.incrementAndGet();
                    return Optional.of("192.0.2.1");
                },
                own -> Map.of(),
                CompletableFuture::runAsync,
                clock);
        var callers = new CallerCheck(
                Optional.of(new PathSecret(cluster, "zzz-rejob", Duration.ofDays(1), clock)),
                addresses,
                Stream.of("198.51.100.0/28", "2001:db8::/64")
                        .map(Inet::parseCidrAddress)
                        .toList());
        var log = new DecisionLog(new SimpleMeterRegistry(), false, false);
        return untilAnswered(new Controller(callers, null, log, false, workers, clock), caller);
    }

    private static CompletableFuture<byte[]> untilAnswered(Controller controller, Caller caller) {
        return controller
                .decide(REVIEW, caller, Instant.now().plusSeconds(30), new CompletableFuture<>())
                .toCompletableFuture()
                .exceptionallyComposeAsync(failure -> failure.getCause() instanceof SendAgainException
                        ? untilAnswered(controller, caller)
                        : CompletableFuture.failedFuture(failure));
    }

    @Test
    void anUnknownSecretIsLookedUpByAWorkerAndNotByTheThreadThatReadsReviews() {
        List<Runnable> work = new ArrayList<>();

        decide(new Caller("198.51.100.1", GUESS, false), work::add);

        assertThat(calls).isEmpty();
        work.get(0).run();
        assertThat(calls).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            192.0.2.1            | GUESS | true  | 1
            192.0.2.2            | GUESS | true  | 0
            192.0.2.1            | other | false | 0
            ''                   | GUESS | false | 0
            198.51.100.15        | GUESS | false | 1
            198.51.100.16        | GUESS | true  | 0
            2001:db8:0:0:0:0:0:1 | GUESS | false | 1
            2001:db8:0:1:0:0:0:1 | GUESS | true  | 0
            """)
    void onlyTheApiServersAddressGetsItsSecretLookedUp(String address, String secret, boolean probed, int reads) {
        byte[] answer = decide(new Caller(address, secret.replace("GUESS", GUESS), false), CompletableFuture::runAsync)
                .join();

        assertThat(new String(answer, UTF_8)).contains("could not verify");
        assertThat(probes.get() > 0).isEqualTo(probed);
        assertThat(calls).hasSize(reads);
    }
}
