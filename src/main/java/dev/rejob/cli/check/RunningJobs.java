package dev.rejob.cli.check;

import dev.rejob.cli.access.Session;
import dev.rejob.core.decision.Safeguards;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import dev.rejob.core.run.RunKey;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Waits for the Jobs that a deploy concerns to end. */
public final class RunningJobs {

    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final Duration REMINDER = Duration.ofMinutes(1);

    private final Session session;
    private final DeployTarget target;
    private final Consumer<String> progress;

    public RunningJobs(Session session, DeployTarget target, Consumer<String> progress) {
        this.session = session;
        this.target = target;
        this.progress = progress;
    }

    /** The Jobs that are running under the forecasts' names or run keys. */
    public List<Job> among(List<Forecast> forecasts) {
        Map<String, Job> named = new LinkedHashMap<>();
        for (Forecast forecast : forecasts) {
            Job job = forecast.job();
            named.put(job.toString(), job);
            if (forecast.settings().run().remembers()) {
                target.openRuns(RunKey.of(job, forecast.settings())).stream()
                        .map(name -> job.editMetadata(metadata -> metadata.put("name", name)))
                        .forEach(other -> named.putIfAbsent(other.toString(), other));
            }
        }
        return running(List.copyOf(named.values()));
    }

    /** Returns those that still run when the time is up. */
    public List<Job> await(List<Job> jobs, Deadline deadline) {
        Instant start = deadline.now();
        Instant remind = start;
        List<Job> left = jobs;
        while (!left.isEmpty() && !deadline.passed()) {
            if (!deadline.now().isBefore(remind)) {
                String waited = remind.equals(start)
                        ? ""
                        : " (" + Text.age(Duration.between(start, deadline.now())) + " so far)";
                progress.accept("Waiting for " + describe(left) + " to end" + waited + ".");
                remind = deadline.now().plus(REMINDER);
            }
            if (!Deadline.pause(PAUSE)) {
                throw new ClusterException("the wait was interrupted");
            }
            left = running(left);
        }
        return left;
    }

    public static String describe(List<Job> jobs) {
        return "Job " + Text.plain(jobs.get(0).toString())
                + (jobs.size() > 1 ? " and " + (jobs.size() - 1) + " more" : "");
    }

    private List<Job> running(List<Job> jobs) {
        return target.liveJobs(jobs).stream()
                .flatMap(Optional::stream)
                .filter(this::runs)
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
