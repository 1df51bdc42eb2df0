package dev.rejob.runs;

import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import dev.rejob.kube.Deadline;

/** The two things that run memory writes on a Job once it has finished. */
record FinishedJob(RunStore store, Job job) {
    void mark(Tracking tracking, RunMemory memory, Deadline deadline) {
        if (SkipMark.on(job) && !job.status().has("succeeded")) {
            // Scripts such as k8s-wait-for go by this counter, and not by the condition.
            store.jobs
                    .amendStatus(job, Json.object().put("succeeded", SkipMark.podsStoodFor(job)), deadline)
                    .conclusive();
        }
        Stamp stamp = new Stamp(memory.key(), memory.id(), "");
        boolean inForce = store.policy.get().rules().stream()
                .noneMatch(rule -> rule.audit()
                        && rule.name().equals(tracking.settings().run().origin().rule()));
        if (inForce
                && tracking.key().equals(RunKey.of(job, tracking.settings()))
                && tracking.remembered()
                && !memory.runs().isEmpty()
                && needsStamp(memory)) {
            // Without it, this Job would bring its success back into a memory that has been forgotten.
            store.jobs.annotate(job, Markers.STAMP, stamp.encode(), deadline).conclusive();
        }
    }

    /** Also a Job that has dropped off the list of runs. One that has the stamp of a forgotten memory keeps it. */
    private boolean needsStamp(RunMemory memory) {
        String stampedBy = Stamp.on(job)
                .filter(has -> has.key().equals(memory.key()))
                .map(Stamp::memory)
                .orElse("");
        return stampedBy.isEmpty()
                || (!stampedBy.equals(memory.id()) && memory.run(job.uid()).isPresent());
    }
}
