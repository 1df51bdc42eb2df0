package dev.rejob.core.decision;

import dev.rejob.core.diff.Text;
import dev.rejob.core.policy.Settings;
import java.util.stream.Collectors;

/** Turns the verdict on a create into what {@code rejob check} is told. */
record CreatePreview(Settings settings) implements RunVerdict.Cases<DryRunVerdict> {

    @Override
    public DryRunVerdict start(RunVerdict.Start start) {
        return start.reason().kind() == Reason.Kind.NOT_REMEMBERED
                ? new DryRunVerdict(Outcome.ALLOWED, start.reason().text(), "", "", false)
                : verdict(Outcome.STARTED, start.reason().text(), false);
    }

    @Override
    public DryRunVerdict skip(RunVerdict.Skip skip) {
        return verdict(Outcome.SKIPPED, skip.reason().text(), false);
    }

    @Override
    public DryRunVerdict hold(RunVerdict.Hold hold) {
        String reason = hold.then().reason().text();
        if (hold.toStop().isEmpty()) {
            return verdict(Outcome.STARTED, reason + " " + UpdatePreview.waitFor(hold.obstacle()), true);
        }
        String jobs = hold.toStop().stream()
                .map(job -> "Job \"" + Text.clip(job.name(), 63) + "\"")
                .collect(Collectors.joining(" and "));
        return verdict(Outcome.STARTED, reason + " The run of " + jobs + " would be stopped for it.", false);
    }

    @Override
    public DryRunVerdict deny(RunVerdict.Deny deny) {
        return DryRunVerdict.refused(deny.obstacle(), settings.run().describe());
    }

    private DryRunVerdict verdict(Outcome outcome, String reason, boolean waits) {
        return new DryRunVerdict(outcome, reason, "", settings.run().describe(), waits);
    }
}
