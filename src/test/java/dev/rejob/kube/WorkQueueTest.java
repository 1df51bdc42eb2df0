package dev.rejob.kube;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.sandbox.Wait;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WorkQueueTest {
    private static final Duration TOMORROW = Duration.ofDays(1);

    private final WorkQueue<String> queue = new WorkQueue<>("test", 2);
    private final List<String> ran = new CopyOnWriteArrayList<>();

    @AfterEach
    void close() {
        queue.close(Duration.ZERO);
    }

    @Test
    void theNewestTaskOfAKeyRunsAtTheEarliestTime() {
        queue.add("job", TOMORROW, () -> ran.add("old"));
        queue.addIfAbsent("job", Duration.ZERO, () -> ran.add("retry"));
        queue.add("job", Duration.ZERO, () -> ran.add("new"));

        Wait.until("a task", () -> !ran.isEmpty());
        assertThat(ran).containsExactly("new");
    }

    @Test
    void aTaskWaitsForTheRunningOneOfItsKeyAndForNoOther() {
        CompletableFuture<Void> end = new CompletableFuture<>();
        queue.add("job", Duration.ZERO, () -> {
            ran.add("first");
            end.join();
        });
        Wait.until("the first task", () -> !ran.isEmpty());
        queue.add("job", Duration.ZERO, () -> ran.add("second"));
        queue.add("job", TOMORROW, () -> ran.add("third"));
        queue.add("other", Duration.ZERO, () -> ran.add("other"));
        Wait.until("the other key", () -> ran.contains("other"));
        end.complete(null);

        Wait.until("the last task", () -> ran.size() == 3);
        assertThat(ran).containsExactly("first", "other", "third");
    }
}
