package dev.rejob.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rejob.core.job.Json;
import dev.rejob.sandbox.Wait;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EventsTest {
    private final List<String> written = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Integer> slowReply = new CompletableFuture<>();

    private Events events(ToIntFunction<String> codeForReason) {
        Cluster cluster = (call, deadline) -> {
            String reason = call.body().path("reason").asText();
            int code = codeForReason.applyAsInt(reason);
            if (code == 201) {
                written.add(reason);
            }
            return new Reply(call, code, Json.object());
        };
        return new Events(cluster, Clock.systemUTC());
    }

    private static void emit(Events events, String reason, int jobs) {
        IntStream.range(0, jobs)
                .forEach(i -> events.emit(Events.About.job("shop", "job-" + i, "u"), Events.Type.NORMAL, reason, ""));
    }

    private void awaitWritten(int count) {
        await().atMost(Wait.LIMIT).until(() -> written.size() == count);
    }

    @Test
    void theEventsOfAThousandSwapsOutlastASlowServer() {
        try (Events events = events(reason -> slowReply.join())) {
            emit(events, "Recreated", 1000);
            slowReply.complete(201);
            awaitWritten(1000);
        }
    }

    @Test
    void anEventThatABusyServerTurnsAwayIsSentAgain() {
        AtomicInteger attempts = new AtomicInteger();
        try (Events events = events(reason -> attempts.incrementAndGet() <= 2 ? 429 : 201)) {
            emit(events, "Recreated", 1);
        }
        assertThat(written).containsExactly("Recreated");
    }

    @Test
    void anEventThatFailsOtherwiseHoldsNoOtherUp() {
        AtomicInteger attempts = new AtomicInteger();
        try (Events events = events(reason -> attempts.incrementAndGet() == 1 ? 500 : 201)) {
            emit(events, "Rejected", 1);
            emit(events, "Recreated", 1);
        }
        assertThat(written).containsExactly("Recreated");
    }

    @Test
    void aMissingJobIsReportedPastABacklogAndAnOutage() {
        AtomicInteger attempts = new AtomicInteger();
        try (Events events = events(reason ->
                reason.equals("Recreated") ? slowReply.join() : attempts.getAndIncrement() == 0 ? 503 : 201)) {
            emit(events, "Recreated", 300);
            emit(events, "SwapUnfinished", 1);

            awaitWritten(1);
            assertThat(written).containsExactly("SwapUnfinished");
            slowReply.complete(201);
        }
    }
}
