package dev.rejob.admission.controller;

import dev.rejob.core.decision.Answer;
import dev.rejob.core.decision.FailureText;
import dev.rejob.core.decision.Finding;
import dev.rejob.core.decision.SwapLimits;
import dev.rejob.core.decision.Update;
import dev.rejob.core.decision.Verdict;
import dev.rejob.core.decision.Verdict.Accept;
import dev.rejob.core.decision.Verdict.Ignore;
import dev.rejob.core.decision.Verdict.Keep;
import dev.rejob.core.decision.Verdict.NewPass;
import dev.rejob.core.decision.Verdict.Recreate;
import dev.rejob.core.decision.Verdict.Refuse;
import dev.rejob.core.decision.Verdict.Reject;
import dev.rejob.core.decision.Verdict.Ruling;
import dev.rejob.core.decision.Verdict.Wait;
import dev.rejob.core.decision.VerdictAnswerer;
import dev.rejob.core.decision.WaitingDeploy;
import dev.rejob.core.policy.Mode;
import dev.rejob.kube.Deadline;
import dev.rejob.runs.swap.ClusterFacts;
import dev.rejob.runs.swap.Interrupter;
import dev.rejob.runs.swap.Swap;
import dev.rejob.runs.swap.SwapListener;
import dev.rejob.runs.swap.WaitingRoom;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;

/** Carries out the verdict on one update, reports it, and gives the answer. */
record VerdictActor(Tools tools, Update update, ClusterFacts facts, Deadline deadline)
        implements Verdict.Cases<Answer> {

    record Tools(
            Swap swap,
            Interrupter interrupter,
            WaitingRoom waitingRoom,
            Reporter reporter,
            Function<Recreate, SwapListener> listener) {}

    /** Only a deploy that was to replace the Job can have been told to wait. */
    static boolean mayHaveWaited(Ruling ruling) {
        Finding finding = ruling.finding();
        return finding.settings().mode() == Mode.RECREATE || finding.token().isPresent();
    }

    @Override
    public Answer accept(Accept accept) {
        return reportAndAnswer(accept);
    }

    @Override
    public Answer unchanged() {
        return reportAndAnswer(new Verdict.Unchanged());
    }

    @Override
    public Answer newPass() {
        return reportAndAnswer(new NewPass());
    }

    @Override
    public Answer ignore(Ignore ignore) {
        return reportAndAnswer(ignore);
    }

    @Override
    public Answer keep(Keep keep) {
        return endWait(keep);
    }

    @Override
    public Answer reject(Reject reject) {
        return reject.obstacle().isPresent() ? endWait(reject) : reportAndAnswer(reject);
    }

    @Override
    public Answer refuse(Refuse refuse) {
        return endWait(refuse);
    }

    @Override
    public Answer await(Wait wait) {
        tools.waitingRoom().sendAway(update, wait.retryAfter(), facts, deadline);
        if (wait.interrupt()) {
            Duration retries = wait.retryAfter().multipliedBy(SwapLimits.CLIENT_RETRIES);
            String user = update.requester().name();
            tools.interrupter().suspend(update.live(), update.sent().suspended(), user, retries, deadline);
        }
        return reportAndAnswer(wait);
    }

    @Override
    public Answer recreate(Recreate recreate) {
        if (update.dryRun()) {
            return reportAndAnswer(recreate);
        }
        Finding finding = recreate.finding();
        Swap.Plan plan = new Swap.Plan(
                recreate.old(),
                recreate.fresh(),
                update.sent().metadata().path("managedFields"),
                recreate.pods(),
                update.requester().name(),
                finding.policy(),
                facts.ticket(),
                WaitingDeploy.retriedBy(update, facts).map(WaitingDeploy::since).orElseGet(deadline::now));
        // Worded first, so that a fault in it comes before the delete.
        Answer replaced = answer(recreate);
        Instant start = deadline.now();
        return tools.swap()
                .run(plan, tools.listener().apply(recreate), deadline)
                .match(
                        done -> {
                            tools.waitingRoom().leave(update, facts, deadline);
                            tools.reporter().swapped(update, recreate, done, Duration.between(start, deadline.now()));
                            return replaced;
                        },
                        this::newPass,
                        stopped -> endWait(Reject.orRefuse(finding, stopped.obstacle())),
                        unfinished -> {
                            tools.reporter().unfinished(update, recreate, unfinished);
                            return new FailureText(update.live(), deadline.now())
                                    .unfinished(finding.diff(), unfinished.cause());
                        });
    }

    /** Answers with a final verdict, and drops the note that the deploy was waiting. */
    private Answer endWait(Ruling ruling) {
        if (mayHaveWaited(ruling) && !update.dryRun()) {
            tools.waitingRoom().leave(update, facts, deadline);
        }
        return reportAndAnswer(ruling);
    }

    private Answer reportAndAnswer(Verdict verdict) {
        tools.reporter().decided(update, verdict);
        return answer(verdict);
    }

    private Answer answer(Verdict verdict) {
        return VerdictAnswerer.answer(
                update,
                verdict,
                deadline.now(),
                Long.toHexString(ThreadLocalRandom.current().nextLong()));
    }
}
