package dev.rejob.runs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rejob.core.diff.Redactor;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/**
 * Shows that the watch on Jobs is current. Kubernetes has no call for that, but it delivers changes in order: once a
 * change to a Job of Rejob's own has come back through the watch, so has every earlier change to any Job.
 *
 * <p>The same Job lets a replica whose watch has just begun ask the others since when they have followed Jobs. So to replace
 * a pod leaves no gap, as long as another was watching.
 */
public final class WatchMarker {
    public static final String NAME = "rejob-watch-marker";

    private static final Logger LOG = Logger.getLogger(WatchMarker.class);
    private static final String ANNOTATION = "rejob.dev/marker";

    /** A watch that is further behind than this is not worth the wait. */
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private static final String QUESTION = "since when? ";
    private static final String ANSWER = " since ";

    /** It is Complete at once and has no pod. Its TTL tidies it away after an uninstall. */
    private static final String JOB = """
            {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "%s"},
             "spec": {"completions": 0, "parallelism": 0, "ttlSecondsAfterFinished": 86400,
               "template": {"spec": {"restartPolicy": "Never",
                 "securityContext": {"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}},
                 "containers": [{"name": "none", "image": "rejob.invalid/never-run:1",
                   "securityContext": {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}}}]}}}}
            """.formatted(NAME);

    private final Cluster cluster;
    private final String home;
    private final Map<String, CountDownLatch> awaited = new ConcurrentHashMap<>();
    private volatile boolean refused;
    private volatile boolean open;

    /** Tells one unbroken watch of this replica from the next. */
    private volatile String watch = "";

    private Instant since = Instant.MAX;

    WatchMarker(Cluster cluster, String home) {
        this.cluster = cluster;
        this.home = home;
    }

    /** This replica has listed all Jobs, and may have missed some before. */
    synchronized void began(Instant time) {
        watch = JobRuns.newId();
        since = time;
    }

    void open(boolean isOpen) {
        open = isOpen;
    }

    /** Whether some replica has seen every Job since then, as far as this one's watch has come. */
    synchronized boolean followedSince(Instant time) {
        return !since.isAfter(time);
    }

    /** Whether the watch has delivered every change that was stored before this call. A dry run, which may not write, takes an open one to have. */
    boolean isCurrent(boolean dryRun, Deadline whole) {
        if (dryRun) {
            return open && !refused;
        }
        Deadline deadline =
                whole.within(Collections.min(List.of(PATIENCE, whole.remaining().dividedBy(2))));
        String mark = JobRuns.newId();
        CountDownLatch delivered = new CountDownLatch(1);
        awaited.put(mark, delivered);
        try {
            return write(mark, deadline) && delivered.await(deadline.remaining().toMillis(), TimeUnit.MILLISECONDS);
        } catch (ClusterException unanswered) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } finally {
            awaited.remove(mark);
        }
    }

    String whyNotCurrent() {
        return refused
                ? "Rejob cannot show that it has seen every Job, since it may not write the Job " + home + "/" + NAME
                        + "."
                : "Rejob's watch on Jobs is behind, so another may have come and gone.";
    }

    /** Asks the other replicas whether they were following Jobs when this watch began. */
    void ask(Deadline deadline) {
        write(QUESTION + watch, deadline);
    }

    /**
     * Takes each Job that the open watch delivers, after all earlier ones have been noted.
     *
     * @return the answer to another replica's question, to be {@link #write written} once those Jobs have been recorded
     */
    synchronized Optional<String> delivered(Job job) {
        if (!job.namespace().equals(home) || !job.name().equals(NAME)) {
            return Optional.empty();
        }
        String mark = job.annotation(ANNOTATION).orElse("");
        Optional.ofNullable(awaited.get(mark)).ifPresent(CountDownLatch::countDown);
        if (mark.startsWith(watch + ANSWER)) {
            Instant earlier = Json.time(TextNode.valueOf(mark.substring((watch + ANSWER).length())))
                    .orElse(since);
            if (earlier.isBefore(since)) {
                since = earlier;
                LOG.infof("Another replica has followed Jobs since %s, so this one's watch leaves no gap.", earlier);
            }
        }
        return mark.startsWith(QUESTION) && !mark.equals(QUESTION + watch)
                ? Optional.of(mark.substring(QUESTION.length()) + ANSWER + since)
                : Optional.empty();
    }

    /** It writes through the status, which other webhooks rarely ask to see. */
    boolean write(String mark, Deadline deadline) {
        ObjectNode patch = Json.object();
        Json.objectAt(patch, "metadata", "annotations").put(ANNOTATION, mark);
        Call change = Call.mergePatch(ApiResource.JOBS.part("status").one(home, NAME), patch)
                .metadataOnly();
        Reply reply = cluster.send(change, deadline);
        if (reply.notFound()) {
            Job marker = new Job((ObjectNode) Json.parse(JOB)).withAnnotation(ANNOTATION, mark);
            reply = cluster.send(
                    Call.post(ApiResource.JOBS.in(home), marker.json()).metadataOnly(), deadline);
        }
        // Another create has made the Job meanwhile.
        if (reply.conflict()) {
            reply = cluster.send(change, deadline);
        }
        boolean wasRefused = refused;
        refused = !reply.conclusive().ok() && !reply.conflict();
        if (refused && !wasRefused) {
            LOG.warnf(
                    "No when-changed Job is skipped, since the Job %s/%s cannot be written: %s",
                    home, NAME, Text.clip(new Redactor().report(reply.objection()), 300));
        }
        return reply.ok();
    }
}
