package dev.rejob.runs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Json;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunRequest;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Projection;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;

/**
 * The Job controller's Event for a Job's first pod. It is all that is left of a Job that came and went while Rejob was
 * down, paused or behind, and by default it lasts an hour.
 *
 * @param version the Job's resourceVersion, which orders the traces of one second
 */
record JobStartEvent(String namespace, String job, String uid, Instant time, long version) {
    private static final Projection FIELDS = Projection.of("involvedObject", "firstTimestamp");

    /** What differs between the names of two revisions: a number or a hash. */
    private static final Pattern REVISION = Pattern.compile("(?<=[-.])[a-z]*[0-9][a-z0-9.-]*$");

    /** A CronJob ends the names of its Jobs with the minute. */
    private static final Pattern OF_CRON_JOB = Pattern.compile(".*-\\d{8}");

    /** The first of each Job in a namespace, or in all if none is named. */
    static List<JobStartEvent> list(Cluster cluster, String namespace, Deadline deadline) {
        Map<String, JobStartEvent> first = new HashMap<>();
        Call call = Call.get(ApiResource.EVENTS.inOrAll(namespace))
                .with("fieldSelector", "involvedObject.kind=Job,reason=SuccessfulCreate");
        cluster.list(call, FIELDS, deadline, event -> {
            JsonNode job = event.path("involvedObject");
            JobStartEvent trace = new JobStartEvent(
                    Json.text(job.path("namespace")),
                    Json.text(job.path("name")),
                    Json.text(job.path("uid")),
                    Json.time(event.path("firstTimestamp")).orElse(Instant.EPOCH),
                    job.path("resourceVersion").asLong());
            first.merge(trace.uid, trace, BinaryOperator.minBy(Comparator.comparing(JobStartEvent::version)));
        });
        return List.copyOf(first.values());
    }

    /**
     * Those of Jobs that the memory does not know, and that began after the last run that Rejob decided on. A run that
     * it did not decide on waited for nothing, so the pod of an earlier Job may have outlasted it.
     */
    static List<JobStartEvent> since(RunMemory memory, List<JobStartEvent> all) {
        Optional<RecordedRun> decided =
                memory.runs().stream().filter(run -> !run.undecided()).findFirst();
        Instant time = decided.map(RecordedRun::time).orElse(Instant.MIN);
        long version = all.stream()
                .filter(trace ->
                        decided.filter(run -> run.uid().equals(trace.uid)).isPresent())
                .mapToLong(JobStartEvent::version)
                .findFirst()
                .orElse(-1);
        return all.stream()
                .filter(trace -> memory.run(trace.uid).isEmpty())
                .filter(trace -> !trace.time.isBefore(time) && trace.version > version)
                .toList();
    }

    /** Whether the name alone shows that the Job had this key. */
    boolean belongsTo(RunMemory memory) {
        return job.equals(memory.key()) || memory.runs().stream().anyMatch(run -> resembles(run.job(), memory.key()));
    }

    /** Whether the Job may have had a key that is not a Job's own name. */
    boolean mayBelongTo(RunMemory memory) {
        return !OF_CRON_JOB.matcher(job).matches()
                && memory.runs().stream().anyMatch(run -> !run.job().equals(memory.key()));
    }

    RunRequest request() {
        return RunRequest.unseen(job, "created and deleted while Rejob was not looking", time);
    }

    /** Whether its name is another revision of that one. */
    boolean resembles(String other, String key) {
        if (other.equals(key)) {
            return false;
        }
        boolean generated = job.startsWith(key) && other.startsWith(key) && job.length() == other.length();
        return generated
                || REVISION.matcher(job)
                        .replaceFirst("")
                        .equals(REVISION.matcher(other).replaceFirst(""));
    }
}
