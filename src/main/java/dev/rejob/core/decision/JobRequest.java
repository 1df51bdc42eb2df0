package dev.rejob.core.decision;

import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Subject;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A request that concerns one Job, as admission sees it. */
public sealed interface JobRequest permits Update, JobRequest.Create, JobRequest.Delete {
    /** The stored Job, or for a create the sent one. */
    Job job();

    Requester requester();

    boolean dryRun();

    /** Calls the one of these that is for this kind of request. */
    default <T> T match(Function<Create, T> create, Function<Update, T> update, Function<Delete, T> delete) {
        if (this instanceof Create created) {
            return create.apply(created);
        }
        return this instanceof Update updated ? update.apply(updated) : delete.apply((Delete) this);
    }

    /** What policy is matched against. */
    default Subject subject(Map<String, String> namespaceLabels) {
        return subjectOf(job(), requester(), namespaceLabels);
    }

    static Subject subjectOf(Job job, Requester requester, Map<String, String> namespaceLabels) {
        String name = job.name().isEmpty() ? job.baseName() : job.name();
        return new Subject(job.namespace(), name, job.labels(), job.annotations(), namespaceLabels, requester);
    }

    /** The Job has no uid yet, and perhaps no name. */
    record Create(Job job, Requester requester, boolean dryRun) implements JobRequest, StartRequest {
        @Override
        public Trigger trigger() {
            return Trigger.CREATE;
        }

        @Override
        public Create asDryRun() {
            return new Create(job, requester, true);
        }

        @Override
        public Optional<DeployPlan> plan() {
            return DeployPlan.in(this);
        }

        /** The Job that is asked for, also where the client has sent an export of a skipped one. */
        @Override
        public Job fresh() {
            return SkipMark.undo(job).withoutAnnotation(Markers.STAMP).withoutAnnotation(Markers.PLAN);
        }
    }

    record Delete(Job job, Requester requester, boolean dryRun) implements JobRequest {}
}
