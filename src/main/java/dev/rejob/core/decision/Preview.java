package dev.rejob.core.decision;

import dev.rejob.core.diff.Text;
import dev.rejob.core.policy.WhenRunning;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Turns the result of a dry run into what {@code rejob check} is told. */
record Preview(DecisionResult result) {
    DryRunVerdict verdict() {
        Verdict verdict = result.verdict();
        return switch (verdict.kind()) {
            case PASS -> new DryRunVerdict(Outcome.ALLOWED, verdict.reason().text(), "", "", false);
            case UNCHANGED, NEW_PASS -> DryRunVerdict.of(Outcome.UNCHANGED);
            case IGNORE, KEEP ->
                new DryRunVerdict(result.outcome(), verdict.reason().text(), "", result.policy(), false);
            case REJECT -> new DryRunVerdict(Outcome.REJECTED, result.cause(), waysOut(), result.policy(), false);
            case REFUSE, NAME_TAKEN, WAIT, FAULT ->
                DryRunVerdict.refused(verdict.objection().orElseThrow(), result.policy());
            case RUN -> starting(result.request().isCreate() ? Outcome.STARTED : Outcome.RECREATED);
            case SKIP -> starting(Outcome.SKIPPED);
        };
    }

    private String waysOut() {
        Finding finding = result.verdict().finding().orElseThrow();
        return result.verdict()
                .obstacle()
                .map(Obstacle::remedy)
                .orElseGet(() -> Advice.waysOut(result.request().job(), finding));
    }

    private DryRunVerdict starting(Outcome outcome) {
        Verdict verdict = result.verdict();
        List<String> sentences = new ArrayList<>();
        if (result.request().isCreate()) {
            sentences.add(verdict.reason().text());
        } else {
            verdict.finding().flatMap(Finding::token).ifPresent(token -> sentences.add("It has " + token + "."));
            if (verdict.reason().kind() == Reason.Kind.REVERT) {
                sentences.add("It goes back to an earlier template.");
            }
        }
        verdict.awaited().map(this::waiting).ifPresent(sentences::add);
        boolean waits = verdict.awaited().filter(wait -> !stops(wait)).isPresent();
        return new DryRunVerdict(outcome, String.join(" ", sentences), "", result.policy(), waits);
    }

    private String waiting(Hold wait) {
        if (wait.what() == Hold.For.OWN_PODS) {
            return stops(wait)
                    ? "It is running now, and would be interrupted."
                    : "It is running now: the deploy would wait for it, and fail if it does not finish in time.";
        }
        return stops(wait)
                ? wait.toStop().stream()
                        .map(job -> "Job \"" + Text.clip(job.name(), 63) + "\"")
                        .collect(Collectors.joining(" and ", "The run of ", " would be stopped for it."))
                : wait.obstacle().cause() + " The deploy would wait for that, and fail if it does not end in time.";
    }

    private boolean stops(Hold wait) {
        return wait.what() == Hold.For.OWN_PODS
                ? result.verdict().settings().whenRunning() == WhenRunning.INTERRUPT
                : !wait.toStop().isEmpty();
    }
}
