package dev.rejob.admission.controller;

import dev.rejob.admission.wire.DecisionLog;
import dev.rejob.core.decision.Answer;
import dev.rejob.core.decision.DecisionResult;
import dev.rejob.core.decision.Fallback;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.Outcome;
import dev.rejob.core.decision.StartRequest;
import dev.rejob.core.decision.Verdict;
import dev.rejob.core.decision.Verdict.Kind;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.run.RunKey;
import dev.rejob.kube.Events;
import dev.rejob.kube.Events.About;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Tells of each decision in the log and the metrics and, unless it was a dry run, in an Event on the Job. These travel
 * far, so they get no value of a command or an argument.
 */
public final class Reporter {
    private static final int SUMMARY_LENGTH = 600;

    private final DecisionLog log;
    private final Events events;
    private final Timer swapTime;

    public Reporter(DecisionLog log, Events events, MeterRegistry meters) {
        this.log = log;
        this.events = events;
        this.swapTime = Timer.builder("rejob.swap.duration")
                .description("Time from storing the backup to handing the new Job back")
                .serviceLevelObjectives(IntStream.of(25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000)
                        .mapToObj(Duration::ofMillis)
                        .toArray(Duration[]::new))
                .register(meters);
    }

    Answer passed(JobRequest request) {
        log.record(request, Outcome.ALLOWED, Map.of());
        return Answer.Allowed.untouched();
    }

    void decided(DecisionResult result) {
        StartRequest review = result.request();
        Verdict verdict = result.verdict();
        boolean previewed = review.dryRun()
                && (verdict.is(Kind.SKIP) || (verdict.is(Kind.RUN) && result.outcome() != Outcome.STARTED));
        log.record(review, previewed ? Outcome.PREVIEWED : result.outcome(), details(result));
        result.created().ifPresent(job -> swapTime.record(Duration.between(result.time(), Instant.now())));
        Events.Type type =
                verdict.is(Kind.REJECT) || verdict.is(Kind.REFUSE) ? Events.Type.WARNING : Events.Type.NORMAL;
        // A create's action names the JobRun, by which rejob why finds the refusal of a Job that was never stored.
        result.event().ifPresent(reason -> {
            String action = review.isCreate() ? key(result).objectName() : "";
            emit(review, result, type, reason, action);
        });
    }

    void audited(JobRequest review, DecisionResult would) {
        Map<String, String> details = details(would);
        details.put("would", would.outcome().toString());
        log.record(review, Outcome.AUDITED, details);
        emit(review, would, Events.Type.NORMAL, "Audited", would.outcome().toString());
    }

    /** A create that runs needs no notice when it is enforced. In an audit it gets one, with the reason that its run would have. */
    static Optional<String> notice(DecisionResult result, boolean hideArguments, int room) {
        return result.outcome() == Outcome.STARTED
                ? Optional.of("Job \"%s\" would run, policy %s: %s"
                        .formatted(
                                Text.clip(result.request().job().baseName(), 63),
                                result.policy(),
                                result.verdict().reason().text()))
                : result.notice(hideArguments, room);
    }

    Answer fault(JobRequest request, String cause) {
        return log.fallBack(request, Fallback.FAULT)
                .match(
                        allowed -> allowed,
                        denied -> Answer.Denied.forbidden(denied.message() + " The cause: " + Text.clip(cause, 360))
                                .withWarnings(denied.warnings()));
    }

    private void emit(JobRequest review, DecisionResult result, Events.Type type, String reason, String action) {
        if (review.dryRun()) {
            return;
        }
        Job job = review.job();
        String requester = "Requested by " + Text.clip(review.requester().name(), 160);
        About about = result.request().isCreate()
                ? About.job(job.namespace(), job.baseName(), "")
                : About.job(result.created().orElse(job));
        String swap = result.created()
                .map(created -> " New uid %s, record %s.".formatted(created.uid(), result.record()))
                .orElse("");
        notice(result, true, SUMMARY_LENGTH)
                .map(notice -> result.request().isCreate()
                        ? notice + " " + requester + "."
                        : notice + ". " + requester + " for uid " + job.uid() + "." + swap)
                .ifPresent(text -> events.emit(about, type, reason, action, text));
    }

    private static Map<String, String> details(DecisionResult result) {
        Map<String, String> details = new LinkedHashMap<>();
        result.verdict().finding().ifPresent(finding -> {
            details.put("policy", result.policy());
            if (result.request().isCreate()) {
                details.put("key", key(result).key());
            } else {
                details.put("changes", finding.hidingArguments().summary(SUMMARY_LENGTH));
            }
        });
        String cause =
                result.outcome() == Outcome.STARTED ? result.verdict().reason().text() : result.cause();
        details.put("cause", Text.clip(cause, SUMMARY_LENGTH));
        details.put("newUid", result.created().map(Job::uid).orElse(""));
        details.put("record", result.record());
        details.values().removeIf(String::isEmpty);
        return details;
    }

    private static RunKey key(DecisionResult result) {
        return RunKey.of(result.request().job(), result.verdict().settings());
    }
}
