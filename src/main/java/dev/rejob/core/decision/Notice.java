package dev.rejob.core.decision;

import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Interruption;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import dev.rejob.core.policy.Origin;
import dev.rejob.core.policy.RunSettings;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.WhenRunning;
import java.util.Optional;

/** One line on what was done to a Job, or in a dry run would be. */
record Notice(DecisionResult result) {
    /** Empty if there is nothing to tell: an update that changes nothing, or a create that simply runs. */
    Optional<String> text(boolean hideArguments, int room) {
        return result.verdict()
                .finding()
                .flatMap(finding -> result.request().isCreate()
                        ? ofCreate(finding.settings().run())
                        : Optional.of(ofChange(hideArguments ? finding.hidingArguments() : finding, room)));
    }

    static String subject(Job job) {
        return "Job \"" + Text.clip(job.baseName(), 63) + "\"";
    }

    private Optional<String> ofCreate(RunSettings run) {
        String subject = subject(result.request().job());
        String reason = result.verdict().reason().text();
        return switch (result.outcome()) {
            case SKIPPED ->
                Optional.of("%s %s skipped, policy %s: %s".formatted(subject, tense(), run.describe(), reason));
            case WAITING -> Optional.of(subject + " would wait. " + result.cause());
            case REFUSED ->
                Optional.of(
                        result.request().dryRun()
                                ? subject + " would be refused. " + result.cause()
                                : "The Job was not created. %s Policy: %s.".formatted(result.cause(), run.describe()));
            default -> Optional.empty();
        };
    }

    private String ofChange(Finding finding, int room) {
        boolean kept = result.outcome() == Outcome.KEPT || result.outcome() == Outcome.IGNORED;
        String name = Text.clip(result.request().job().name(), 63);
        String head = "Job \"%s\" %s %s, policy %s: %s"
                .formatted(name, tense(), effect(), finding.policy(), kept ? "not applied: " : "");
        return Text.clip(head + finding.summary(Math.max(40, room - head.length())), room);
    }

    private String tense() {
        return result.request().dryRun() ? "would be" : "was";
    }

    private String effect() {
        Verdict verdict = result.verdict();
        boolean revert = verdict.reason().kind() == Reason.Kind.REVERT;
        return switch (verdict.kind()) {
            case PASS, UNCHANGED, NEW_PASS -> "left as it is";
            case IGNORE -> "kept as the changes are ignored";
            case KEEP -> revert ? "kept on a revert" : "kept";
            case REJECT, REFUSE, NAME_TAKEN, FAULT -> "refused a change" + whyRefused();
            case WAIT -> result.interrupts() ? "suspended to be replaced" : "waited for";
            case RUN -> replaced(revert ? " with an earlier template that runs again" : "");
            case SKIP -> replaced(" with an earlier template that does not run again");
        };
    }

    /** Nothing where the policy says it all. */
    private String whyRefused() {
        Settings settings = result.verdict().settings();
        if (!result.cause().isEmpty()) {
            return " (" + Text.clip(result.cause().replaceFirst("\\.$", ""), 120) + ")";
        }
        return settings.run().exemptAs(RunSettings.Exemption.BLANKET_OTHER)
                        && settings.origin().equals(Origin.DEFAULT)
                ? " (its name is not that of a set-up Job)"
                : "";
    }

    private String replaced(String with) {
        Verdict.Replacing swap = result.verdict().swap().orElseThrow();
        String when = result.verdict()
                .awaited()
                .map(wait -> wait.what() != Hold.For.OWN_PODS
                        ? " once another run under its key has ended"
                        : result.verdict().settings().whenRunning() == WhenRunning.INTERRUPT
                                ? " once its run has been stopped"
                                : " once it has stopped")
                .orElse(swap.pods().stream().anyMatch(Pod::crashLooping) ? ", which stops its crash loop" : "");
        return (Interruption.on(swap.old()).isPresent() ? "interrupted, which stopped its run, and " : "") + "replaced"
                + with + when;
    }
}
