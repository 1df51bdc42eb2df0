package dev.rejob.runs.swap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.GitOpsTool;
import dev.rejob.core.job.Interruption;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.kube.Call;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Jobs;
import dev.rejob.runs.backups.RecordHeader;
import dev.rejob.runs.backups.RecordHeader.State;
import dev.rejob.runs.backups.Records;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Stops a running Job's pods by suspending it, in a way that is undone if no swap follows. */
public record Interrupter(Jobs jobs, Records records) {
    /** Beyond the client's last retry, for that request to be served. */
    private static final Duration MARGIN = Duration.ofSeconds(5);

    /**
     * Suspends the Job and marks it as interrupted.
     *
     * @param suspendNew whether the Job that replaces this one is to start suspended
     * @param patience how long whoever asked will keep coming back; after that the sweep resumes the Job
     */
    public void suspend(Job job, boolean suspendNew, String user, Duration patience, Deadline deadline) {
        Instant now = deadline.now();
        // The reminder comes first, so that no crash leaves a Job suspended for good.
        Deadline due = deadline.movedTo(now.plus(patience).plus(MARGIN));
        RecordHeader reminder =
                RecordHeader.open(RecordHeader.newId(now), State.INTERRUPTING, job, due, user, "interrupt");
        records.store(reminder, deadline);
        setSuspended(job, new Interruption(job.resourceVersion(), suspendNew).encode(), deadline);
    }

    /** Takes the mark away and leaves the Job suspended, so that the sweep does not resume it. */
    public void leaveStopped(Job job, Deadline deadline) {
        jobs.annotate(job, Markers.INTERRUPTED, null, deadline).found();
    }

    public void resume(Job job, Deadline deadline) {
        setSuspended(job, null, deadline);
        if (GitOpsTool.of(job).equals(Optional.of(GitOpsTool.ARGO_CD))) {
            deadline.poll(() -> dropSuspendedCondition(job, deadline), done -> done, MARGIN, Duration.ZERO);
        }
    }

    /** Argo CD takes a Job with a Suspended condition for finished, even if it is false. Returns whether the Job has none now. */
    private boolean dropSuspendedCondition(Job job, Deadline deadline) {
        Optional<Job> live = jobs.get(job.namespace(), job.name(), deadline)
                .filter(stored -> stored.uid().equals(job.uid()));
        if (live.isEmpty()) {
            return true;
        }
        ObjectNode patch = Json.object();
        patch.putObject("metadata").put("resourceVersion", live.get().resourceVersion());
        ArrayNode others = patch.putObject("status").putArray("conditions");
        JsonNode conditions = live.get().status().path("conditions");
        for (JsonNode condition : conditions) {
            if (!Json.text(condition.path("type")).equals("Suspended")) {
                others.add(condition);
            } else if (Json.text(condition.path("status")).equals("True")) {
                // The Job controller has not resumed it yet.
                return false;
            }
        }
        return others.size() == conditions.size()
                || jobs.cluster()
                        .send(Call.mergePatch(Jobs.path(job) + "/status", patch).about(job), deadline)
                        .ok();
    }

    private void setSuspended(Job job, @Nullable String mark, Deadline deadline) {
        ObjectNode patch = Json.object();
        patch.putObject("spec").put("suspend", mark != null);
        Json.objectAt(patch, "metadata", "annotations").put(Markers.INTERRUPTED, mark);
        Job amended = new Job(jobs.amend(job, patch, deadline).orThrow());
        FieldOwners.restore(jobs, amended, job.managedFields(), Json.object(), deadline)
                .orThrow();
    }
}
