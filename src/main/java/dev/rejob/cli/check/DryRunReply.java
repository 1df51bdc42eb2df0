package dev.rejob.cli.check;

import dev.rejob.cli.check.manifest.ServerDefaults;
import dev.rejob.core.decision.DryRunVerdict;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.Outcome;
import dev.rejob.core.decision.Update;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.diff.Redactor;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.kube.Reply;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What the API server, and Rejob behind it, answered to the dry run of a request for this Job. Rejob's verdict comes as
 * data. The API server has only words for some of its own.
 */
record DryRunReply(Reply reply, Job manifest) {
    private static final Pattern DENIED_BY_REJOB =
            Pattern.compile("admission webhook \"[a-z-]+\\.rejob\\.dev\" denied the request");
    private static final Pattern UNKNOWN_FIELD = Pattern.compile("unknown field \".*\"");

    /** Empty if the request did not reach Rejob, or Rejob is in audit. */
    Optional<DryRunVerdict> verdict() {
        return DryRunVerdict.in(reply.warnings());
    }

    /** Whether a Rejob that knows no plans has answered, with words that are meant for people. */
    boolean fromOtherRelease() {
        return verdict().isEmpty()
                && (DENIED_BY_REJOB.matcher(reply.message()).lookingAt()
                        || reply.warnings().stream().anyMatch(warning -> warning.startsWith("Job \"")));
    }

    /** Whether the user may not send such a request at all, which says nothing about the Job. */
    boolean unauthorized() {
        return reply.code() == 403
                && reply.message().matches("(?s).*is forbidden: User \".*\" cannot \\w+ resource .*");
    }

    /** Whether there was no room or no time to decide, so that it is worth asking again. */
    boolean busy() {
        return verdict().isPresent()
                ? verdict().get().equals(DryRunVerdict.UNDECIDED)
                : reply.code() == 429 || reply.code() == 504;
    }

    /** A server-side apply that does not fit the schema gets 500. */
    DryRunReply conclusive() {
        if (!reply.message().startsWith("failed to create typed patch object") && !busy() && !deniedByRejob()) {
            reply.conclusive();
        }
        return this;
    }

    /** A request that Rejob lets through can still fail after it. */
    boolean deniedByRejob() {
        return verdict()
                .filter(verdict -> List.of(Outcome.REJECTED, Outcome.REFUSED, Outcome.WAITING)
                        .contains(verdict.outcome()))
                .isPresent();
    }

    List<String> unknownFields() {
        return reply.warnings().stream()
                .filter(warning -> UNKNOWN_FIELD.matcher(warning).matches())
                .map(warning -> Text.clip(warning, 200))
                .toList();
    }

    /** Describes a refusal that did not come from Rejob. */
    Obstacle obstacle(Job live) {
        boolean conflict = reply.conflict() && reply.message().startsWith("Apply failed");
        String words = conflict ? reply.message().replace('\n', ' ') : reply.objection();
        return new Obstacle(
                "The API server would not accept it: " + Text.clip(new Redactor(manifest, live).message(words), 600),
                conflict
                        ? "Take the field out of the manifest, or deploy with --force-conflicts."
                        : "Correct it, then deploy again.");
    }

    /** The answer decides. The simulation lends its whole diff, and its words for a rejection that is not Rejob's. */
    PredictedAction toUpdate(Update update, PredictedAction simulated, boolean expectsRejob) {
        Optional<Diff> diff =
                simulated.diff().or(() -> Optional.of(update.diff())).filter(changes -> !changes.isEmpty());
        if (busy()) {
            return PredictedAction.unknown(
                    diff, "Its dry run got no decision in time.", "Check again. If it stays so:  rejob doctor");
        }
        if (reply.ok()) {
            Job result = ServerDefaults.apply(new Job(reply.orThrow())).hidingArguments(manifest.argumentsHidden());
            return PredictedAction.ofUpdate(verdict().orElse(DryRunVerdict.of(Outcome.ALLOWED)), update, diff, result);
        }
        if (deniedByRejob()) {
            return PredictedAction.ofUpdate(verdict().orElseThrow(), update, diff, update.live());
        }
        if (!reply.immutable()) {
            return PredictedAction.refused(diff, obstacle(update.live()));
        }
        if (verdict().isEmpty() && expectsRejob) {
            return new PredictedAction(
                    Action.REJECT,
                    diff,
                    "Kubernetes refuses the change, and Rejob did not answer.",
                    "To see why:  rejob doctor");
        }
        return simulated.action() == Action.REJECT
                ? simulated
                : new PredictedAction(
                        Action.REJECT, diff, "", obstacle(update.live()).remedy());
    }
}
