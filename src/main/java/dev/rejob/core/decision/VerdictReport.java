package dev.rejob.core.decision;

import dev.rejob.core.decision.Verdict.Accept;
import dev.rejob.core.decision.Verdict.Ignore;
import dev.rejob.core.decision.Verdict.Keep;
import dev.rejob.core.decision.Verdict.Recreate;
import dev.rejob.core.decision.Verdict.Refuse;
import dev.rejob.core.decision.Verdict.Reject;
import dev.rejob.core.decision.Verdict.Ruling;
import dev.rejob.core.decision.Verdict.Wait;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Interruption;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.policy.WhenRunning;
import java.util.Optional;

/**
 * How a verdict is told of in a warning, an Event, the log and the metrics.
 *
 * @param finding empty unless there was a real change
 * @param effect what became of the Job, to follow "was" or "would be"
 * @param event the reason of its Event
 * @param cause what stood in the way, or empty
 */
public record VerdictReport(Outcome outcome, Optional<Finding> finding, String effect, String event, String cause) {
    public static VerdictReport of(Verdict verdict) {
        return verdict.match(new Reporting());
    }

    private static final class Reporting implements Verdict.Cases<VerdictReport> {
        @Override
        public VerdictReport accept(Accept accept) {
            return noChange(Outcome.ALLOWED);
        }

        @Override
        public VerdictReport unchanged() {
            return noChange(Outcome.UNCHANGED);
        }

        @Override
        public VerdictReport newPass() {
            return noChange(Outcome.RETRIED);
        }

        @Override
        public VerdictReport ignore(Ignore ignore) {
            return on(ignore, Outcome.IGNORED, "kept as the changes are ignored", "Ignored", "");
        }

        @Override
        public VerdictReport keep(Keep keep) {
            return on(keep, Outcome.KEPT, keep.revert() ? "kept on a revert" : "kept", "Kept", "");
        }

        @Override
        public VerdictReport reject(Reject reject) {
            return on(
                    reject,
                    Outcome.REJECTED,
                    "refused a change",
                    "Rejected",
                    reject.obstacle().map(Obstacle::cause).orElse(""));
        }

        @Override
        public VerdictReport refuse(Refuse refuse) {
            String cause = refuse.obstacle().cause();
            String effect = "refused a change (" + Text.clip(cause.replaceFirst("\\.$", ""), 120) + ")";
            return on(refuse, Outcome.REFUSED, effect, "Refused", cause);
        }

        @Override
        public VerdictReport await(Wait wait) {
            String cause = wait.obstacle().cause();
            return wait.interrupt()
                    ? on(wait, Outcome.WAITING, "suspended to be replaced", "Interrupted", cause)
                    : on(wait, Outcome.WAITING, "waited for", "Waiting", cause);
        }

        @Override
        public VerdictReport recreate(Recreate recreate) {
            String effect = (Interruption.on(recreate.old()).isPresent()
                            ? "interrupted, which stopped its run, and "
                            : "")
                    + (SkipMark.on(recreate.fresh())
                            ? "replaced with an earlier template that does not run again"
                            : recreate.revert() ? "replaced with an earlier template that runs again" : "replaced")
                    + circumstance(recreate);
            return on(recreate, Outcome.RECREATED, effect, "Recreated", "");
        }
    }

    private static VerdictReport noChange(Outcome outcome) {
        return new VerdictReport(outcome, Optional.empty(), "", "", "");
    }

    private static VerdictReport on(Ruling ruling, Outcome outcome, String effect, String event, String cause) {
        return new VerdictReport(outcome, Optional.of(ruling.finding()), effect, event, cause);
    }

    private static String circumstance(Recreate recreate) {
        if (recreate.waitsFor().isPresent()) {
            return " once another run under its key has ended";
        }
        if (!Safeguards.running(recreate.old(), recreate.pods())) {
            return recreate.pods().stream().anyMatch(Pod::crashLooping) ? ", which stops its crash loop" : "";
        }
        return recreate.finding().settings().whenRunning() == WhenRunning.INTERRUPT
                ? " once its run has been stopped"
                : " once it has stopped";
    }

    /** Hides argument values, for an Event or a log, which more people read than the answer. */
    public VerdictReport hidingArguments() {
        return new VerdictReport(outcome, finding.map(Finding::hidingArguments), effect, event, cause);
    }

    /** One line on what was done to the Job, or in a forecast would be. Empty unless there was a real change. */
    public Optional<String> notice(Job job, boolean forecast, int room) {
        return finding.map(found -> {
            String tense = forecast ? "would be" : "was";
            String head =
                    "Job \"%s\" %s %s, policy %s: ".formatted(Text.clip(job.name(), 63), tense, effect, found.policy())
                            + (outcome == Outcome.KEPT || outcome == Outcome.IGNORED ? "not applied: " : "");
            return Text.clip(head + found.summary(Math.max(40, room - head.length())), room);
        });
    }
}
