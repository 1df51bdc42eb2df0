package dev.rejob.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.Verdict;
import dev.rejob.core.job.GitOpsTool;
import dev.rejob.core.job.HookEvents;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Settings;
import dev.rejob.kube.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * Keeps a skipped Job from its TTL while its GitOps tool would only create it again, to be skipped again. The TTL counts from
 * the time of the Complete condition, so Rejob moves that ahead: a little at a time, and only while the proof holds. Once
 * it does not, or Rejob is gone, the TTL removes the Job and the tool's next create runs.
 */
record TtlExtension(RunStore store, Job job) {
    private static final Duration NOTICE = Duration.ofSeconds(20);
    private static final Duration STEP = Duration.ofSeconds(40);

    /** Returns how long it is until the next look, if there is to be one. */
    Optional<Duration> prolong(Tracking tracking, Deadline deadline) {
        JsonNode ttl = job.spec().path("ttlSecondsAfterFinished");
        if (!SkipMark.on(job)
                || !ttl.isInt()
                || !GitOpsTool.createsMissingJobs(job)
                || HookEvents.in(job.annotations()).any()) {
            return Optional.empty();
        }
        Instant due =
                job.finishedAt().orElse(deadline.now()).plusSeconds(ttl.asInt()).minus(NOTICE);
        if (due.isAfter(deadline.now())) {
            return Optional.of(Duration.between(deadline.now(), due));
        }
        if (!wouldBeSkipped(tracking.settings(), deadline)) {
            return Optional.empty();
        }
        JsonNode conditions = job.status().path("conditions").deepCopy();
        String later = deadline.now().plus(STEP).truncatedTo(ChronoUnit.SECONDS).toString();
        Json.items(conditions)
                .filter(condition -> Json.text(condition.path("type")).equals("Complete"))
                .forEach(condition -> ((ObjectNode) condition).put("lastTransitionTime", later));
        store.jobs
                .amendStatus(job, Json.object().set("conditions", conditions), deadline)
                .conclusive();
        return Optional.of(STEP.minus(NOTICE));
    }

    private boolean wouldBeSkipped(Settings settings, Deadline deadline) {
        JobRequest.Create again = new JobRequest.Create(job, Requester.NOBODY, true);
        return new Launcher(store)
                .decide(again, settings, deadline)
                .result()
                .verdict()
                .is(Verdict.Kind.SKIP);
    }
}
