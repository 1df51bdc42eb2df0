package dev.rejob.runs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.diff.Redactor;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Pod;
import dev.rejob.core.run.RunKey;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Jobs;
import dev.rejob.kube.Reply;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;

/**
 * The end of the log of a key's last failed run. It is an object of its own, so that the right to read it can follow the
 * right to read pod logs, and it goes with its JobRun.
 */
public record JobLogs(Cluster cluster) {
    static final int MOST_BYTES = 16 * 1024;

    private static final Logger LOG = Logger.getLogger(JobLogs.class);
    private static final int READ_BYTES = 8 * MOST_BYTES;

    /** The text is masked. */
    public record Tail(String job, String uid, String pod, String container, int exitCode, String time, String text) {}

    public Optional<Tail> read(RunKey key, Deadline deadline) {
        return cluster.send(Call.get(path(key)), deadline)
                .found()
                .flatMap(object -> Json.record(object.path("spec"), Tail.class));
    }

    /** A log that cannot be had holds nothing up. */
    void keep(JobRuns.Stored owner, Job job, Deadline whole) {
        Deadline deadline = whole.within(whole.remaining().dividedBy(4));
        try {
            if (read(owner.key(), deadline)
                    .filter(kept -> kept.uid().equals(job.uid()))
                    .isEmpty()) {
                for (Pod pod : new Jobs(cluster).pods(job, deadline)) {
                    Optional<Pod.Exit> failure = pod.exits().stream()
                            .filter(exit -> exit.code() != 0)
                            .findFirst();
                    if (failure.isPresent()) {
                        store(owner, job, pod, failure.get(), deadline);
                        return;
                    }
                }
            }
        } catch (ClusterException e) {
            LOG.warnf("The log of Job %s was not kept: %s", job, e.getMessage());
        }
    }

    private void store(JobRuns.Stored owner, Job job, Pod pod, Pod.Exit exit, Deadline deadline) {
        Call call = Call.get(ApiResource.PODS.part("log").one(job.namespace(), pod.name()))
                .asText()
                .about(job)
                .with("container", exit.container())
                .with("limitBytes", Integer.toString(READ_BYTES));
        String log = "";
        // The limit cuts off the end, so long lines take a shorter tail.
        for (String lines : List.of("400", "20", "1")) {
            Reply reply = cluster.send(call.with("tailLines", lines), deadline);
            log = reply.ok() ? reply.body().asText() : reply.orThrow().asText();
            if (log.getBytes(UTF_8).length < READ_BYTES) {
                break;
            }
        }
        ObjectNode object = Json.object()
                .put("apiVersion", ApiResource.JOB_LOGS.apiVersion())
                .put("kind", "JobLog");
        String name = owner.key().objectName();
        object.putObject("metadata")
                .put("name", name)
                .putArray("ownerReferences")
                .addObject()
                .put("apiVersion", ApiResource.JOB_RUNS.apiVersion())
                .put("kind", "JobRun")
                .put("name", name)
                .put("uid", owner.uid());
        String time = deadline.now().truncatedTo(ChronoUnit.SECONDS).toString();
        String text = new Redactor(job).tail(log, MOST_BYTES);
        object.set(
                "spec",
                Json.tree(new Tail(job.name(), job.uid(), pod.name(), exit.container(), exit.code(), time, text)));
        if (cluster.send(Call.mergePatch(path(owner.key()), object).metadataOnly(), deadline)
                .found()
                .isEmpty()) {
            Reply reply = cluster.send(
                    Call.post(ApiResource.JOB_LOGS.in(job.namespace()), object).metadataOnly(), deadline);
            if (!reply.conflict()) {
                reply.orThrow();
            }
        }
    }

    private static String path(RunKey key) {
        return ApiResource.JOB_LOGS.one(key.namespace(), key.objectName());
    }
}
