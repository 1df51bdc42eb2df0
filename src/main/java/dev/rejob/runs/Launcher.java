package dev.rejob.runs;

import dev.rejob.core.decision.Decision;
import dev.rejob.core.decision.DecisionResult;
import dev.rejob.core.decision.Finding;
import dev.rejob.core.decision.Hold;
import dev.rejob.core.decision.Rerun;
import dev.rejob.core.decision.RunObstacles;
import dev.rejob.core.decision.StartRequest;
import dev.rejob.core.decision.Verdict;
import dev.rejob.core.decision.Verdict.Kind;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.Subject;
import dev.rejob.core.run.WaitingDeploy;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.runs.backups.RecordHeader;
import dev.rejob.runs.swap.Swap;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The one way through for whatever may start a Job: read the facts, ask the rule, commit the verdict to the JobRun, act.
 * Nothing else in Rejob deletes or creates a user's Job.
 *
 * @param reader differs for a caller that may not read every fact
 */
public record Launcher(RunStore store, BiFunction<StartRequest, Deadline, ClusterFacts> reader) {
    /** How long a create waits within its request for the pods of a deleted Job to go. */
    private static final Duration LINGER = Duration.ofSeconds(3);

    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(1);

    /** A verdict that is yet to be carried out, and the facts that it rests on. */
    public record Decided(DecisionResult result, ClusterFacts facts) {}

    public Launcher(RunStore store) {
        this(store, (request, deadline) -> new ClusterFacts(store, request, deadline));
    }

    /** Decides and acts, and starts again if someone else has written the JobRun meanwhile. */
    public DecisionResult launch(StartRequest request, Function<Subject, Settings> policy, Deadline deadline) {
        Instant lingerUntil = deadline.now()
                .plus(Collections.min(List.of(LINGER, deadline.remaining().dividedBy(2))));
        Predicate<DecisionResult> lingers = result -> request.isCreate()
                && result.verdict().waitsFor(Hold.For.OTHER_RUN_TO_CLEAR)
                && result.time().isBefore(lingerUntil);
        Supplier<DecisionResult> attempt = () -> {
            ClusterFacts facts = reader.apply(request, deadline);
            try {
                DecisionResult result = Decision.of(request, policy, store.options.limits(), facts);
                return carryOut(result, facts, lingers.test(result));
            } catch (ClusterException e) {
                return Decision.failed(request, policy, facts, String.valueOf(e.getMessage()))
                        .orElseThrow(() -> e);
            }
        };
        return deadline.poll(
                attempt,
                result -> !lingers.test(result) && !result.verdict().waitsFor(Hold.For.NEW_FACTS),
                deadline.remaining(),
                TIME_TO_ANSWER);
    }

    /** The first half alone, for a caller that has checks of its own to make before {@link #carryOut}. */
    public Decided decide(StartRequest request, Settings settings, Deadline deadline) {
        ClusterFacts facts = reader.apply(request, deadline);
        return new Decided(Decision.of(request, subject -> settings, store.options.limits(), facts), facts);
    }

    public DecisionResult carryOut(Decided decided) {
        return carryOut(decided.result(), decided.facts(), false);
    }

    /** What would become of a request if the audit rules were in force. Empty if none applies, unless Rejob only audits. */
    public Optional<DecisionResult> trial(StartRequest request, Policy policy, Deadline deadline) {
        ClusterFacts facts = new ClusterFacts(store, request.asDryRun(), true, deadline);
        if (!store.options.audit() && !Decision.onTrial(request, policy, facts)) {
            return Optional.empty();
        }
        DecisionResult would = Decision.of(request.asDryRun(), policy::enforced, store.options.limits(), facts);
        // A real create of a name that is taken fails either way.
        return Optional.of(would)
                .filter(result -> request.dryRun()
                        || facts.runsBehind(result).filter(RunLookup::nameTaken).isEmpty());
    }

    private DecisionResult carryOut(DecisionResult decided, ClusterFacts facts, boolean lingers) {
        StartRequest request = decided.request();
        Verdict verdict = decided.verdict();
        if (request.dryRun()) {
            return decided;
        }
        String token = verdict.finding()
                .flatMap(Finding::token)
                .map(fresh -> fresh + ", ")
                .orElse("");
        Optional<Commit> commit = facts.runsBehind(decided)
                .map(runs -> new Commit(store, runs, decided, facts.runId(), cause(decided, token)));
        Optional<Stamp> stamp;
        try {
            stamp = commit.isPresent() ? commit.get().write(lingers) : Optional.of(Stamp.SEEN);
        } catch (ClusterException e) {
            if (request.isCreate()) {
                throw e;
            }
            return decided.with(verdict.stoppedBy(RunObstacles.unreadable(String.valueOf(e.getMessage()))));
        }
        if (stamp.isEmpty()) {
            return decided.with(verdict.after(new Hold(Hold.For.NEW_FACTS, RunObstacles.CONTENDED, TIME_TO_ANSWER))
                    .as(Kind.WAIT));
        }
        DecisionResult committed = decided.stamped(stamp.get());
        if (verdict.awaited().isPresent()) {
            clearTheWay(request, verdict.awaited().get(), facts.deadline);
            return committed;
        }
        verdict.stopped().forEach(job -> store.interrupter.leaveStopped(job, facts.deadline));
        if (verdict.swap().isEmpty()) {
            return committed;
        }
        DecisionResult swapped = swap(committed, facts);
        if (swapped.created().isEmpty() && !swapped.verdict().is(Kind.FAULT)) {
            commit.ifPresent(Commit::withdraw);
        }
        return swapped;
    }

    private void clearTheWay(StartRequest request, Hold wait, Deadline deadline) {
        Duration retries = wait.retryAfter().multipliedBy(WaitingDeploy.RETRIES);
        // The configuration watch leaves a deploy that was waiting for these pods the time for one more retry.
        Duration patience = request.trigger().isDeploy()
                ? retries
                : retries.plus(wait.retryAfter()).plus(Rerun.TIME);
        boolean suspendNew =
                request.update().filter(update -> update.sent().suspended()).isPresent();
        String user = request.requester().name();
        wait.toStop().forEach(job -> store.interrupter.suspend(job, suspendNew, user, patience, deadline));
        for (String pod : wait.orphans()) {
            store.jobs.deletePod(request.job().namespace(), pod, deadline).conclusive();
        }
    }

    private DecisionResult swap(DecisionResult planned, ClusterFacts facts) {
        StartRequest request = planned.request();
        Verdict.Replacing swap = planned.verdict().swap().orElseThrow();
        // Worded first, so that a fault in the wording comes before the delete.
        request.update().ifPresent(update -> planned.answer(""));
        String user = request.requester().name();
        RecordHeader header = RecordHeader.open(
                facts.runId(), RecordHeader.State.PENDING, swap.old(), facts.deadline, user, cause(planned, ""));
        Swap steps = new Swap(store.jobs, store.records, planned, facts.ticket(), facts.deadline);
        return request.backup().map(steps::restore).orElseGet(() -> steps.replace(header));
    }

    private static String cause(DecisionResult result, String prefix) {
        return result.request() instanceof Rerun rerun ? rerun.cause() : prefix + result.policy();
    }
}
