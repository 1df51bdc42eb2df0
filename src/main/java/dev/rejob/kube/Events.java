package dev.rejob.kube;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/**
 * Writes Events in the background, so that no answer waits for one. One is sent again only if a busy API server turns it
 * away, and the log has those that fail or overflow the backlog. The Event for a missing Job has its own queue, and is
 * tried until the API server answers.
 */
public final class Events implements AutoCloseable {
    /** The API's limit for an Event's note. */
    public static final int MESSAGE_LENGTH = 1024;

    private static final Logger LOG = Logger.getLogger(Events.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);
    private static final int RETRIES_WHEN_BUSY = 10;
    private static final String MISSING_JOB = "SwapUnfinished";

    /** About 4 MiB of them. */
    private static final int BACKLOG = 4096;

    private final Cluster cluster;
    private final Clock clock;
    private final ExecutorService writer =
            new ThreadPoolExecutor(0, 1, 1, TimeUnit.MINUTES, new ArrayBlockingQueue<>(BACKLOG));
    private final ScheduledExecutorService retryingWriter = Executors.newSingleThreadScheduledExecutor();
    private final Set<String> recent = ConcurrentHashMap.newKeySet();

    public enum Type {
        NORMAL,
        WARNING
    }

    /** The object that an Event is about. */
    public record About(String apiVersion, String kind, String namespace, String name, String uid) {
        public static About job(String namespace, String name, String uid) {
            return new About("batch/v1", "Job", namespace, name, uid);
        }

        public static About job(Job job) {
            return job(job.namespace(), job.name(), job.uid());
        }
    }

    private record Pending(
            String name, About about, Type type, String reason, String action, String message, Instant time) {
        ObjectNode json() {
            ObjectNode event = Json.object()
                    .put("type", type == Type.NORMAL ? "Normal" : "Warning")
                    .put("reason", reason)
                    .put("action", action)
                    .put("message", message)
                    .put("firstTimestamp", time.toString())
                    .put("lastTimestamp", time.toString())
                    .put("count", 1)
                    .put("reportingComponent", "rejob.dev/controller");
            event.putObject("metadata").put("name", name);
            event.putObject("source").put("component", "rejob");
            return event.set("involvedObject", Json.tree(about));
        }
    }

    public Events(Cluster cluster, Clock clock) {
        this.cluster = cluster;
        this.clock = clock;
    }

    /** The same Event is written once a minute at most, also when clients retry or both replicas see its cause. */
    public void emit(About about, Type type, String reason, String message) {
        emit(about, type, reason, "", message);
    }

    /** With an action, which is one word for programs to read. */
    public void emit(About about, Type type, String reason, String action, String message) {
        Instant time = clock.instant().truncatedTo(ChronoUnit.SECONDS);
        String name = "rejob." + Digest.of(about + reason + message + time.truncatedTo(ChronoUnit.MINUTES));
        if (recent.size() > BACKLOG) {
            recent.clear();
        }
        if (!recent.add(name)) {
            return;
        }
        Pending event = new Pending(name, about, type, reason, action, Text.clip(message, MESSAGE_LENGTH), time);
        try {
            if (reason.equals(MISSING_JOB)) {
                retryingWriter.execute(() -> writeUntilAnswered(event));
            } else {
                writer.execute(() -> write(event));
            }
        } catch (RejectedExecutionException e) {
            notWritten(event, writer.isShutdown() ? "Rejob is stopping" : "too many Events are waiting");
        }
    }

    private void writeUntilAnswered(Pending event) {
        if (!write(event)) {
            var unused = retryingWriter.schedule(
                    () -> writeUntilAnswered(event), RETRY_PAUSE.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    /** Returns whether the API server came to an answer, be it a refusal. */
    private boolean write(Pending event) {
        Call call = Call.post(ApiResource.EVENTS.in(event.about().namespace()), event.json());
        try {
            Reply reply = cluster.send(call, Deadline.after(TIMEOUT));
            // A burst of swaps is what makes the server busy, and each of them is owed its Event.
            for (int i = 0; i < RETRIES_WHEN_BUSY && reply.code() == 429 && Deadline.pause(RETRY_PAUSE); i++) {
                reply = cluster.send(call, Deadline.after(TIMEOUT));
            }
            if (!reply.conclusive().ok() && !reply.conflict()) {
                notWritten(event, Text.clip(reply.message(), MESSAGE_LENGTH));
            }
            return true;
        } catch (ClusterException e) {
            notWritten(event, String.valueOf(e.getMessage()));
            return false;
        }
    }

    private static void notWritten(Pending event, String cause) {
        About about = event.about();
        LOG.warnf(
                "An Event was not written: %s on %s %s/%s: %s",
                event.reason(), about.kind(), about.namespace(), about.name(), cause);
    }

    @Override
    public void close() {
        writer.shutdown();
        retryingWriter.shutdown();
        try {
            if (!retryingWriter.awaitTermination(TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                    || !writer.awaitTermination(TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
                LOG.warn("Rejob is stopping with Events that it has not written");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
