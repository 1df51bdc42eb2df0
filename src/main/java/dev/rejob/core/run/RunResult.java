package dev.rejob.core.run;

import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/**
 * How a run stands, and since when.
 *
 * @param atWork a pod had started by the time that its Job was deleted, and so may have done the work
 */
public record RunResult(State outcome, Instant time, List<Exit> exits, boolean atWork) {
    private static final int MOST_EXITS = 10;

    /** Spelt as they are stored. */
    public enum State {
        Running,
        /** A delete was admitted, which is no proof that it happened; or the Job is gone, and its pods are not. */
        Deleting,
        Succeeded,
        Failed,
        /** Deleted or suspended for good before it had finished. */
        Stopped,
        /** It may have succeeded, but Rejob did not see it end. */
        Unknown;

        public boolean open() {
            return this == Running || this == Deleting;
        }

        public boolean finished() {
            return this == Succeeded || this == Failed;
        }
    }

    /** Without the container's message, which may hold anything. */
    public record Exit(String container, int code, String reason) {}

    public static RunResult of(State outcome, Instant time) {
        return of(outcome, time, List.of());
    }

    /** By the Job's own document. Its pods are asked for only once it has finished or is being deleted. */
    public static RunResult of(Job job, Supplier<List<Pod>> pods, Instant now) {
        if (job.phase().finished()) {
            State outcome = job.phase() == Job.Phase.COMPLETE ? State.Succeeded : State.Failed;
            return of(outcome, job.finishedAt().orElse(now), pods.get());
        }
        return job.terminating() ? of(State.Deleting, now, pods.get()) : of(State.Running, now);
    }

    public static RunResult of(State outcome, Instant time, List<Pod> pods) {
        return new RunResult(
                outcome,
                time,
                pods.stream()
                        .flatMap(pod -> pod.exits().stream())
                        .map(exit -> new Exit(exit.container(), exit.code(), Text.clip(exit.reason(), 60)))
                        .distinct()
                        .sorted(Comparator.comparing(exit -> exit.code() == 0))
                        .limit(MOST_EXITS)
                        .toList(),
                outcome == State.Deleting && pods.stream().anyMatch(RunResult::atWork));
    }

    /** For an open run whose Job is gone. A pod can outlive its Job, and finish the work. */
    RunResult withJobGone(List<Pod> pods, Instant now) {
        boolean started = atWork || outcome == State.Running || pods.stream().anyMatch(RunResult::atWork);
        if (pods.stream().anyMatch(Pod::mayRun)) {
            return new RunResult(State.Deleting, time, exits, started);
        }
        boolean seenToFail = outcome == State.Deleting
                && !pods.isEmpty()
                && pods.stream().allMatch(pod -> pod.state() == Pod.State.FAILED);
        RunResult end = of(started && !seenToFail ? State.Unknown : State.Stopped, now, pods);
        return end.exits.isEmpty() ? new RunResult(end.outcome, now, exits, false) : end;
    }

    private static boolean atWork(Pod pod) {
        return pod.running() || pod.state() == Pod.State.SUCCEEDED;
    }
}
