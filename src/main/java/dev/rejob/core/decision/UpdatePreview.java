package dev.rejob.core.decision;

import dev.rejob.core.job.SkipMark;
import dev.rejob.core.policy.WhenRunning;
import java.util.ArrayList;
import java.util.List;

/** Turns the verdict on an update into what {@code rejob check} is told. */
record UpdatePreview(Update update) implements Verdict.Cases<DryRunVerdict> {

    @Override
    public DryRunVerdict accept(Verdict.Accept accept) {
        return DryRunVerdict.of(Outcome.ALLOWED);
    }

    @Override
    public DryRunVerdict unchanged() {
        return DryRunVerdict.of(Outcome.UNCHANGED);
    }

    @Override
    public DryRunVerdict newPass() {
        return unchanged();
    }

    @Override
    public DryRunVerdict ignore(Verdict.Ignore ignore) {
        return new DryRunVerdict(Outcome.IGNORED, "", "", ignore.finding().policy(), false);
    }

    @Override
    public DryRunVerdict keep(Verdict.Keep keep) {
        String reason = keep.revert() ? "It goes back to an earlier template, and on-revert is keep." : "";
        return new DryRunVerdict(Outcome.KEPT, reason, "", keep.finding().policy(), false);
    }

    @Override
    public DryRunVerdict reject(Verdict.Reject reject) {
        Finding finding = reject.finding();
        return new DryRunVerdict(
                Outcome.REJECTED,
                reject.obstacle().map(Obstacle::cause).orElse(""),
                reject.obstacle().map(Obstacle::remedy).orElseGet(() -> Advice.waysOut(update.live(), finding)),
                finding.policy(),
                false);
    }

    @Override
    public DryRunVerdict refuse(Verdict.Refuse refuse) {
        return DryRunVerdict.refused(refuse.obstacle(), refuse.finding().policy());
    }

    @Override
    public DryRunVerdict await(Verdict.Wait wait) {
        return DryRunVerdict.refused(wait.obstacle(), wait.finding().policy());
    }

    @Override
    public DryRunVerdict recreate(Verdict.Recreate recreate) {
        Finding finding = recreate.finding();
        boolean running = Safeguards.running(recreate.old(), recreate.pods());
        boolean waits = running && finding.settings().whenRunning() != WhenRunning.INTERRUPT;
        List<String> sentences = new ArrayList<>();
        finding.token().ifPresent(token -> sentences.add("It has " + token + "."));
        if (recreate.revert()) {
            sentences.add("It goes back to an earlier template.");
        }
        if (running) {
            sentences.add(
                    waits
                            ? "It is running now: the deploy would wait for it, and fail if it does not finish in time."
                            : "It is running now, and would be interrupted.");
        }
        recreate.waitsFor().ifPresent(obstacle -> sentences.add(waitFor(obstacle)));
        return new DryRunVerdict(
                SkipMark.on(recreate.fresh()) ? Outcome.SKIPPED : Outcome.RECREATED,
                String.join(" ", sentences),
                "",
                finding.policy(),
                waits || recreate.waitsFor().isPresent());
    }

    /** Says that the deploy would wait for another run under the Job's key. */
    static String waitFor(Obstacle obstacle) {
        return obstacle.cause() + " The deploy would wait for that, and fail if it does not end in time.";
    }
}
