package dev.rejob.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.Verdict;
import dev.rejob.core.job.GitOpsTool;
import dev.rejob.core.job.HookEvents;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import dev.rejob.kube.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** What run memory writes on a Job once it has finished. */
record FinishedJob(RunStore store, Job job, Tracking tracking, Deadline deadline) {
    private static final Duration TTL_NOTICE = Duration.ofSeconds(20);
    private static final Duration TTL_STEP = Duration.ofSeconds(40);

    void mark(RunMemory memory) {
        if (SkipMark.on(job) && !job.status().has("succeeded")) {
            // Scripts such as k8s-wait-for go by this counter, and not by the condition.
            amendStatus(Json.object().put("succeeded", SkipMark.podsStoodFor(job)));
        }
        if (!store.audits(tracking.settings())
                && tracking.key().equals(RunKey.of(job, tracking.settings()))
                && tracking.remembered()
                && !memory.runs().isEmpty()
                && needsStamp(memory)) {
            Stamp stamp = new Stamp(memory.key(), memory.id(), "");
            // Without it, this Job would bring its success back into a memory that has been forgotten.
            store.jobs.annotate(job, Markers.STAMP, stamp.encode(), deadline).conclusive();
        }
    }

    /** Also a Job that has dropped off the list of runs. One that has the stamp of a forgotten memory keeps it. */
    private boolean needsStamp(RunMemory memory) {
        String stampedBy = RunMemory.idOn(job, memory.key());
        return stampedBy.isEmpty()
                || (!stampedBy.equals(memory.id()) && memory.run(job.uid()).isPresent());
    }

    /**
     * Keeps a skipped Job from its TTL while its GitOps tool would only create it again, to be skipped again. The TTL counts from
     * the time of the Complete condition, so Rejob moves that ahead: a little at a time, and only while the proof holds. Once
     * it does not, or Rejob is gone, the TTL removes the Job and the tool's next create runs.
     *
     * @return how long it is until the next look, if there is to be one
     */
    Optional<Duration> prolong() {
        JsonNode ttl = job.spec().path("ttlSecondsAfterFinished");
        boolean comesBack = GitOpsTool.createsMissingJobs(job)
                && !HookEvents.in(job.annotations()).any();
        if (!SkipMark.on(job) || !ttl.isInt() || !comesBack) {
            return Optional.empty();
        }
        Instant due =
                job.finishedAt().orElse(deadline.now()).plusSeconds(ttl.asInt()).minus(TTL_NOTICE);
        if (due.isAfter(deadline.now())) {
            return Optional.of(Duration.between(deadline.now(), due));
        }
        JobRequest.Create again = new JobRequest.Create(job, Requester.NOBODY, true);
        Launcher.Decided decided = new Launcher(store).decide(again, tracking.settings(), deadline);
        if (!decided.result().verdict().is(Verdict.Kind.SKIP)) {
            return Optional.empty();
        }
        JsonNode conditions = job.status().path("conditions").deepCopy();
        String later =
                deadline.now().plus(TTL_STEP).truncatedTo(ChronoUnit.SECONDS).toString();
        Json.items(conditions)
                .filter(condition -> Json.text(condition.path("type")).equals("Complete"))
                .forEach(condition -> ((ObjectNode) condition).put("lastTransitionTime", later));
        amendStatus(Json.object().set("conditions", conditions));
        return Optional.of(TTL_STEP.minus(TTL_NOTICE));
    }

    private void amendStatus(ObjectNode status) {
        store.jobs.amendStatus(job, status, deadline).conclusive();
    }
}
