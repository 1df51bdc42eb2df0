package dev.rejob.runs;

import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.RunObstacles;
import dev.rejob.core.run.RunContext;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunRequest;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.runs.swap.Swap;
import dev.rejob.runs.swap.SwapListener;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Notes a command's create in the JobRun before its delete. The create itself passes through the webhook, which does the rest. */
public record Reservation(JobRuns jobRuns, RunKey key) implements SwapListener {
    private static final Logger LOG = Logger.getLogger(Reservation.class);
    private static final int ATTEMPTS = 5;

    @Override
    public Optional<Obstacle> before(Swap.Plan plan, Deadline deadline) {
        for (int i = 0; i < ATTEMPTS; i++) {
            JobRuns.Stored stored = jobRuns.read(key, deadline);
            if (!stored.exists()) {
                return Optional.empty();
            }
            RunRequest request = request(plan, deadline);
            if (stored.memory().admitted().stream()
                    .anyMatch(other -> !other.job().equals(request.job()) && other.pendingAt(deadline.now()))) {
                return Optional.of(RunObstacles.starting());
            }
            if (jobRuns.write(stored, stored.memory().withAdmitted(request), deadline)
                    .isPresent()) {
                return Optional.empty();
            }
        }
        return Optional.of(RunObstacles.starting());
    }

    @Override
    public void abandoned(Swap.Plan plan) {
        Deadline deadline = Deadline.after(Duration.ofSeconds(5));
        try {
            JobRuns.Stored stored = jobRuns.read(key, deadline);
            if (stored.exists()) {
                jobRuns.write(stored, stored.memory().withoutAdmitted(request(plan, deadline)), deadline);
            }
        } catch (ClusterException e) {
            LOG.debugf("The reservation lapses by itself: %s", e.getMessage());
        }
    }

    private static RunRequest request(Swap.Plan plan, Deadline deadline) {
        return new RunRequest(
                plan.ticket().record(),
                plan.fresh().name(),
                deadline.now(),
                plan.user(),
                plan.cause(),
                "",
                List.of(),
                Optional.empty(),
                RunContext.UNSEEN);
    }
}
