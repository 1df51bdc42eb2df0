package dev.rejob.cli.check;

import dev.rejob.core.decision.DecisionResult;
import dev.rejob.core.decision.DryRunVerdict;
import dev.rejob.core.decision.Finding;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.Outcome;
import dev.rejob.core.decision.Update;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.SpecFields;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * An action with its grounds.
 *
 * @param reason whole sentences, or empty
 * @param remedy how to get a refused change through, or empty
 * @param waits the deploy would first have to wait for a run to end
 */
public record PredictedAction(Action action, Optional<Diff> diff, String reason, String remedy, boolean waits) {

    PredictedAction(Action action, Optional<Diff> diff, String reason, String remedy) {
        this(action, diff, reason, remedy, false);
    }

    static PredictedAction unknown(Optional<Diff> diff, String reason, String remedy) {
        return new PredictedAction(Action.UNKNOWN, diff, reason, remedy);
    }

    static PredictedAction of(Action action) {
        return new PredictedAction(action, Optional.empty(), "", "");
    }

    static PredictedAction refused(Optional<Diff> diff, Obstacle obstacle) {
        return new PredictedAction(Action.REFUSE, diff, obstacle.cause(), obstacle.remedy());
    }

    /** Predicts from a simulated decision. */
    static PredictedAction of(DecisionResult result, Update update) {
        DryRunVerdict told = result.preview();
        return ofUpdate(
                told,
                update,
                result.verdict().finding().map(Finding::diff),
                told.outcome() == Outcome.ALLOWED ? update.incoming() : update.mutablePart());
    }

    /** The result is the Job that would be stored if Rejob had nothing to rule on. */
    static PredictedAction ofUpdate(DryRunVerdict verdict, Update update, Optional<Diff> diff, Job result) {
        return switch (verdict.outcome()) {
            case ALLOWED, UNCHANGED -> accepted(update, result);
            default -> of(verdict, diff);
        };
    }

    static PredictedAction ofCreate(DryRunVerdict verdict) {
        return of(verdict, Optional.empty());
    }

    private static PredictedAction of(DryRunVerdict verdict, Optional<Diff> diff) {
        Action action =
                switch (verdict.outcome()) {
                    case ALLOWED, STARTED -> Action.CREATE;
                    case UNCHANGED -> Action.UNCHANGED;
                    case RECREATED -> Action.RECREATE;
                    case SKIPPED -> Action.SKIP;
                    case KEPT -> Action.KEEP;
                    case IGNORED -> Action.IGNORE;
                    case REJECTED -> Action.REJECT;
                    case REFUSED -> Action.REFUSE;
                    case PREVIEWED, WAITING, RETRIED, AUDITED, UNVERIFIED, UNAVAILABLE, ERROR -> Action.UNKNOWN;
                };
        return new PredictedAction(action, diff, verdict.reason(), verdict.remedy(), verdict.waits());
    }

    /** Predicts an update that Kubernetes accepts, and that leaves the given Job. */
    static PredictedAction accepted(Update update, Job result) {
        Diff diff = Diff.between(update.live(), result);
        if (!diff.isEmpty()) {
            return new PredictedAction(
                    Action.UPDATE, Optional.of(diff), "Kubernetes allows this change on such a Job.", "");
        }
        Set<String> fields = new TreeSet<>();
        update.live().spec().fieldNames().forEachRemaining(fields::add);
        result.spec().fieldNames().forEachRemaining(fields::add);
        fields.removeIf(field -> !SpecFields.MUTABLE.contains(field)
                || update.live().spec().path(field).equals(result.spec().path(field)));
        return fields.isEmpty()
                ? of(Action.UNCHANGED)
                : new PredictedAction(
                        Action.UPDATE,
                        Optional.empty(),
                        "Only mutable fields differ: " + Text.plain(String.join(", ", fields)) + ".",
                        "");
    }

    PredictedAction because(String more) {
        return new PredictedAction(action, diff, (reason + " " + more).strip(), remedy, waits);
    }

    /** Returns another action with the same diff and reason. */
    PredictedAction as(Action other) {
        return new PredictedAction(other, diff, reason, remedy, waits);
    }

    PredictedAction withDiff(Optional<Diff> other) {
        return new PredictedAction(action, other, reason, remedy, waits);
    }

    PredictedAction byUnreadPolicy(String policy) {
        return because("Rejob answered by a policy that you may not read: " + policy + ".");
    }
}
