package dev.rejob.runs;

import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.WorkQueue;
import java.time.Duration;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/** The background work of run memory. A task is known by what it is about, and is tried again if a call fails. */
final class RunTasks {
    private static final Logger LOG = Logger.getLogger(RunTasks.class);
    private static final int ATTEMPTS = 4;
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    private final WorkQueue<String> queue = new WorkQueue<>("run-memory", 2);

    void add(String about, Consumer<Deadline> task) {
        addLater(about, Duration.ZERO, task);
    }

    void addLater(String about, Duration delay, Consumer<Deadline> task) {
        queue.add(about, delay, () -> run(about, task, 1));
    }

    private void run(String about, Consumer<Deadline> task, int attempt) {
        try {
            task.accept(Deadline.after(TIMEOUT));
        } catch (ClusterException e) {
            if (attempt < ATTEMPTS) {
                queue.addIfAbsent(
                        about, Duration.ofSeconds((long) attempt * attempt), () -> run(about, task, attempt + 1));
            } else {
                LOG.warnf("Run memory could not record %s: %s", about, e.getMessage());
            }
        } catch (RuntimeException e) {
            LOG.warnf(e, "Run memory could not record %s", about);
        }
    }

    void close() {
        queue.close(Duration.ZERO);
    }
}
