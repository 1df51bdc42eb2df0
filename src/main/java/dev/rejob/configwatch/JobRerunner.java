package dev.rejob.configwatch;

import dev.rejob.configwatch.WatchReporter.Outcome;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.RunFacts;
import dev.rejob.core.decision.RunRule;
import dev.rejob.core.decision.RunVerdict;
import dev.rejob.core.decision.Safeguards;
import dev.rejob.core.decision.SwapLimits;
import dev.rejob.core.decision.Trigger;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.watch.Baseline;
import dev.rejob.core.watch.BrokenRerun;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.Reading;
import dev.rejob.core.watch.RerunStep;
import dev.rejob.core.watch.WatchSettings;
import dev.rejob.core.watch.Workload;
import dev.rejob.core.watch.WorkloadName;
import dev.rejob.kube.Call;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Jobs;
import dev.rejob.runs.backups.Records;
import dev.rejob.runs.swap.Interrupter;
import dev.rejob.runs.swap.SameJobSwap;
import dev.rejob.runs.swap.Swap;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** Runs a Job again for a change that has settled, or says why not. */
record JobRerunner(
        WatchApi api,
        Records records,
        BaselineStore store,
        WatchReporter reports,
        Policy policy,
        WatchOptions options) {
    /** A rerun gets as much time as a swap inside a request. */
    static final Duration SWAP_TIME = Duration.ofSeconds(30);

    /** Stands in the record where a requester would. */
    static final String USER = "rejob";

    // A change of the Job's status brings a look sooner than these.
    private static final NextLook SOON = NextLook.after(Duration.ofSeconds(1));
    private static final NextLook WHILE_RUNNING = NextLook.after(Duration.ofSeconds(10));
    private static final NextLook LATER = NextLook.after(Duration.ofMinutes(1));

    boolean running(Job job) {
        return Safeguards.running(job, new Jobs(api.cluster()).pods(job, Deadline.after(SWAP_TIME)));
    }

    /** The policy with the namespace's label, which can set a Job's mode. */
    WatchSettings interest(Workload workload) {
        Call call = Call.namespace(workload.target().namespace());
        return WatchSettings.of(
                policy, workload.subject(Json.stringMap(api.send(call).orThrow().at("/metadata/labels"))));
    }

    /** What {@link #act} would come to, as the end of a sentence. */
    String forecast(ConfigChange change, Job job, Settings settings) {
        SameJobSwap rerun = new SameJobSwap(api.cluster(), records, job, Deadline.after(SWAP_TIME));
        RerunStep step = next(change, job, settings, rerun);
        Optional<String> cause = step.action() == RerunStep.Action.DECLINE
                ? Optional.of(step.cause())
                : rerun.objection().map(Obstacle::cause);
        return cause.map(text -> "the Job would not run again. " + text).orElse("the Job would run again.");
    }

    /** Returns empty once the change is dealt with. */
    Optional<NextLook> act(ConfigChange change, Job job, Settings settings) {
        Deadline deadline = Deadline.after(SWAP_TIME);
        SameJobSwap rerun = new SameJobSwap(api.cluster(), records, job, deadline);
        RerunStep step = next(change, job, settings, rerun);
        return switch (step.action()) {
            case DECLINE -> decline(change, step.cause());
            case PAUSE -> Optional.of(SOON);
            case POSTPONE -> postpone(change, step.cause());
            case AWAIT -> await(change, job);
            case INTERRUPT -> interrupt(change, job, settings, rerun, deadline);
            case RUN -> run(change, job, settings, rerun);
        };
    }

    private Optional<NextLook> decline(ConfigChange change, String cause) {
        reports.tell(
                change.workload(),
                Outcome.STALE,
                "The Job's configuration is stale: %s, and it is not run again. %s".formatted(change.summary(), cause));
        store.write(change.slot(), change.baseline().accepting(change.readings()));
        return Optional.empty();
    }

    private Optional<NextLook> interrupt(
            ConfigChange change, Job job, Settings settings, SameJobSwap rerun, Deadline deadline) {
        Optional<String> obstacle = obstacle(rerun);
        if (obstacle.isPresent()) {
            return postpone(change, obstacle.get());
        }
        Duration patience =
                SwapLimits.stopTime(job).plus(SWAP_TIME).plus(RerunStep.clientRetry(job, settings, options.limits()));
        new Interrupter(api.cluster(), records).suspend(job, false, USER, patience, deadline);
        return await(change, job);
    }

    private Optional<NextLook> run(ConfigChange change, Job job, Settings settings, SameJobSwap rerun) {
        if (change.memory().seenRunning) {
            Duration retry = RerunStep.clientRetry(job, settings, options.limits());
            change.memory().seenRunning = false;
            change.memory().settledAt = Instant.now().plus(retry);
            return Optional.of(NextLook.after(retry));
        }
        Optional<String> obstacle = obstacle(rerun);
        if (obstacle.isPresent()) {
            return postpone(change, obstacle.get());
        }
        return conclude(
                change,
                rerun.run(
                        USER,
                        BrokenRerun.CAUSE + change.summary(),
                        options.runs().listener(settings)));
    }

    private Optional<String> obstacle(SameJobSwap rerun) {
        return new RerunGuard(api).gap(policy).or(() -> rerun.objection().map(Obstacle::cause));
    }

    /** The readings must be from before the create, so that the new pods have seen no less. */
    void ranAgain(String summary, Swap.Done done, BaselineStore.Slot slot, Map<ConfigSource, Reading> readings) {
        Workload created = new Workload(WorkloadName.Kind.JOB, done.created().json());
        reports.tell(
                created,
                Outcome.RERUN,
                "%s, so the Job runs again. The old run is in record %s."
                        .formatted(summary, done.record().id()));
        store.write(slot, Baseline.first(created, readings, store.key()));
    }

    private RerunStep next(ConfigChange change, Job job, Settings settings, SameJobSwap rerun) {
        RunFacts runs = options.runs().store().lookUp(job, settings, Deadline.after(SWAP_TIME));
        RunVerdict verdict = RunRule.decide(Trigger.CONFIG_CHANGE, job, settings, options.limits(), runs);
        return RerunStep.next(job, settings, verdict, change.baseline().owned(), options.limits(), rerun.facts());
    }

    private Optional<NextLook> conclude(ConfigChange change, Swap.Result result) {
        return result.match(
                done -> {
                    ranAgain(change.summary(), done, change.slot(), change.readings());
                    return Optional.empty();
                },
                () -> Optional.of(SOON),
                stopped -> postpone(change, stopped.obstacle().cause()),
                unfinished -> {
                    // The next look finds out whether the Job is really missing.
                    throw new ClusterException("its swap (record %s) did not finish: %s"
                            .formatted(unfinished.record().id(), unfinished.cause()));
                });
    }

    private Optional<NextLook> await(ConfigChange change, Job job) {
        change.memory().seenRunning = true;
        reports.tellOnce(
                change.workload(),
                change.memory(),
                Outcome.WAITING,
                change.summary() + ". The Job will run again when its pods have stopped.");
        return Optional.of(job.suspended() || job.phase().finished() ? SOON : WHILE_RUNNING);
    }

    private Optional<NextLook> postpone(ConfigChange change, String cause) {
        reports.tellOnce(
                change.workload(),
                change.memory(),
                Outcome.POSTPONED,
                "%s, but the Job cannot run again yet. %s".formatted(change.summary(), cause));
        return Optional.of(LATER);
    }
}
