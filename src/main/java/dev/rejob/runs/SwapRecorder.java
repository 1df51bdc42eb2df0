package dev.rejob.runs;

import dev.rejob.core.decision.CreateDecision;
import dev.rejob.core.decision.Finding;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.RunObstacles;
import dev.rejob.core.diff.DiffText;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunRequest;
import dev.rejob.core.run.RunResult;
import dev.rejob.core.run.RunResult.State;
import dev.rejob.core.run.RunToken;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.swap.Swap;
import dev.rejob.swap.SwapWitness;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Records one swap by Rejob's own account. A run that is remembered is admitted first, as a create would be. */
final class SwapRecorder implements SwapWitness {
    private static final Logger LOG = Logger.getLogger(SwapRecorder.class);
    private static final int DIFF_LENGTH = 1500;

    private final RunBook book;
    private final WorkQueue queue;
    private final Settings settings;
    private final Optional<Finding> finding;
    private Optional<Obstacle> obstacle = Optional.empty();
    private Optional<RunRequest> admitted = Optional.empty();

    SwapRecorder(RunBook book, WorkQueue queue, Settings settings, Optional<Finding> finding) {
        this.book = book;
        this.queue = queue;
        this.settings = settings;
        this.finding = finding;
    }

    @Override
    public Optional<Obstacle> before(Swap.Plan plan, Deadline deadline) {
        Tracking tracking = tracking(plan.fresh());
        boolean needed = tracking.remembered() || token().isPresent();
        if (!needed && !book.options.logs()) {
            return Optional.empty();
        }
        try {
            book.edit(tracking.key(), deadline, page -> prepare(page, plan, tracking));
            return obstacle;
        } catch (ClusterException e) {
            LOG.warnf("The run of Job %s was not recorded before its swap: %s", plan.old(), e.getMessage());
            return Optional.of(RunObstacles.unreadable(String.valueOf(e.getMessage())))
                    .filter(any -> needed);
        }
    }

    private void prepare(RunPage page, Swap.Plan plan, Tracking tracking) {
        page.stored(plan.old()).ifPresent(old -> page.see(old, tracking));
        page.closeLapsed(true);
        obstacle = tracking.remembered() ? objection(page, plan.old()) : Optional.empty();
        if (obstacle.isEmpty()) {
            page.stored(plan.old()).ifPresent(old -> page.seeEnding(old, tracking));
            admitted = Optional.of(request(page, plan, tracking))
                    .filter(any -> tracking.remembered() && !SkipMark.on(plan.fresh()));
            admitted.ifPresent(request -> page.change(memory -> memory.admitting(request)));
        }
    }

    private Optional<Obstacle> objection(RunPage page, Job old) {
        RunMemory memory = page.memory();
        if (settings.run().once() && token().isEmpty() && memory.success().isPresent()) {
            return Optional.of(RunObstacles.ranOnce());
        }
        return memory.open()
                .filter(run -> !run.uid().equals(old.uid())
                        && page.stored(run).filter(job -> !job.suspended()).isPresent())
                .findFirst()
                .map(run -> RunObstacles.running(run.job(), List.of()))
                .or(() -> memory.admitted().stream()
                        .filter(other -> !other.job().equals(old.name()))
                        .findFirst()
                        .map(other -> RunObstacles.starting()));
    }

    @Override
    public void after(Swap.Plan plan, Job created) {
        Tracking tracking = tracking(created);
        queue.add(
                "the swap " + plan.ticket().record(),
                deadline -> book.edit(tracking.key(), deadline, page -> {
                    Instant now = deadline.now();
                    Job old = plan.old();
                    RunRequest unseen = page.request("", old, Optional.empty(), "", "", Optional.of(List.of()));
                    RunRequest request = admitted.orElseGet(() -> request(page, plan, tracking));
                    page.change(memory -> memory.seeing(old, tracking.remembered(), () -> unseen, plan::pods, now)
                            .ending(old.uid(), RunResult.of(State.Stopped, now, plan.pods())));
                    if (!created.runsNoPod()) {
                        // The Job as it was sent lacks the defaults and injected parts that a later create will have.
                        RunRequest asCreated =
                                request.withInputs(page.request("", created, tracking, "", "", Optional.empty())
                                        .inputs()
                                        .map(stored -> request.inputs()
                                                .map(stored::withConfigOf)
                                                .orElse(stored)));
                        page.change(memory -> memory.started(RecordedRun.of(
                                created, tracking.remembered(), asCreated, RunResult.of(State.Running, now))));
                    }
                    page.look(created, tracking);
                }));
    }

    private RunRequest request(RunPage page, Swap.Plan plan, Tracking tracking) {
        Optional<List<String>> changes = finding.map(found -> new DiffText(found.diff()).lines(DIFF_LENGTH));
        String cause = token().map(token -> token + ", ").orElse("") + plan.cause();
        return page.request(plan.ticket().record(), plan.fresh(), tracking, plan.user(), cause, changes);
    }

    private Optional<RunToken> token() {
        return finding.flatMap(Finding::token);
    }

    private Tracking tracking(Job job) {
        return new Tracking(RunKey.of(job, settings), settings, CreateDecision.concerns(job, settings));
    }
}
