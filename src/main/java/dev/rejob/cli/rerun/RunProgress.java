package dev.rejob.cli.rerun;

import dev.rejob.cli.access.Session;
import dev.rejob.cli.history.ShownPod;
import dev.rejob.cli.output.ExitStatus;
import dev.rejob.cli.output.Terminal;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import dev.rejob.core.run.RunResult;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells how one run goes, and makes an exit status of how it ends. */
final class RunProgress {
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(250);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(3);

    /** Some CI systems end a step that prints nothing for a while. */
    private static final Duration HEARTBEAT = Duration.ofMinutes(1);

    /** A long migration should outlast a restart of the API server. */
    private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(2);

    private static final int MOST_PODS = 3;

    private final Terminal terminal;
    private final Session session;
    private final FollowedJob followed;
    private final Instant start = Instant.now();
    private List<Pod> pods = List.of();
    private String told = "";
    private Instant toldAt = start;
    private Instant answeredAt = start;

    RunProgress(Terminal terminal, Session session, Job job) {
        this.terminal = terminal;
        this.session = session;
        this.followed = new FollowedJob(session, job);
    }

    int follow(Optional<Duration> timeout) {
        RunResult.State state = look();
        while (state.open()) {
            Duration left = timeout.map(limit -> limit.minus(elapsed())).orElse(LONGEST_PAUSE);
            Duration growing = SHORTEST_PAUSE.plus(elapsed().dividedBy(20));
            Duration pause = Collections.min(List.of(left.plusMillis(1), LONGEST_PAUSE, growing));
            if (left.isNegative() || !Deadline.pause(pause)) {
                break;
            }
            state = look();
        }
        return conclude(state);
    }

    private RunResult.State look() {
        try {
            RunResult.State state = followed.look();
            Job job = followed.job();
            if (followed.fate() == FollowedJob.Fate.STORED && session.may("list", ApiResource.PODS, job.namespace())) {
                pods = session.jobs().pods(job, Session.deadline());
            }
            answeredAt = Instant.now();
            if (state.open()) {
                tell(activity(job, pods));
            }
            return state;
        } catch (ClusterException e) {
            if (answeredAt.plus(LONGEST_OUTAGE).isBefore(Instant.now())) {
                throw e;
            }
            tell("trying again: " + Text.clip(String.valueOf(e.getMessage()), 200));
            return RunResult.State.Running;
        }
    }

    static String activity(Job job, List<Pod> pods) {
        List<String> parts = new ArrayList<>();
        if (job.phase() != Job.Phase.ACTIVE) {
            parts.add(job.phase() == Job.Phase.SUSPENDED ? "suspended" : "failing");
        }
        pods.stream()
                .filter(Pod::mayRun)
                .limit(MOST_PODS)
                .map(pod -> "pod " + Text.plain(pod.name())
                        + switch (pod.state()) {
                            case QUEUED -> " waits for a node";
                            case STUCK -> " is stuck (" + Text.clip(pod.reason(), 60) + ")";
                            default -> pod.activity().running().isEmpty() ? " is starting" : " is running";
                        })
                .forEach(parts::add);
        int completions = job.spec().path("completions").asInt(1);
        if (completions > 1) {
            parts.add(job.status().path("succeeded").asInt() + " of " + completions + " done");
        }
        int failed = job.status().path("failed").asInt();
        if (failed > 0) {
            parts.add(Text.count(failed, "pod") + " failed");
        }
        return parts.isEmpty() ? "active" : String.join(", ", parts);
    }

    private void tell(String activity) {
        if (!activity.equals(told) || toldAt.plus(HEARTBEAT).isBefore(Instant.now())) {
            terminal.out().printf("%6s  %s%n", Text.age(elapsed()), activity);
            terminal.out().flush();
            told = activity;
            toldAt = Instant.now();
        }
    }

    private int conclude(RunResult.State state) {
        Job job = followed.job();
        String gone = followed.fate() == FollowedJob.Fate.REPLACED ? "replaced by another of its name" : "deleted";
        String end =
                switch (state) {
                    case Succeeded -> "succeeded after " + Text.age(elapsed()) + ".";
                    case Failed -> "failed after " + Text.age(elapsed()) + failure(job);
                    case Stopped -> "was " + gone + " before it had finished.";
                    case Unknown -> "was " + gone + ", and how its run ended is not known.";
                    case Running, Deleting -> "has not finished after " + Text.age(elapsed()) + ", and goes on.";
                };
        terminal.out().flush();
        (state == RunResult.State.Succeeded ? terminal.out() : terminal.err()).println("Job " + job + " " + end);
        return switch (state) {
            case Succeeded -> 0;
            case Failed, Stopped -> ExitStatus.REFUSED;
            case Unknown, Running, Deleting -> ExitStatus.NO_ANSWER;
        };
    }

    private String failure(Job job) {
        List<Pod> failed = pods.stream()
                .filter(pod -> pod.exits().stream().anyMatch(exit -> exit.code() != 0))
                .limit(MOST_PODS)
                .toList();
        Stream<String> log = followed.fate() == FollowedJob.Fate.STORED
                ? Stream.of("Its log:  kubectl -n " + Text.shellWord(job.namespace()) + " logs job/"
                        + Text.shellWord(job.name()))
                : Stream.empty();
        return job.failureReason()
                        .map(word -> " (" + Text.clip(word, 60) + ").")
                        .orElse(".")
                + Stream.concat(ShownPod.of(session, job, failed).stream().flatMap(ShownPod::lines), log)
                        .map(line -> "\n  " + line)
                        .collect(Collectors.joining());
    }

    private Duration elapsed() {
        return Duration.between(start, Instant.now());
    }
}
