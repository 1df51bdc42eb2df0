package dev.rejob.core.decision;

import dev.rejob.core.job.FreshJob;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import dev.rejob.core.policy.Settings;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The reasons not to replace a Job that hold whoever asks: an update, a rerun or a change of configuration. */
public final class Safeguards {
    private Safeguards() {}

    /** What the Job's own document has against being deleted. */
    public static Optional<Obstacle> against(Job job, Settings settings, Instant now) {
        if (job.controller().isPresent() && !settings.replaceOwned()) {
            return job.controller().map(Obstacle::owned);
        }
        if (settings.guardDelete()) {
            return Optional.of(Obstacle.deleteGuarded(job));
        }
        // The name would stay taken, the create would fail, and the Job would vanish when the finalizer came off.
        List<String> finalizers = job.finalizers().stream()
                .filter(finalizer -> !FreshJob.isCollectorFinalizer(finalizer))
                .toList();
        if (!finalizers.isEmpty()) {
            return Optional.of(Obstacle.finalizers(finalizers));
        }
        return job.terminating() && !job.expired(now) ? Optional.of(Obstacle.TERMINATING) : Optional.empty();
    }

    /** Why the Job will not do its work as it is, to follow "but". */
    static Optional<String> fault(Job job, Facts facts) {
        if (job.phase() == Job.Phase.FAILED) {
            return Optional.of("it has failed");
        }
        if (job.phase() != Job.Phase.ACTIVE || facts.pods().stream().anyMatch(Pod::running)) {
            return Optional.empty();
        }
        return facts.pods().stream()
                .filter(pod -> pod.state() == Pod.State.STUCK)
                .findFirst()
                .map(pod -> "its pod cannot start (" + pod.reason() + ")");
    }

    /** Judged from the pods, since Kubernetes 1.30 calls a Job finished before they have stopped. */
    public static boolean running(Job job, List<Pod> pods) {
        boolean betweenPods = job.phase() == Job.Phase.ACTIVE
                && !pods.isEmpty()
                && pods.stream().allMatch(pod -> pod.state() == Pod.State.SUCCEEDED);
        boolean elsewhere =
                job.managedElsewhere() && job.status().path("active").asInt() > 0;
        return betweenPods || elsewhere || pods.stream().anyMatch(Pod::running);
    }
}
