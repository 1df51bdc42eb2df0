package dev.rejob;

import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Runs one scenario for several inputs at once, since most of its time is spent waiting for the Job controller. */
public final class SideBySide {
    private SideBySide() {}

    public static <T> Stream<DynamicTest> each(Stream<T> inputs, Consumer<T> scenario) {
        ExecutorService threads = Executors.newFixedThreadPool(4);
        List<DynamicTest> tests = inputs.map(input -> {
                    Future<?> run = threads.submit(() -> scenario.accept(input));
                    return DynamicTest.dynamicTest(input.toString(), () -> {
                        try {
                            run.get();
                        } catch (ExecutionException e) {
                            throw new AssertionError(input + ": " + e.getCause(), e.getCause());
                        }
                    });
                })
                .toList();
        threads.shutdown();
        return tests.stream();
    }
}
