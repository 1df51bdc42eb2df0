package dev.rejob.runs;

import static java.util.Objects.requireNonNull;

import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/** Background work, in order. Of several tasks about one thing only the last is kept, and one that fails is tried again. */
final class WorkQueue implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(WorkQueue.class);
    private static final int THREADS = 2;
    private static final int ATTEMPTS = 4;
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    private final Map<String, Consumer<Deadline>> waiting = new ConcurrentHashMap<>();
    private final ScheduledThreadPoolExecutor threads = new ScheduledThreadPoolExecutor(
            THREADS, work -> new Thread(work, "run-memory"), new ThreadPoolExecutor.DiscardPolicy());

    void add(String about, Consumer<Deadline> task) {
        add(about, task, 0, Duration.ZERO);
    }

    void addLater(String about, Consumer<Deadline> task, Duration delay) {
        add(about, task, 0, delay);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own faults.
    private void add(String about, Consumer<Deadline> task, int failures, Duration delay) {
        if ((failures == 0 ? waiting.put(about, task) : waiting.putIfAbsent(about, task)) == null) {
            threads.schedule(
                    () -> run(about, requireNonNull(waiting.remove(about)), failures),
                    delay.toMillis(),
                    TimeUnit.MILLISECONDS);
        }
    }

    private void run(String about, Consumer<Deadline> task, int failures) {
        try {
            task.accept(Deadline.after(TIMEOUT));
        } catch (RuntimeException e) {
            if (e instanceof ClusterException && failures + 1 < ATTEMPTS) {
                add(about, task, failures + 1, Duration.ofSeconds((failures + 1L) * (failures + 1)));
            } else {
                LOG.warnf(
                        e instanceof ClusterException ? null : e,
                        "Run memory could not record %s: %s",
                        about,
                        e.getMessage());
            }
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
