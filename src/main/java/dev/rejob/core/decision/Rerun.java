package dev.rejob.core.decision;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.FreshJob;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.core.policy.Requester;
import java.time.Duration;
import java.util.Optional;

/**
 * Asks for a Job to run again outside any deploy, as {@code rejob rerun}, {@code rejob restore} and {@code watch-config} do.
 *
 * @param job the one to replace, or for a restore the one that a swap has deleted
 * @param managedFields the ownership that the new Job is to have
 * @param cause what the JobRun and the backup give as the reason
 * @param backup for a restore, the name of the record that it is made from
 */
public record Rerun(
        Job job,
        Job fresh,
        JsonNode managedFields,
        Requester requester,
        Trigger trigger,
        String cause,
        Optional<String> backup,
        boolean dryRun)
        implements StartRequest {
    /** As long as a swap inside a request has. After it, the sweep takes the swap for abandoned. */
    public static final Duration TIME = Duration.ofSeconds(30);

    /** The stored Job, as it is. One that had diverged from its manifest still has, after running again. */
    public static Rerun of(Job job, Requester requester, Trigger trigger, String cause, boolean dryRun) {
        Job same = FreshJob.of(job);
        Job fresh = job.annotation(Markers.DIVERGED)
                .map(mark -> same.withAnnotation(Markers.DIVERGED, mark))
                .orElse(same);
        return new Rerun(job, fresh, job.managedFields(), requester, trigger, cause, Optional.empty(), dryRun);
    }

    @Override
    public Rerun asDryRun() {
        return new Rerun(job, fresh, managedFields, requester, trigger, cause, backup, true);
    }
}
