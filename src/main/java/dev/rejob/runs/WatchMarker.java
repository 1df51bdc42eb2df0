package dev.rejob.runs;

import com.fasterxml.jackson.databind.node.ObjectNode;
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
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/**
 * Shows that the watch on Jobs is current. Kubernetes has no call for that, but it delivers changes in order: once a
 * change to a Job of Rejob's own has come back through the watch, so has every earlier change to any Job.
 */
public final class WatchMarker {
    public static final String NAME = "rejob-watch-marker";

    private static final Logger LOG = Logger.getLogger(WatchMarker.class);
    private static final String ANNOTATION = "rejob.dev/marker";

    /** A watch that is further behind than this is not worth the wait. */
    private static final Duration PATIENCE = Duration.ofMillis(500);

    private static final Duration PAUSE_AFTER_REFUSAL = Duration.ofMinutes(10);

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
    private volatile Instant refusedUntil = Instant.MIN;

    WatchMarker(Cluster cluster, String home) {
        this.cluster = cluster;
        this.home = home;
    }

    /** Returns whether the watch has delivered every change that was stored before this call. */
    boolean awaitWatch(Deadline whole) {
        if (whole.now().isBefore(refusedUntil)) {
            return false;
        }
        Deadline deadline = whole.within(PATIENCE);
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

    /** Takes each Job that the watch delivers, after all earlier ones have been noted. */
    void delivered(Job job) {
        if (job.namespace().equals(home) && job.name().equals(NAME)) {
            job.annotation(ANNOTATION).map(awaited::get).ifPresent(CountDownLatch::countDown);
        }
    }

    /** It writes through the status, which other webhooks rarely ask to see. */
    private boolean write(String mark, Deadline deadline) {
        ObjectNode patch = Json.object();
        Json.objectAt(patch, "metadata", "annotations").put(ANNOTATION, mark);
        Reply reply = cluster.send(
                Call.mergePatch(ApiResource.JOBS.part("status").one(home, NAME), patch)
                        .metadataOnly(),
                deadline);
        if (reply.notFound()) {
            Job marker = new Job((ObjectNode) Json.parse(JOB)).withAnnotation(ANNOTATION, mark);
            reply = cluster.send(
                    Call.post(ApiResource.JOBS.in(home), marker.json()).metadataOnly(), deadline);
        }
        if (!reply.conclusive().ok() && !reply.conflict()) {
            refusedUntil = deadline.now().plus(PAUSE_AFTER_REFUSAL);
            LOG.infof(
                    "Creates list their namespace's Jobs, since the Job %s/%s cannot be written: %s",
                    home, NAME, Text.clip(new Redactor().report(reply.objection()), 300));
        }
        return reply.ok();
    }
}
