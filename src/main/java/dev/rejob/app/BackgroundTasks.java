package dev.rejob.app;

import dev.rejob.kube.ClusterException;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** Runs recurring background work. A task that fails is logged and runs again. */
final class BackgroundTasks {
    private static final Logger LOG = Logger.getLogger(BackgroundTasks.class);

    /** More than one, so that a slow sweep does not hold up the policy or the path secret. */
    private static final int THREADS = 3;

    private static final Duration HEAD_START = Duration.ofSeconds(1);

    private final ScheduledExecutorService scheduler = Executors.newScheduledThreadPool(THREADS);
    private final Deque<Runnable> lastSteps = new ConcurrentLinkedDeque<>();

    /** Runs the task now, and then that long after each run has ended. */
    void every(Duration interval, String purpose, Runnable task) {
        schedule(Duration.ZERO, interval, purpose, task);
    }

    /** The same for a task that readiness does not depend on, and that should not compete with those that it does. */
    void soonAndEvery(Duration interval, String purpose, Runnable task) {
        schedule(HEAD_START, interval, purpose, task);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own faults.
    private void schedule(Duration delay, Duration interval, String purpose, Runnable task) {
        scheduler.scheduleWithFixedDelay(
                () -> {
                    try {
                        task.run();
                    } catch (ClusterException e) {
                        LOG.warnf("Could not %s: %s", purpose, e.getMessage());
                    } catch (RuntimeException e) {
                        LOG.errorf(e, "Could not %s", purpose);
                    }
                },
                delay.toMillis(),
                interval.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    /** Has {@link #stop} take that step, before those that it was given earlier. */
    void onStop(Runnable step) {
        lastSteps.push(step);
    }

    void stop() {
        scheduler.shutdown();
        lastSteps.forEach(Runnable::run);
    }
}
