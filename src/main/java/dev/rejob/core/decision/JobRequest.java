package dev.rejob.core.decision;

import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Subject;
import java.util.Map;

/** A request that concerns one Job: a {@link StartRequest}, or a delete. */
public interface JobRequest {
    /** The stored Job, or for a create the sent one. */
    Job job();

    Requester requester();

    boolean dryRun();

    /** What policy is matched against. */
    default Subject subject(Map<String, String> namespaceLabels) {
        return subjectOf(job(), requester(), namespaceLabels);
    }

    static Subject subjectOf(Job job, Requester requester, Map<String, String> namespaceLabels) {
        return new Subject(
                Subject.JOB,
                job.namespace(),
                job.nameOrPrefix(),
                job.labels(),
                job.annotations(),
                namespaceLabels,
                requester);
    }

    /** The Job has no uid yet, and perhaps no name. */
    record Create(Job job, Requester requester, boolean dryRun) implements StartRequest {
        @Override
        public Trigger trigger() {
            return Trigger.CREATE;
        }

        @Override
        public Create asDryRun() {
            return new Create(job, requester, true);
        }

        /** The Job that is asked for, also where the client has sent an export of a skipped one. */
        @Override
        public Job fresh() {
            return SkipMark.undo(job).withoutAnnotation(Markers.STAMP).withoutAnnotation(Markers.PLAN);
        }
    }

    record Delete(Job job, Requester requester, boolean dryRun) implements JobRequest {}
}
