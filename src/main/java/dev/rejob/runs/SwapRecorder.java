package dev.rejob.runs;

import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.RunObstacles;
import dev.rejob.core.decision.RunRule;
import dev.rejob.core.decision.RunVerdict;
import dev.rejob.core.decision.SwapLimits;
import dev.rejob.core.decision.Trigger;
import dev.rejob.core.decision.Verdict;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunContext;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunRequest;
import dev.rejob.core.run.RunResult;
import dev.rejob.core.run.RunToken;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.runs.swap.Swap;
import dev.rejob.runs.swap.SwapListener;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Records one swap by Rejob's own account. A run that is remembered is admitted first, as a create would be. */
final class SwapRecorder implements SwapListener {
    private static final Logger LOG = Logger.getLogger(SwapRecorder.class);

    private final RunStore store;
    private final RunTasks tasks;
    private final Settings settings;

    /** Empty for a change of configuration. */
    private final Optional<Verdict.Recreate> update;

    private Optional<Obstacle> obstacle = Optional.empty();
    private Optional<RunRequest> admitted = Optional.empty();
    private Optional<Stamp> stamp = Optional.empty();
    private Instant begun = Instant.EPOCH;

    SwapRecorder(RunStore store, RunTasks tasks, Settings settings, Optional<Verdict.Recreate> update) {
        this.store = store;
        this.tasks = tasks;
        this.settings = settings;
        this.update = update;
    }

    @Override
    public Optional<Obstacle> before(Swap.Plan plan, Deadline deadline) {
        begun = deadline.now();
        Tracking tracking = tracking(plan.fresh());
        boolean needed = tracking.remembered() || token().isPresent();
        if (!needed && !store.options.logs()) {
            return Optional.empty();
        }
        try {
            RunTransaction saved =
                    store.edit(tracking.key(), deadline, transaction -> prepare(transaction, plan, tracking, deadline));
            if (tracking.remembered() && saved.exists() && Markers.roomOn(plan.fresh()) >= Markers.ROOM_NEEDED) {
                stamp = Optional.of(new Stamp(
                        saved.memory().key(), saved.memory().id(), plan.ticket().record()));
            }
            return obstacle;
        } catch (ClusterException e) {
            LOG.warnf("The run of Job %s was not recorded before its swap: %s", plan.old(), e.getMessage());
            return needed ? Optional.of(RunObstacles.unreadable(String.valueOf(e.getMessage()))) : Optional.empty();
        }
    }

    /** The rule has been asked, but only this answer is one with the write that keeps other Jobs under the key away. */
    private void prepare(RunTransaction transaction, Swap.Plan plan, Tracking tracking, Deadline deadline) {
        Optional<Job> old = transaction.stored(plan.old());
        old.ifPresent(job -> transaction.see(job, tracking));
        transaction.change(memory -> memory.withTokensOf(plan.old()));
        new ExpiredAdmissions(store, transaction, deadline).close(true);
        obstacle = Optional.empty();
        if (tracking.remembered() && !SkipMark.on(plan.fresh())) {
            RunLookup facts = new RunLookup(
                    store,
                    transaction,
                    plan.fresh(),
                    settings,
                    DeployPlan.NOTHING,
                    () -> transaction.inputs().of(plan.fresh(), settings.ignoreChanges()),
                    deadline);
            Trigger trigger = update.isPresent() ? Trigger.UPDATE : Trigger.CONFIG_CHANGE;
            RunVerdict verdict = RunRule.decide(trigger, plan.fresh(), settings, SwapLimits.DEFAULT, facts);
            obstacle = verdict.objection();
            admitted = verdict.started()
                    .map(start -> new RunVerdict.Start(start.reason(), start.continues() && !revert(), List.of()))
                    .map(start -> facts.admit(plan.ticket().record(), plan.user(), cause(plan), start));
        }
        if (obstacle.isEmpty()) {
            old.ifPresent(job -> transaction.seeEnding(job, tracking));
        }
    }

    @Override
    public Optional<Stamp> stamp() {
        return stamp;
    }

    @Override
    public void after(Swap.Plan plan, Job created) {
        Tracking tracking = tracking(created);
        tasks.add(
                "the swap " + plan.ticket().record(),
                deadline -> store.edit(tracking.key(), deadline, transaction -> {
                    // Behind a backlog, the runs may have been forgotten by now.
                    if (stamp.filter(then ->
                                    !then.memory().equals(transaction.memory().id()))
                            .isPresent()) {
                        return;
                    }
                    transaction.seeReplaced(plan.old(), plan.pods(), tracking.remembered(), begun);
                    if (!created.runsNoPod()) {
                        recordStart(transaction, plan, created, tracking);
                    }
                    transaction.look(created, tracking);
                }));
    }

    @Override
    public void abandoned(Swap.Plan plan) {
        admitted.ifPresent(request -> tasks.add(
                "the swap " + request.id(),
                deadline -> store.edit(
                        tracking(plan.fresh()).key(),
                        deadline,
                        transaction -> transaction.change(memory -> memory.withoutAdmitted(request)))));
    }

    /** The Job as it was sent lacks the defaults and injected parts that a later create will have. */
    private void recordStart(RunTransaction transaction, Swap.Plan plan, Job created, Tracking tracking) {
        RunInputs spec = transaction.inputs().specOf(created);
        Optional<RunRequest> seen = transaction.memory().run(created.uid()).map(RecordedRun::request);
        RunContext occasion = new RunContext(
                "A swap replaces the Job.", RunToken.allOn(created), false, !revert(), List.of(), Optional.empty());
        RunRequest known = seen.filter(request -> !request.id().isEmpty())
                .or(() -> admitted)
                .orElseGet(() -> RunRequest.of(
                        plan.ticket().record(), created, begun, plan.user(), cause(plan), spec, occasion));
        RunRequest request = known.withInputs(known.inputs().map(inputs -> inputs.withOutline(spec.outline())))
                .withChanges(transaction.inputs().specOf(plan.old()).describeChangesTo(spec));
        transaction.change(memory -> seen.isPresent()
                ? memory.withRequest(created.uid(), any -> request)
                : memory.withStarted(RecordedRun.of(
                        created, tracking.remembered(), request, RunResult.of(RunResult.State.Running, begun))));
    }

    private String cause(Swap.Plan plan) {
        return token().map(token -> token + ", ").orElse("") + plan.cause();
    }

    private Optional<RunToken> token() {
        return update.flatMap(recreate -> recreate.finding().token());
    }

    private boolean revert() {
        return update.filter(Verdict.Recreate::revert).isPresent();
    }

    private Tracking tracking(Job job) {
        return new Tracking(RunKey.of(job, settings), settings, RunRule.remembers(job, settings));
    }
}
