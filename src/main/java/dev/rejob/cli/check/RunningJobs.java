package dev.rejob.cli.check;

import dev.rejob.cli.access.Session;
import dev.rejob.cli.output.Refusal;
import dev.rejob.core.decision.Safeguards;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunKey;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Waits for the Jobs that a deploy concerns to end. */
record RunningJobs(Session session, Consumer<String> progress) {
    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final Duration REMINDER = Duration.ofMinutes(1);

    /** Waits for those that run under the forecasts' names or run keys, and refuses if the time is up first. */
    void await(List<Forecast> forecasts, Duration timeout) {
        Deadline deadline = Deadline.after(timeout);
        Instant remind = deadline.now();
        List<Job> left = running(forecasts.stream().flatMap(this::concerned).toList());
        while (!left.isEmpty()) {
            String jobs = "Job " + Text.plain(left.get(0).toString())
                    + (left.size() > 1 ? " and " + (left.size() - 1) + " more" : "");
            if (deadline.passed()) {
                throw new Refusal(
                        jobs + " had not ended after " + Text.age(timeout) + ". To wait longer, give --timeout.");
            }
            if (!deadline.now().isBefore(remind)) {
                progress.accept("Waiting for " + jobs + " to end.");
                remind = deadline.now().plus(REMINDER);
            }
            if (!Deadline.pause(PAUSE)) {
                throw new ClusterException("the wait was interrupted");
            }
            left = running(left);
        }
    }

    private Stream<Job> concerned(Forecast forecast) {
        Job job = forecast.source().job();
        Stream<String> others = forecast.settings().run().remembers()
                ? UserFacts.memory(session, RunKey.of(job, forecast.settings()))
                        .open()
                        .map(RecordedRun::job)
                : Stream.empty();
        return Stream.concat(Stream.of(job.name()), others)
                .filter(name -> !name.isEmpty())
                .map(name -> job.editMetadata(metadata -> metadata.put("name", name)));
    }

    private List<Job> running(List<Job> jobs) {
        return Parallel.map(
                        jobs, job -> session.job(job.namespace(), job.name()).filter(this::runs))
                .stream()
                .flatMap(Optional::stream)
                .distinct()
                .toList();
    }

    /** A Job whose pod cannot start never ends by itself, and the deploy may be its cure. */
    private boolean runs(Job job) {
        if (job.phase() == Job.Phase.COMPLETE || job.phase() == Job.Phase.SUSPENDED) {
            return false;
        }
        List<Pod> pods = session.may("list", ApiResource.PODS, job.namespace())
                ? session.jobs().pods(job, Session.deadline())
                : List.of();
        return Safeguards.running(job, pods)
                || (job.phase() == Job.Phase.ACTIVE && pods.stream().noneMatch(pod -> pod.state() == Pod.State.STUCK));
    }
}
