package dev.rejob.core.run;

import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * How a run stands, and since when.
 *
 * @param atWork a pod had started by the time that its Job was deleted, and so may have done the work
 * @param reason Kubernetes' word for why the Job failed, such as {@code DeadlineExceeded}
 * @param obstacle its word for why no pod could start, such as {@code ImagePullBackOff}
 */
public record RunResult(
        State outcome,
        Instant time,
        List<Exit> exits,
        boolean atWork,
        Optional<String> reason,
        Optional<String> obstacle) {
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
    public record Exit(String container, int code, String reason) {
        public static Exit of(Pod.Exit exit) {
            return new Exit(exit.container(), exit.code(), Text.clip(exit.reason(), 60));
        }

        @Override
        public String toString() {
            return "container " + container + ": exit code " + code + (reason.isEmpty() ? "" : " (" + reason + ")");
        }
    }

    public static RunResult of(State outcome, Instant time) {
        return of(outcome, time, List.of());
    }

    /** By the Job's own document. Its pods are asked for only once it has finished or is being deleted. */
    public static RunResult of(Job job, Supplier<List<Pod>> pods, Instant now) {
        if (job.phase().finished()) {
            State outcome = job.phase() == Job.Phase.COMPLETE ? State.Succeeded : State.Failed;
            return of(outcome, job.finishedAt().orElse(now), pods.get(), job.failureReason());
        }
        return job.terminating() ? of(State.Deleting, now, pods.get()) : of(State.Running, now);
    }

    public static RunResult of(State outcome, Instant time, List<Pod> pods) {
        return of(outcome, time, pods, Optional.empty());
    }

    private static RunResult of(State outcome, Instant time, List<Pod> pods, Optional<String> reason) {
        return new RunResult(
                outcome,
                time,
                pods.stream()
                        .flatMap(pod -> pod.exits().stream())
                        .filter(exit -> outcome != State.Running || exit.code() != 0)
                        .map(Exit::of)
                        .distinct()
                        .sorted(Comparator.comparing(exit -> exit.code() == 0))
                        .limit(MOST_EXITS)
                        .toList(),
                outcome == State.Deleting && pods.stream().anyMatch(RunResult::atWork),
                reason.filter(word -> !word.isEmpty()).map(word -> Text.clip(word, 60)),
                pods.stream().filter(Pod::cannotStart).map(Pod::reason).findFirst());
    }

    public RunResult heldUpBy(Optional<String> other) {
        return new RunResult(outcome, time, exits, atWork, reason, other);
    }

    /** Whether something has gone wrong, although the run may still recover. */
    public boolean troubled() {
        return outcome == State.Failed
                || (outcome != State.Succeeded && (failure().isPresent() || obstacle.isPresent()));
    }

    /** Such as {@code Failed (BackoffLimitExceeded); container main: exit code 3 (Error)}. */
    public String describe() {
        Optional<String> cause =
                failure().map(Exit::toString).or(() -> obstacle.map(word -> "its pod could not start (" + word + ")"));
        return outcome
                + reason.map(word -> " (" + word + ")").orElse("")
                + cause.filter(any -> troubled()).map(text -> "; " + text).orElse("");
    }

    /** Keeps what the earlier result knew from pods that are gone by now, as they are after a deadline or a crash loop. */
    RunResult after(RunResult earlier) {
        boolean lost = exits.isEmpty() && outcome != State.Succeeded;
        boolean neverStarted = lost && outcome != State.Running && !atWork;
        Optional<String> heldUp = neverStarted ? obstacle.or(earlier::obstacle) : obstacle;
        return new RunResult(outcome, time, lost ? earlier.exits : exits, atWork, reason, heldUp);
    }

    private Optional<Exit> failure() {
        return exits.stream().filter(exit -> exit.code() != 0).findFirst();
    }

    /** For an open run whose Job is gone. A pod can outlive its Job, and finish the work. */
    RunResult withJobGone(List<Pod> pods, Instant now) {
        boolean started = atWork || outcome == State.Running || pods.stream().anyMatch(RunResult::atWork);
        if (pods.stream().anyMatch(Pod::mayRun)) {
            return new RunResult(State.Deleting, time, exits, started, reason, obstacle);
        }
        boolean seenToFail = outcome == State.Deleting
                && !pods.isEmpty()
                && pods.stream().allMatch(pod -> pod.state() == Pod.State.FAILED);
        return of(started && !seenToFail ? State.Unknown : State.Stopped, now, pods);
    }

    private static boolean atWork(Pod pod) {
        return pod.running() || pod.state() == Pod.State.SUCCEEDED;
    }
}
