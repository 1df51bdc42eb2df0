package dev.rejob.core.decision;

import dev.rejob.core.decision.Verdict.Kind;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Stamp;
import java.time.Instant;
import java.util.Optional;

/**
 * What became of a request. Its answer, its Event, its log line and its preview are all made from this.
 *
 * @param time when it was decided
 * @param stamp for the Job that is created
 * @param created the Job that Rejob itself has created
 * @param record the name of the swap's backup, or empty
 */
public record DecisionResult(
        StartRequest request, Verdict verdict, Instant time, Stamp stamp, Optional<Job> created, String record) {
    static DecisionResult of(StartRequest request, Verdict verdict, Instant time) {
        boolean waits = verdict.awaited().isPresent() && !request.dryRun();
        return new DecisionResult(
                request, waits ? verdict.as(Kind.WAIT) : verdict, time, Stamp.SEEN, Optional.empty(), "");
    }

    public DecisionResult with(Verdict other) {
        return new DecisionResult(request, other, time, stamp, created, record);
    }

    public DecisionResult stamped(Stamp other) {
        return new DecisionResult(request, verdict, time, other, created, record);
    }

    public DecisionResult swapped(Optional<Job> job, String backup) {
        return new DecisionResult(request, verdict, time, stamp, job, backup);
    }

    /** In a dry run, what it would be. */
    public Outcome outcome() {
        boolean create = request.isCreate();
        return switch (verdict.kind()) {
            case PASS -> Outcome.ALLOWED;
            case UNCHANGED -> Outcome.UNCHANGED;
            case NEW_PASS -> Outcome.RETRIED;
            case IGNORE -> Outcome.IGNORED;
            case KEEP -> Outcome.KEPT;
            case REJECT, NAME_TAKEN -> Outcome.REJECTED;
            case REFUSE -> Outcome.REFUSED;
            case WAIT -> Outcome.WAITING;
            case RUN -> !create ? Outcome.RECREATED : verdict.awaited().isPresent() ? Outcome.WAITING : Outcome.STARTED;
            case SKIP -> create ? Outcome.SKIPPED : Outcome.RECREATED;
            case FAULT -> Outcome.ERROR;
        };
    }

    /** The setting that decided, and where it came from. Not for a verdict without a finding. */
    public String policy() {
        return request.isCreate()
                ? verdict.settings().run().describe()
                : verdict.settings().describe();
    }

    /** What stood in the way, in sentences that quote no argument; or empty. */
    public String cause() {
        return verdict.objection().map(Obstacle::cause).orElse("");
    }

    /** For the API server. The nonce is any text that no earlier answer has used. */
    public Answer answer(String nonce) {
        Answer answer = request.update()
                .map(update -> new UpdateAnswer(update, this, nonce).answer())
                .orElseGet(() -> new CreateAnswer(this).answer());
        return request.plan().isPresent() ? preview().onto(answer) : answer;
    }

    /** For {@code rejob check}. */
    public DryRunVerdict preview() {
        return new Preview(this).verdict();
    }

    /** For a warning, or with {@code hideArguments} for an Event, which more people read. */
    public Optional<String> notice(boolean hideArguments, int room) {
        return new Notice(this).text(hideArguments, room);
    }

    /** The reason of the Event, if there is to be one. That of a skipped create is written once its Job exists. */
    public Optional<String> event() {
        if (request.isCreate()) {
            return Optional.of("Refused").filter(reason -> verdict.is(Kind.REFUSE));
        }
        return Optional.ofNullable(
                switch (verdict.kind()) {
                    case PASS, UNCHANGED, NEW_PASS, NAME_TAKEN, FAULT -> null;
                    case IGNORE -> "Ignored";
                    case KEEP -> "Kept";
                    case REJECT -> "Rejected";
                    case REFUSE -> "Refused";
                    case WAIT -> interrupts() ? "Interrupted" : "Waiting";
                    case RUN, SKIP -> "Recreated";
                });
    }

    /** Whether a Job is suspended for this one. */
    boolean interrupts() {
        return verdict.awaited().filter(wait -> !wait.toStop().isEmpty()).isPresent();
    }
}
