package dev.rejob.kube;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Background work by key, like the work queue of client-go. Of the tasks that wait under one key only the newest is kept,
 * and two tasks of one key never run at once. A task handles its own failures.
 */
public final class WorkQueue<K> {
    private final ScheduledThreadPoolExecutor threads;
    private final Map<K, Waiting> waiting = new HashMap<>();
    private final Set<K> running = new HashSet<>();

    private record Waiting(Runnable task, ScheduledFuture<?> timer) {}

    public WorkQueue(String threadName, int threadCount) {
        threads = threads(threadName, threadCount);
        threads.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        threads.setRemoveOnCancelPolicy(true);
    }

    /** A pool that drops what it is given once it has been shut down. */
    static ScheduledThreadPoolExecutor threads(String name, int count) {
        return new ScheduledThreadPoolExecutor(
                count, work -> new Thread(work, name), new ThreadPoolExecutor.DiscardPolicy());
    }

    /** Runs the task after the delay. If another waits under its key, this one takes its place, and runs no later. */
    public synchronized void add(K key, Duration delay, Runnable task) {
        Waiting earlier = waiting.get(key);
        if (earlier != null && earlier.timer().getDelay(TimeUnit.NANOSECONDS) <= delay.toNanos()) {
            waiting.put(key, new Waiting(task, earlier.timer()));
            return;
        }
        if (earlier != null) {
            earlier.timer().cancel(false);
        }
        waiting.put(key, new Waiting(task, threads.schedule(() -> run(key), delay.toNanos(), TimeUnit.NANOSECONDS)));
    }

    /** For a retry, which must not displace a newer task. */
    public synchronized void addIfAbsent(K key, Duration delay, Runnable task) {
        if (!waiting.containsKey(key)) {
            add(key, delay, task);
        }
    }

    /** Starts no further task, and gives those that run that long to end. */
    public void close(Duration patience) {
        threads.shutdown();
        try {
            threads.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        threads.shutdownNow();
    }

    private void run(K key) {
        begin(key).ifPresent(task -> {
            try {
                task.run();
            } finally {
                end(key);
            }
        });
    }

    private synchronized Optional<Runnable> begin(K key) {
        if (!isDue(key) || threads.isShutdown() || !running.add(key)) {
            return Optional.empty();
        }
        return Optional.of(requireNonNull(waiting.remove(key)).task());
    }

    private synchronized void end(K key) {
        running.remove(key);
        if (isDue(key)) {
            threads.execute(() -> run(key));
        }
    }

    private boolean isDue(K key) {
        Waiting next = waiting.get(key);
        return next != null && next.timer().getDelay(TimeUnit.NANOSECONDS) <= 0;
    }
}
