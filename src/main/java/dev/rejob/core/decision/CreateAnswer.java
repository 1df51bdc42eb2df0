package dev.rejob.core.decision;

import dev.rejob.core.decision.Answer.Allowed;
import dev.rejob.core.decision.Answer.Denied;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.RunMode;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunToken;
import java.util.ArrayList;
import java.util.List;

/** Turns the result of a create into its answer. */
record CreateAnswer(DecisionResult result) {
    Answer answer() {
        Verdict verdict = result.verdict();
        return switch (verdict.kind()) {
            case PASS, UNCHANGED, NEW_PASS, IGNORE, KEEP -> passed();
            case REJECT, REFUSE, FAULT -> Denied.forbidden(refusal());
            case NAME_TAKEN ->
                Denied.nameTaken(job().name(), verdict.objection().orElseThrow());
            case WAIT ->
                Denied.tryLater(refusal(), verdict.awaited().orElseThrow().retryAfter());
            case RUN -> started();
            case SKIP -> skipped();
        };
    }

    /** The chart's guard asks for a stamp wherever it takes the setting for "once", as it may do before Rejob does. */
    private Answer passed() {
        Stamp stamp = result.stamp();
        boolean untouched =
                stamp.equals(Stamp.SEEN) && (settings().run().mode() == RunMode.WHEN_CHANGED || !stamp.fitsOn(job()));
        Job asked = result.request().fresh();
        return Allowed.as(job(), untouched ? asked : stamp.onto(asked));
    }

    private Answer started() {
        Verdict verdict = result.verdict();
        List<String> warnings = new ArrayList<>(settings().warnings());
        if (verdict.reason().kind() == Reason.Kind.NO_PROOF) {
            warnings.add(Notice.subject(job())
                    + (result.request().dryRun() ? " would run: " : " runs: ")
                    + verdict.reason().text());
        }
        verdict.stopped()
                .forEach(job -> warnings.add("Job \"" + Text.clip(job.name(), 63)
                        + "\" was suspended for this one, which stopped its run."));
        result.notice(false, Answer.WARNING_LENGTH).ifPresent(warnings::add);
        return Allowed.as(job(), result.stamp().onto(result.request().fresh())).withWarnings(warnings);
    }

    private Answer skipped() {
        Reason reason = result.verdict().reason();
        String note = String.join(" ", reason.text(), uncompared(), waysOut());
        Job skipped = SkipMark.skip(
                result.request().fresh(), reason.standsFor(), settings().run().describe(), note);
        return Allowed.as(job(), result.stamp().onto(skipped))
                .withWarnings(List.of(
                        result.notice(false, Answer.WARNING_LENGTH).orElseThrow(), uncompared(), waysOut(), always()))
                .withWarnings(settings().warnings());
    }

    private String uncompared() {
        if (settings().run().once()) {
            return "Not compared: its spec and configuration. The Job runs once, however they have changed.";
        }
        String ignored = settings().ignoreChanges().equals(IgnoreChanges.NONE) ? "" : "what ignore-changes names, ";
        return "Not compared: " + ignored + "what the image's tag stands for, and the data that the Job works on.";
    }

    private String waysOut() {
        boolean byToken = RunObstacles.against(RunToken.RERUN, settings()).isEmpty();
        return (byToken ? Advice.runAnyway() + " If its data was wiped:  " : "To have the next create run:  ")
                + Advice.rejob("forget", RunKey.of(job(), settings()));
    }

    private String always() {
        return "A skipped Job has no pod, and so no log. To have it run on every deploy, "
                + (settings().run().origin().enforced()
                        ? "ask whoever runs Rejob for run: always."
                        : Advice.setRun(RunMode.ALWAYS));
    }

    private String refusal() {
        Obstacle obstacle = result.verdict().objection().orElseThrow();
        String policy =
                settings().problems().isEmpty() ? " Policy: " + settings().run().describe() + "." : "";
        return Notice.subject(job()) + " was not created. " + obstacle.causeForRequester() + "\n" + obstacle.remedy()
                + policy;
    }

    private Job job() {
        return result.request().job();
    }

    private Settings settings() {
        return result.verdict().settings();
    }
}
