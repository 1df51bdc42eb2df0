package dev.rejob.admission.wire;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.decision.Answer;
import dev.rejob.core.decision.DoctorProbe;
import dev.rejob.core.decision.Fallback;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.Outcome;
import dev.rejob.core.decision.StartRequest;
import dev.rejob.core.decision.Update;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Json;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/** Counts each decision and writes one line of JSON for it. */
public final class DecisionLog {
    private static final Logger LOG = Logger.getLogger("rejob.decisions");
    private static final int NAME_LENGTH = 253;

    private final Map<Outcome, Counter> counters = new EnumMap<>(Outcome.class);
    private final Counter shed;
    private final Consumer<String> lines;
    private final boolean audit;
    private final boolean hideArguments;

    public DecisionLog(MeterRegistry meters, boolean audit, boolean hideArguments) {
        this(meters, LOG::info, audit, hideArguments);
    }

    /** For decisions on no real Job. */
    public static DecisionLog silent() {
        return new DecisionLog(new SimpleMeterRegistry(), line -> {}, false, false);
    }

    private DecisionLog(MeterRegistry meters, Consumer<String> lines, boolean audit, boolean hideArguments) {
        this.lines = lines;
        this.audit = audit;
        this.hideArguments = hideArguments;
        shed = Counter.builder("rejob.reviews.shed")
                .description("Reviews sent away because Rejob had too many")
                .register(meters);
        for (Outcome outcome : Outcome.values()) {
            counters.put(
                    outcome,
                    Counter.builder("rejob.decisions")
                            .description("Reviews of Job updates and creates, by outcome")
                            .tag("outcome", outcome.toString())
                            .register(meters));
        }
    }

    /** The details are further fields, none of which may hold an env value or an argument. */
    public void record(JobRequest request, Outcome outcome, Map<String, String> details) {
        requireNonNull(counters.get(outcome)).increment();
        ObjectNode line = Json.object()
                .put("time", Instant.now().toString())
                .put("outcome", outcome.toString())
                .put("namespace", Text.clip(request.job().namespace(), NAME_LENGTH))
                .put("job", Text.clip(request.job().nameOrPrefix(), NAME_LENGTH))
                .put("uid", Text.clip(request.job().uid(), NAME_LENGTH))
                .put("user", Text.clip(request.requester().name(), NAME_LENGTH))
                .put("dryRun", request.dryRun());
        details.forEach(line::put);
        lines.accept(line.toString());
    }

    /** Answers without a decision, and records that. In audit, Rejob changes nothing even then. */
    public Answer fallBack(JobRequest request, Fallback fallback) {
        if (DoctorProbe.is(request)) {
            return DoctorProbe.answer(fallback);
        }
        record(request, fallback.outcome(), Map.of());
        if (audit || !(request instanceof StartRequest start)) {
            return Answer.Allowed.untouched();
        }
        return start instanceof Update update
                ? fallback.answer(update.hidingArguments(hideArguments), Instant.now())
                : Fallback.undecided(start);
    }

    /** Sends a review away for lack of room, and records that. */
    public Answer shed(JobRequest request, Duration retryAfter) {
        shed.increment();
        record(request, request.dryRun() ? Outcome.UNAVAILABLE : Outcome.WAITING, Map.of("cause", Fallback.BUSY));
        if (audit || !(request instanceof StartRequest start)) {
            return Answer.Allowed.untouched();
        }
        return start instanceof Update update
                ? Fallback.busy(update.hidingArguments(hideArguments), retryAfter, Instant.now())
                : Fallback.busy(start, retryAfter);
    }

    /** Sends away a review that there was no room to read, and counts that. */
    Answer shedUnread(boolean dryRun) {
        shed.increment();
        return audit ? Answer.Allowed.untouched() : Fallback.unread(dryRun);
    }
}
