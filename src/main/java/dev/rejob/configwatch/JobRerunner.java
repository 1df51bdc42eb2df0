package dev.rejob.configwatch;

import dev.rejob.configwatch.WatchReporter.Outcome;
import dev.rejob.core.decision.DecisionResult;
import dev.rejob.core.decision.Hold;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.Rerun;
import dev.rejob.core.decision.Safeguards;
import dev.rejob.core.decision.Trigger;
import dev.rejob.core.decision.Verdict;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.watch.Baseline;
import dev.rejob.core.watch.BrokenRerun;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.Reading;
import dev.rejob.core.watch.WatchSettings;
import dev.rejob.core.watch.Workload;
import dev.rejob.kube.Call;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Jobs;
import dev.rejob.runs.Launcher;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs a Job again for a change that has settled, or says why not. */
record JobRerunner(WatchApi api, BaselineStore store, WatchReporter reports, Policy policy, WatchOptions options) {

    /** Stands in the record where a requester would. */
    static final Requester USER = new Requester("rejob", "", List.of(), Map.of());

    // A change of the Job's status brings a look sooner than these.
    private static final NextLook SOON = NextLook.after(Duration.ofSeconds(1));
    private static final NextLook WHILE_RUNNING = NextLook.after(Duration.ofSeconds(10));

    boolean running(Job job) {
        return Safeguards.running(job, new Jobs(api.cluster()).pods(job, Deadline.after(Rerun.TIME)));
    }

    /** The policy with the namespace's label, which can set a Job's mode. */
    WatchSettings interest(Workload workload) {
        Call call = Call.namespace(workload.target().namespace());
        return WatchSettings.of(
                policy, workload.subject(Json.stringMap(api.send(call).orThrow().at("/metadata/labels"))));
    }

    /** What {@link #act} would come to, as the end of a sentence. */
    String forecast(ConfigChange change, Job job, Settings settings) {
        Verdict verdict = decide(change, job, settings, true).result().verdict();
        return refusal(change, verdict)
                .or(() -> verdict.awaited()
                        .filter(wait -> wait.what() == Hold.For.OBSTACLE)
                        .map(wait -> wait.obstacle().cause()))
                .map(cause -> "the Job would not run again. " + cause)
                .orElse("the Job would run again.");
    }

    NextLook act(ConfigChange change, Job job, Settings settings) {
        Launcher.Decided decided = decide(change, job, settings, false);
        Verdict verdict = decided.result().verdict();
        Optional<String> refusal = refusal(change, verdict);
        if (refusal.isPresent()) {
            change.tell(
                    Outcome.STALE,
                    "The Job's configuration is stale: %s, and it is not run again. %s"
                            .formatted(change.summary(), refusal.get()));
            return change.accept();
        }
        if (verdict.awaited().filter(wait -> wait.toStop().isEmpty()).isPresent()) {
            return conclude(change, decided.result());
        }
        if (verdict.awaited().isEmpty() && change.memory().seenRunning) {
            Duration retry = options.limits().clientRetry(job, settings);
            change.memory().seenRunning = false;
            change.memory().settledAt = Instant.now().plus(retry);
            return NextLook.after(retry);
        }
        Optional<String> gap = new RerunGuard(api).gap(policy);
        return gap.isPresent()
                ? postpone(change, gap.get())
                : conclude(change, options.launcher().carryOut(decided));
    }

    private Launcher.Decided decide(ConfigChange change, Job job, Settings settings, boolean dryRun) {
        Rerun rerun = Rerun.of(job, USER, Trigger.CONFIG_CHANGE, BrokenRerun.CAUSE + change.summary(), dryRun);
        return options.launcher().decide(rerun, settings, Deadline.after(Rerun.TIME));
    }

    /** The change is then closed, so that no later edit of the Job sets it off. */
    private static Optional<String> refusal(ConfigChange change, Verdict verdict) {
        boolean wasOwned = change.baseline().owned() && !verdict.settings().replaceOwned();
        return verdict.obstacle()
                .map(Obstacle::cause)
                .or(() -> Optional.of("The Job has had a controller, so Rejob never replaces it.")
                        .filter(cause -> wasOwned));
    }

    private NextLook conclude(ConfigChange change, DecisionResult result) {
        if (result.created().isPresent()) {
            ranAgain(change.summary(), result, change.slot(), change.readings());
            return change.close();
        }
        if (result.verdict().is(Verdict.Kind.FAULT)) {
            // The next look finds out whether the Job is really missing.
            throw new ClusterException(
                    "its swap (record %s) did not finish: %s".formatted(result.record(), result.cause()));
        }
        Hold.For passing = result.cause().isEmpty() ? Hold.For.NEW_FACTS : Hold.For.OBSTACLE;
        return switch (result.verdict().awaited().map(Hold::what).orElse(passing)) {
            case JOB_TO_SETTLE, NEW_FACTS -> SOON;
            case OWN_PODS -> await(change, result.request().job());
            case OTHER_RUN, OTHER_RUN_TO_CLEAR, OBSTACLE -> postpone(change, result.cause());
        };
    }

    /** The readings must be from before the create, so that the new pods have seen no less. */
    void ranAgain(String summary, DecisionResult done, BaselineStore.Slot slot, Map<ConfigSource, Reading> readings) {
        Workload created = Workload.of(done.created().orElseThrow());
        reports.tell(
                created,
                Outcome.RERUN,
                "%s, so the Job runs again. The old run is in record %s.".formatted(summary, done.record()));
        store.write(slot, Baseline.first(created, readings, store.key()));
    }

    private static NextLook await(ConfigChange change, Job job) {
        change.memory().seenRunning = true;
        change.tellOnce(Outcome.WAITING, change.summary() + ". The Job will run again when its pods have stopped.");
        return job.suspended() || job.phase().finished() ? SOON : WHILE_RUNNING;
    }

    private static NextLook postpone(ConfigChange change, String cause) {
        return change.postpone("the Job cannot run again yet. " + cause, NextLook.LATER);
    }
}
