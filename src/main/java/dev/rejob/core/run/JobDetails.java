package dev.rejob.core.run;

import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import java.time.Instant;
import java.util.List;

/** What the memory may ask about a stored Job, beyond its document. The defaults know nothing. */
public interface JobDetails {
    JobDetails NONE = new JobDetails() {};

    /** Reconstructs the request of a Job whose create Rejob did not see. */
    default RunRequest request(Job job, Instant now) {
        return RunRequest.unseen(job.name(), "", now);
    }

    /** The Job that a swap sends lacks the defaults and injected parts that the stored one has, and a later create will. */
    default RunRequest asCreated(RunRequest swap, Job job) {
        return swap;
    }

    default List<Pod> pods(Job job) {
        return List.of();
    }

    /** The resourceVersion at which the Job became Complete, or empty if that is not known. */
    default String versionOfSuccess(Job job) {
        return job.unwrittenSinceItsSuccess() ? job.resourceVersion() : "";
    }
}
