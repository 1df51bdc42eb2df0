package dev.rejob.admission.controller;

import dev.rejob.core.decision.Answer;
import dev.rejob.core.decision.CreateAnswerer;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.Outcome;
import dev.rejob.core.decision.RunVerdict;
import dev.rejob.core.decision.RunVerdict.Deny;
import dev.rejob.core.decision.RunVerdict.Hold;
import dev.rejob.core.decision.RunVerdict.Skip;
import dev.rejob.core.decision.RunVerdict.Start;
import dev.rejob.core.decision.SwapLimits;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.policy.Settings;
import dev.rejob.kube.Deadline;
import dev.rejob.runs.CreateLookup;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Carries out the verdict on one create, reports it, and gives the answer. There is none if the decision is to be made
 * again: the memory has changed meanwhile, or the obstacle is a passing one and {@code mayLinger}.
 */
record CreateActor(
        VerdictActor.Tools tools,
        JobRequest.Create create,
        Settings settings,
        CreateLookup facts,
        boolean mayLinger,
        Deadline deadline)
        implements RunVerdict.Cases<Optional<Answer>> {
    Optional<Answer> nameTaken() {
        return saved(() -> answerer(Stamp.SEEN).nameTaken());
    }

    @Override
    public Optional<Answer> start(Start start) {
        Optional<Stamp> stamp = facts.admit(start);
        if (stamp.isEmpty()) {
            // The API server has the best words for what is wrong with it. If it is created after all, its run counts.
            return Optional.of(answerer(new Stamp(facts.memory().key(), "", ""))
                    .start(new Start(start.reason(), false, List.of())));
        }
        return saved(() -> {
            if (!create.dryRun()) {
                start.stopped().forEach(job -> tools.interrupter().leaveStopped(job, deadline));
            }
            tools.reporter()
                    .created(create, settings, Outcome.STARTED, start.reason().text());
            return answerer(stamp.get()).start(start);
        });
    }

    /** Its Event is written once the Job exists. */
    @Override
    public Optional<Answer> skip(Skip skip) {
        Stamp stamp = facts.skip();
        return saved(() -> {
            tools.reporter().created(create, settings, create.dryRun() ? Outcome.PREVIEWED : Outcome.SKIPPED, "");
            return answerer(stamp).skip(skip);
        });
    }

    @Override
    public Optional<Answer> hold(Hold hold) {
        if (!facts.save()) {
            return Optional.empty();
        }
        if (!create.dryRun()) {
            Duration retries = hold.retryAfter().multipliedBy(SwapLimits.CLIENT_RETRIES);
            hold.toStop()
                    .forEach(job -> tools.interrupter()
                            .suspend(job, false, create.requester().name(), retries, deadline));
            hold.orphans().forEach(facts::deleteOrphan);
            if (hold.passing() && mayLinger) {
                return Optional.empty();
            }
        }
        tools.reporter()
                .created(
                        create,
                        settings,
                        create.dryRun() ? Outcome.PREVIEWED : Outcome.WAITING,
                        hold.obstacle().cause());
        return Optional.of(answerer(Stamp.SEEN).hold(hold));
    }

    @Override
    public Optional<Answer> deny(Deny deny) {
        return saved(() -> {
            tools.reporter()
                    .created(create, settings, Outcome.REFUSED, deny.obstacle().cause());
            return answerer(Stamp.SEEN).deny(deny);
        });
    }

    private Optional<Answer> saved(Supplier<Answer> answer) {
        return facts.save() ? Optional.of(answer.get()) : Optional.empty();
    }

    private CreateAnswerer answerer(Stamp stamp) {
        return new CreateAnswerer(create, settings, stamp);
    }
}
