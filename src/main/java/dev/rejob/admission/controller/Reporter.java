package dev.rejob.admission.controller;

import dev.rejob.admission.wire.DecisionLog;
import dev.rejob.core.decision.Answer;
import dev.rejob.core.decision.CreateAudit;
import dev.rejob.core.decision.Fallback;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.Outcome;
import dev.rejob.core.decision.Update;
import dev.rejob.core.decision.Verdict;
import dev.rejob.core.decision.VerdictReport;
import dev.rejob.core.diff.Text;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.RunKey;
import dev.rejob.kube.Events;
import dev.rejob.kube.Events.About;
import dev.rejob.runs.swap.Swap;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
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

    void passed(JobRequest request) {
        log.record(request, Outcome.ALLOWED, Map.of());
    }

    void decided(Update update, Verdict verdict) {
        VerdictReport report = VerdictReport.of(verdict);
        Outcome outcome = report.outcome();
        // A real swap is reported when it has ended.
        log.record(update, outcome == Outcome.RECREATED ? Outcome.PREVIEWED : outcome, details(report));
        boolean refused = outcome == Outcome.REJECTED || outcome == Outcome.REFUSED;
        Events.Type type = refused ? Events.Type.WARNING : Events.Type.NORMAL;
        message(update, report, false)
                .ifPresent(text -> events.emit(About.job(update.live()), type, report.event(), text));
    }

    void swapped(Update update, Verdict verdict, Swap.Done done, Duration time) {
        swapTime.record(time);
        VerdictReport report = VerdictReport.of(verdict);
        Map<String, String> details = details(report);
        details.put("newUid", done.created().uid());
        details.put("record", done.record().id());
        log.record(update, report.outcome(), details);
        String where = " New uid %s, record %s."
                .formatted(done.created().uid(), done.record().id());
        message(update, report, false)
                .ifPresent(text ->
                        events.emit(About.job(done.created()), Events.Type.NORMAL, report.event(), text + where));
    }

    /** The sweep writes the Event, once it knows whether the Job is really missing. */
    void unfinished(Update update, Verdict verdict, Swap.Unfinished swap) {
        Map<String, String> details = details(VerdictReport.of(verdict));
        details.put("cause", Text.clip(swap.cause(), SUMMARY_LENGTH));
        details.put("record", swap.record().id());
        log.record(update, Outcome.ERROR, details);
    }

    void audited(Update update, VerdictReport would) {
        Map<String, String> details = details(would);
        details.put("would", would.outcome().toString());
        log.record(update, Outcome.AUDITED, details);
        message(update, would, true)
                .ifPresent(text -> events.emit(
                        About.job(update.live()),
                        Events.Type.NORMAL,
                        "Audited",
                        would.outcome().toString(),
                        text));
    }

    void created(JobRequest.Create create, Settings settings, Outcome outcome, String cause) {
        Map<String, String> details =
                new LinkedHashMap<>(Map.of("policy", settings.run().describe()));
        details.put("key", RunKey.of(create.job(), settings).key());
        if (!cause.isEmpty()) {
            details.put("cause", cause);
        }
        log.record(create, outcome, details);
        if (outcome == Outcome.REFUSED) {
            // The action names the JobRun, by which rejob why finds the refusal of a Job that never had its name
            // stored.
            emit(
                    create,
                    Events.Type.WARNING,
                    "Refused",
                    RunKey.of(create.job(), settings).objectName(),
                    "The Job was not created. %s Policy: %s."
                            .formatted(cause, settings.run().describe()));
        }
    }

    void audited(JobRequest.Create create, CreateAudit.Notice would) {
        log.record(create, Outcome.AUDITED, Map.of("would", would.outcome().toString()));
        emit(create, Events.Type.NORMAL, "Audited", would.outcome().toString(), would.text());
    }

    private void emit(JobRequest.Create create, Events.Type type, String reason, String action, String message) {
        if (!create.dryRun()) {
            About about = About.job(create.job().namespace(), create.job().baseName(), "");
            events.emit(
                    about,
                    type,
                    reason,
                    action,
                    message + " Requested by " + Text.clip(create.requester().name(), 160) + ".");
        }
    }

    Answer fault(JobRequest request, String cause) {
        return log.fallBack(request, Fallback.FAULT)
                .match(
                        allowed -> allowed,
                        denied -> Answer.Denied.forbidden(denied.message() + " The cause: " + Text.clip(cause, 360))
                                .withWarnings(denied.warnings()));
    }

    /** The text of the Event, if there is to be one. */
    private static Optional<String> message(Update update, VerdictReport report, boolean forecast) {
        if (update.dryRun()) {
            return Optional.empty();
        }
        String requester = Text.clip(update.requester().name(), 160);
        return report.hidingArguments()
                .notice(update.live(), forecast, SUMMARY_LENGTH)
                .map(text -> text
                        + ". Requested by %s for uid %s."
                                .formatted(requester, update.live().uid()));
    }

    private static Map<String, String> details(VerdictReport report) {
        Map<String, String> details = new LinkedHashMap<>();
        report.hidingArguments().finding().ifPresent(finding -> {
            details.put("policy", finding.policy());
            details.put("changes", finding.summary(SUMMARY_LENGTH));
        });
        if (!report.cause().isEmpty()) {
            details.put("cause", report.cause());
        }
        return details;
    }
}
