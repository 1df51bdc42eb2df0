package dev.rejob.cli.check;

import dev.rejob.core.decision.DryRunVerdict;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.Outcome;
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
 *
 * @param hypothetical the check is of another policy than the installed one
 */
record DryRunReply(Reply reply, Job manifest, boolean hypothetical) {
    private static final Pattern DENIED_BY_REJOB =
            Pattern.compile("admission webhook \"[a-z-]+\\.rejob\\.dev\" denied the request");
    private static final Pattern UNKNOWN_FIELD = Pattern.compile("unknown field \".*\"");

    /** Empty if the request did not reach Rejob, or Rejob is in audit. */
    Optional<DryRunVerdict> verdict() {
        return DryRunVerdict.in(reply.warnings());
    }

    /** The policy by which Rejob answered, in its words; or empty. */
    String policy() {
        return verdict().map(DryRunVerdict::policy).orElse("");
    }

    /** Whether a Rejob that knows no plans has answered, with words that are meant for people. */
    boolean fromOtherRelease() {
        return verdict().isEmpty()
                && (DENIED_BY_REJOB.matcher(reply.message()).lookingAt()
                        || reply.warnings().stream().anyMatch(warning -> warning.startsWith("Job \"")));
    }

    /** Whether Rejob's part in the answer counts. If not, its decision has to be simulated. */
    boolean decides() {
        return !hypothetical && !fromOtherRelease();
    }

    /** Whether the request fails, and not on Rejob's word. */
    boolean refusedByOthers() {
        return !reply.ok() && !busy() && !deniedByRejob() && !fromOtherRelease();
    }

    boolean mayBeAboutPlan() {
        return refusedByOthers() && verdict().isEmpty() && !reply.conflict() && !reply.notFound();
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
}
