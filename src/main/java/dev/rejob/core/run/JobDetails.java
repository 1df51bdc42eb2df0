package dev.rejob.core.run;

import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What the memory may ask about a stored Job, beyond its document. The defaults know nothing. */
public interface JobDetails {
    JobDetails NONE = new JobDetails() {};

    /** Reconstructs the request of a Job whose create Rejob did not see. */
    default RunRequest request(Job job, Instant now) {
        return RunRequest.unseen(job.name(), "", now);
    }

    /** The Job's immutable fields, if there is a key to digest them with. */
    default Optional<RunInputs> spec(Job job) {
        return Optional.empty();
    }

    default List<Pod> pods(Job job) {
        return List.of();
    }

    /** The resourceVersion at which the Job became Complete, or empty if that is not known. */
    default String versionOfSuccess(Job job) {
        return job.unwrittenSinceItsSuccess() ? job.resourceVersion() : "";
    }
}
