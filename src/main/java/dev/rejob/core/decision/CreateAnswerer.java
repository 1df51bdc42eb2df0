package dev.rejob.core.decision;

import dev.rejob.core.decision.Answer.Allowed;
import dev.rejob.core.decision.Answer.Denied;
import dev.rejob.core.decision.RunVerdict.Deny;
import dev.rejob.core.decision.RunVerdict.Hold;
import dev.rejob.core.decision.RunVerdict.Skip;
import dev.rejob.core.decision.RunVerdict.Start;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.HookEvents;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.job.Ticket;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.RunMode;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunToken;
import java.util.List;

/** Turns the verdict on a create into the answer. */
public record CreateAnswerer(JobRequest.Create create, Settings settings, Stamp stamp)
        implements RunVerdict.Cases<Answer> {
    /** Refused here and now: if the stored Job went before the write, this one would be created undecided. */
    public Answer nameTaken() {
        String way = HookEvents.in(create.job().annotations()).any()
                ? "An earlier deploy has left this hook behind. Add before-hook-creation to its delete policy, or delete it:  "
                : "To create it anew, delete it first:  ";
        return Denied.nameTaken(
                create.job().name(),
                "Kubernetes would refuse it without Rejob too. " + way + Advice.kubectl(create.job(), "delete"));
    }

    @Override
    public Answer start(Start start) {
        if (start.reason().kind() == Reason.Kind.NOT_REMEMBERED) {
            // The chart's guard asks for a stamp wherever it takes the setting for "once", as it may do before Rejob
            // does.
            boolean untouched = settings.run().mode() == RunMode.WHEN_CHANGED || !Stamp.SEEN.fitsOn(create.job());
            return Allowed.as(create.job(), untouched ? create.asked() : Stamp.SEEN.onto(create.asked()));
        }
        Answer answer = Allowed.as(create.job(), stamp.onto(create.asked())).withWarnings(settings.warnings());
        if (start.reason().kind() == Reason.Kind.NO_PROOF) {
            answer = answer.withWarning(subject()
                    + (create.dryRun() ? " would run: " : " runs: ")
                    + start.reason().text());
        }
        return answer.withWarnings(start.stopped().stream()
                .map(job ->
                        "Job \"" + Text.clip(job.name(), 63) + "\" was suspended for this one, which stopped its run.")
                .toList());
    }

    @Override
    public Answer skip(Skip skip) {
        String note = String.join(" ", skip.reason().text(), uncompared(), waysOut());
        return Allowed.as(
                        create.job(),
                        stamp.onto(SkipMark.skip(
                                create.asked(),
                                skip.standsFor().uid(),
                                settings.run().describe(),
                                note)))
                .withWarnings(List.of(notice(skip, create.dryRun()), uncompared(), waysOut(), always()))
                .withWarnings(settings.warnings());
    }

    /** A dry run never gets 429. That of a command is refused, so that it deletes no Job which it could not create again. */
    @Override
    public Answer hold(Hold hold) {
        if (!create.dryRun()) {
            return Denied.tryLater(refusal(hold.obstacle()), hold.retryAfter());
        }
        return Ticket.on(create.job()).isPresent()
                ? Denied.forbidden(refusal(hold.obstacle()))
                : start(hold.then())
                        .withWarning(
                                subject() + " would wait. " + hold.obstacle().cause());
    }

    @Override
    public Answer deny(Deny deny) {
        return Denied.forbidden(refusal(deny.obstacle()));
    }

    public String notice(Skip skip, boolean forecast) {
        return "%s %s skipped, policy %s: %s"
                .formatted(
                        subject(),
                        forecast ? "would be" : "was",
                        settings.run().describe(),
                        skip.reason().text());
    }

    public String subject() {
        return "Job \"" + Text.clip(create.job().baseName(), 63) + "\"";
    }

    private String uncompared() {
        if (settings.run().once()) {
            return "Not compared: its spec and configuration. The Job runs once, however they have changed.";
        }
        String ignored = settings.ignoreChanges().equals(IgnoreChanges.NONE) ? "" : "what ignore-changes names, ";
        return "Not compared: " + ignored + "what the image's tag stands for, and the data that the Job works on.";
    }

    private String waysOut() {
        boolean byToken = RunObstacles.against(RunToken.RERUN, settings).isEmpty();
        return (byToken ? Advice.runAnyway() + " If its data was wiped:  " : "To have the next create run:  ")
                + Advice.rejob("forget", RunKey.of(create.job(), settings));
    }

    private String always() {
        return "A skipped Job has no pod, and so no log. To have it run on every deploy, "
                + (settings.run().origin().enforced()
                        ? "ask whoever runs Rejob for run: always."
                        : Advice.setRun(RunMode.ALWAYS));
    }

    private String refusal(Obstacle obstacle) {
        String policy =
                settings.problems().isEmpty() ? " Policy: " + settings.run().describe() + "." : "";
        return subject() + " was not created. " + obstacle.causeForRequester() + "\n" + obstacle.remedy() + policy;
    }
}
