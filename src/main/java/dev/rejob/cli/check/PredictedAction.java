package dev.rejob.cli.check;

import dev.rejob.core.decision.DryRunVerdict;
import dev.rejob.core.decision.Obstacle;
import java.util.List;
import java.util.stream.Stream;

/**
 * An action with its grounds.
 *
 * @param diff the lines of the changes, if there are any
 * @param reason whole sentences, or empty
 * @param remedy how to get a refused change through, or empty
 */
record PredictedAction(Action action, List<String> diff, String reason, String remedy, List<String> warnings) {

    static PredictedAction of(Action action) {
        return of(action, "", "");
    }

    static PredictedAction of(Action action, String reason, String remedy) {
        return new PredictedAction(action, List.of(), reason, remedy, List.of());
    }

    static PredictedAction refused(Obstacle obstacle) {
        return of(Action.REFUSE, obstacle.cause(), obstacle.remedy());
    }

    static PredictedAction of(DryRunVerdict verdict) {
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
        PredictedAction predicted = of(action, verdict.reason(), verdict.remedy());
        return verdict.waits()
                ? predicted.warning(List.of(
                        "Whether it ends in time is not known. To hold the pipeline until it has, give --wait."))
                : predicted;
    }

    /** Returns another action on other grounds, with the same diff and warnings. */
    PredictedAction instead(Action other, String otherReason, String otherRemedy) {
        return new PredictedAction(other, diff, otherReason.strip(), otherRemedy, warnings);
    }

    PredictedAction because(String more) {
        return instead(action, reason + " " + more, remedy);
    }

    PredictedAction as(Action other) {
        return instead(other, reason, remedy);
    }

    PredictedAction withDiff(List<String> lines) {
        return new PredictedAction(action, lines, reason, remedy, warnings);
    }

    PredictedAction warning(List<String> more) {
        List<String> all = Stream.concat(warnings.stream(), more.stream()).toList();
        return new PredictedAction(action, diff, reason, remedy, all);
    }

    PredictedAction byUnreadPolicy(String policy) {
        return policy.isEmpty() ? this : because("Rejob answered by a policy that you may not read: " + policy + ".");
    }
}
