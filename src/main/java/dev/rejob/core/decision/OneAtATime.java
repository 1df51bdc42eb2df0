package dev.rejob.core.decision;

import dev.rejob.core.decision.RunFacts.EarlierRun;
import dev.rejob.core.decision.Verdict.Kind;
import dev.rejob.core.job.Interruption;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import dev.rejob.core.job.Ticket;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.WhenRunning;
import dev.rejob.core.run.RunRequest;
import dev.rejob.core.run.WaitingDeploy;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * The second half of {@link RunRule}: a Job that is to run waits for the other runs under its key, and does not follow a deploy
 * that came after its own. Only a create stops another run.
 *
 * @param need the verdict if no other run were in the way
 */
record OneAtATime(StartRequest request, Trigger trigger, Verdict need, SwapLimits limits, RunFacts facts) {
    Verdict decide() {
        if (need.is(Kind.REFUSE)) {
            return need;
        }
        // A skipped create changes nothing, but a revert that is skipped may take a later deploy's Job away.
        if (trigger.isDeploy()
                && !request.dryRun()
                && (need.is(Kind.RUN)
                        || (trigger == Trigger.UPDATE && need.reason().kind() == Reason.Kind.REVERT))) {
            WaitingDeploy deploy = request.asDeploy(facts);
            if (deploy.overtakenIn(facts.memory(), facts::inputs)) {
                return need.failing(Kind.REFUSE, Obstacle.overtaken(Duration.between(deploy.since(), facts.now())));
            }
        }
        if (!RunRule.remembers(request.fresh(), settings())) {
            return need;
        }
        Verdict verdict = need.is(Kind.RUN) ? run() : skip();
        // So that a command, whose dry run this is, deletes no Job which it could not create again.
        boolean cannotWait = request.dryRun()
                && request.isCreate()
                && Ticket.on(request.job()).isPresent();
        return verdict.awaited()
                .filter(wait -> cannotWait)
                .map(wait -> verdict.failing(Kind.REFUSE, wait.obstacle()))
                .orElse(verdict);
    }

    private Verdict run() {
        // A stored Job of the same name is deleted first, or this one is not created.
        List<EarlierRun> earlier = facts.earlierRuns().stream()
                .filter(run -> !run.isStored(job -> job.name().equals(name())))
                .toList();
        List<EarlierRun> busy = earlier.stream().filter(this::busy).toList();
        if (!busy.isEmpty()) {
            return waitFor(busy);
        }
        if (otherCreatePending()) {
            return waitForOtherCreate(need);
        }
        List<Job> stopped = earlier.stream()
                .flatMap(run -> run.job().stream())
                .filter(OneAtATime::interrupted)
                .toList();
        // To note a create that is bound to fail would hold up its own correction, pass for a run after a restart, or
        // leave another Job stopped. The API server has the best words for what is wrong with it.
        boolean noteMatters =
                request.isCreate() && !request.dryRun() && (settings().run().once() || !stopped.isEmpty());
        return noteMatters && facts.refusalAhead().isPresent() ? need.as(Kind.PASS) : need.leavingStopped(stopped);
    }

    /** A Job that is on its way may change what the latest run is. */
    private Verdict skip() {
        if (trigger != Trigger.CREATE || settings().run().once() || !otherCreatePending()) {
            return need;
        }
        Reason reason = new Reason(Reason.Kind.NO_PROOF, RunObstacles.STARTING.cause(), false, "");
        return waitForOtherCreate(Verdict.of(Kind.RUN, need.finding().orElseThrow(), reason));
    }

    /**
     * Whether another create was admitted a moment ago. Two of one name cannot be there together, but a slow webhook can
     * hold one until a TTL has removed the other, which matters to a Job that is to run once.
     */
    private boolean otherCreatePending() {
        boolean anyName = name().isEmpty()
                || (trigger == Trigger.CREATE && settings().run().once());
        return facts.memory().admitted().stream()
                .anyMatch(other -> anyName || !other.job().equals(name()));
    }

    private static Verdict waitForOtherCreate(Verdict run) {
        return run.after(new Hold(
                Hold.For.OTHER_RUN_TO_CLEAR, RunObstacles.STARTING, SwapLimits.retryDelay(RunRequest.LIFETIME)));
    }

    private Verdict waitFor(List<EarlierRun> busy) {
        Obstacle running = RunObstacles.running(
                busy.get(0), trigger == Trigger.CREATE && settings().whenRunning() != WhenRunning.INTERRUPT);
        if (settings().whenRunning() == WhenRunning.REJECT) {
            return need.failing(Kind.REFUSE, running);
        }
        List<Job> toStop = busy.stream()
                .filter(this::mayStop)
                .flatMap(run -> run.job().stream())
                .toList();
        List<String> orphans = busy.stream().flatMap(this::orphans).toList();
        Optional<Obstacle> refusal = toStop.isEmpty() && orphans.isEmpty() ? Optional.empty() : facts.refusalAhead();
        if (refusal.isPresent()) {
            return need.failing(Kind.REFUSE, refusal.get());
        }
        Duration patience = toStop.stream()
                .map(SwapLimits::stopTime)
                .reduce(patienceFor(busy), BinaryOperator.maxBy(Duration::compareTo));
        boolean passing = !toStop.isEmpty() || busy.stream().noneMatch(OneAtATime::working);
        boolean stopping = !toStop.isEmpty() || busy.stream().anyMatch(run -> run.isStored(OneAtATime::interrupted));
        return need.after(new Hold(
                passing ? Hold.For.OTHER_RUN_TO_CLEAR : Hold.For.OTHER_RUN,
                stopping ? RunObstacles.STOPPING : running,
                SwapLimits.retryDelay(patience),
                toStop,
                orphans));
    }

    /** A long limit makes for long pauses between retries, which a run that is being stopped does not call for. */
    private Duration patienceFor(List<EarlierRun> busy) {
        boolean goesOn = busy.stream()
                .filter(run -> !mayStop(run))
                .anyMatch(run -> working(run) || run.isStored(job -> !job.terminating() && !interrupted(job)));
        Duration own = limits.patience(settings());
        return goesOn ? own : Collections.min(List.of(own, limits.patience()));
    }

    private static boolean interrupted(Job job) {
        return Interruption.on(job).isPresent();
    }

    private static boolean working(EarlierRun earlier) {
        return earlier.pods().stream().anyMatch(pod -> pod.running() && !pod.terminating());
    }

    /** Unlike the Job that a swap deletes, this one stays, and may start a pod at any time until it has finished. */
    private boolean busy(EarlierRun earlier) {
        if (earlier.pods().stream().anyMatch(Pod::mayRun)) {
            return true;
        }
        if (earlier.job().isEmpty() || earlier.job().get().phase().finished()) {
            return false;
        }
        Job stored = earlier.job().get();
        // Until its outcome is known, a Job that is suspended or being deleted may yet be the one run.
        boolean undecided = settings().run().once() && earlier.run().outcome().open() && !interrupted(stored);
        return undecided || (!stored.terminating() && !stored.suspended());
    }

    /** A run that cannot start would block its own fix. One with the same inputs is never stopped for this one. */
    private boolean mayStop(EarlierRun earlier) {
        boolean stuck = earlier.pods().stream().noneMatch(Pod::running)
                && earlier.pods().stream().anyMatch(pod -> pod.state() == Pod.State.STUCK);
        IgnoreChanges ignored = settings().ignoreChanges();
        return trigger == Trigger.CREATE
                && earlier.isStored(job -> job.phase() == Job.Phase.ACTIVE && !job.terminating())
                && (stuck || settings().whenRunning() == WhenRunning.INTERRUPT)
                && !earlier.run()
                        .wasGiven(inputs ->
                                inputs.differenceTo(facts.inputs(), ignored).isEmpty())
                && facts.mayDelete(earlier.run().job());
    }

    /** A pod whose Job was deleted without it has nobody to end it, and may never get to start. */
    private Stream<String> orphans(EarlierRun earlier) {
        if (trigger != Trigger.CREATE || earlier.job().isPresent()) {
            return Stream.empty();
        }
        return earlier.pods().stream()
                .filter(pod -> pod.mayRun() && !pod.running())
                .map(Pod::name)
                .filter(facts::mayDeletePod);
    }

    private String name() {
        return request.job().name();
    }

    private Settings settings() {
        return need.settings();
    }
}
