package dev.rejob.cli.check;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Asks about several Jobs at once, since most of a check is spent waiting for answers. */
final class Parallel {

    /** Few enough to leave Rejob room for real deploys. */
    private static final int AT_ONCE = 8;

    private Parallel() {}

    /** The first item goes alone, so that what all of them need is asked for once, and noted in a fixed order. */
    static <T, R> List<R> map(List<T> items, Function<T, R> work) {
        List<R> results = new ArrayList<>(items.stream().limit(1).map(work).toList());
        ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
        try {
            List<CompletableFuture<R>> pending = items.stream()
                    .skip(1)
                    .map(item -> CompletableFuture.supplyAsync(() -> work.apply(item), threads))
                    .toList();
            pending.forEach(result -> results.add(result.join()));
            return results;
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } finally {
            threads.shutdownNow();
        }
    }
}
