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
import dev.rejob.kube.Reply;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jboss.logging.Logger;

/**
 * What the pod of a key's last failed run wrote: its termination message and, on request, the end of its log. It is an
 * object of its own, so that the right to read it can follow the right to read pod logs, and it goes with its JobRun.
 */
public record JobLogs(Cluster cluster) {
    static final int MOST_BYTES = 16 * 1024;

    private static final Logger LOG = Logger.getLogger(JobLogs.class);
    private static final int READ_BYTES = 8 * MOST_BYTES;

    /**
     * Both texts are masked.
     *
     * @param text the end of the log, or empty
     * @param message the container's, or Kubernetes' on why none started
     */
    public record Tail(
            String job,
            String uid,
            String pod,
            String container,
            int exitCode,
            String time,
            String text,
            Optional<String> message) {}

    public Optional<Tail> read(RunKey key, Deadline deadline) {
        return cluster.find(path(key), deadline).flatMap(object -> Json.record(object.path("spec"), Tail.class));
    }

    /** Nothing is held up if it cannot be had. What is kept of this Job stays, unless there is news or it lacks the log. */
    void keep(JobRuns.Stored owner, Job job, JobReads jobs, boolean news, RunStore.Options options, Deadline whole) {
        Deadline deadline = whole.within(whole.remaining().dividedBy(4));
        Predicate<Tail> complete = kept ->
                kept.uid().equals(job.uid()) && !(options.logs() && kept.text().isEmpty());
        Job shown = job.hidingArguments(options.hideArguments());
        try {
            if (news || read(owner.key(), deadline).filter(complete).isEmpty()) {
                Setback.find(cluster, job, jobs.pods(job), deadline)
                        .ifPresent(setback -> store(owner, tail(shown, setback, options.logs(), deadline), deadline));
            }
        } catch (ClusterException e) {
            LOG.warnf("What went wrong with Job %s was not kept: %s", job, e.getMessage());
        }
    }

    private Tail tail(Job job, Setback setback, boolean withLog, Deadline deadline) {
        Pod.Exit exit = setback.exit();
        Redactor masks = new JobMasks(cluster, deadline).of(job);
        String log = withLog && setback.obstacle().isEmpty()
                ? log(job, setback, deadline.within(deadline.remaining().dividedBy(2)))
                : "";
        return new Tail(
                job.name(),
                job.uid(),
                setback.pod(),
                exit.container(),
                exit.code(),
                deadline.now().truncatedTo(ChronoUnit.SECONDS).toString(),
                masks.tail(log, MOST_BYTES),
                Optional.of(masks.tail(exit.message(), MOST_BYTES)));
    }

    private String log(Job job, Setback setback, Deadline deadline) {
        Call call = Call.get(ApiResource.PODS.part("log").one(job.namespace(), setback.pod()))
                .asText()
                .about(job)
                .with("container", setback.exit().container())
                .with("limitBytes", Integer.toString(READ_BYTES));
        String log = "";
        try {
            // The limit cuts off the end, so long lines take a shorter tail.
            for (String lines : List.of("400", "20", "1")) {
                Reply reply = cluster.send(call.with("tailLines", lines), deadline);
                log = reply.ok() ? reply.body().asText() : reply.orThrow().asText();
                if (log.getBytes(UTF_8).length < READ_BYTES) {
                    break;
                }
            }
        } catch (ClusterException e) {
            LOG.warnf("The log of Job %s was not kept: %s", job, e.getMessage());
        }
        return log;
    }

    private void store(JobRuns.Stored owner, Tail tail, Deadline deadline) {
        String name = owner.key().objectName();
        ObjectNode object = ApiResource.JOB_RUNS
                .dependent(name, "JobRun", name, owner.uid())
                .put("apiVersion", ApiResource.JOB_LOGS.apiVersion())
                .put("kind", "JobLog")
                .set("spec", Json.tree(tail));
        Reply reply = cluster.send(Call.mergePatch(path(owner.key()), object).metadataOnly(), deadline);
        if (reply.notFound()) {
            Call create = Call.post(ApiResource.JOB_LOGS.in(owner.key().namespace()), object);
            reply = cluster.send(create.metadataOnly(), deadline);
        }
        reply.orThrowUnlessConflict();
    }

    private static String path(RunKey key) {
        return ApiResource.JOB_LOGS.one(key.namespace(), key.objectName());
    }
}
