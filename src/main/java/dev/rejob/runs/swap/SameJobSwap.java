package dev.rejob.runs.swap;

import dev.rejob.core.decision.Facts;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.Update;
import dev.rejob.core.job.FreshJob;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.core.policy.Requester;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.Deadline;
import dev.rejob.runs.backups.Records;
import java.util.Optional;

/** A swap of a Job for itself, outside any update. Whether the Job may run again is for the caller to judge. */
public final class SameJobSwap {
    private final Job old;
    private final Job fresh;
    private final ClusterFacts facts;
    private final Swap swap;
    private final Deadline deadline;

    /** For calls that Rejob's own service account makes. */
    public SameJobSwap(Cluster cluster, Records records, Job old, Deadline deadline) {
        this(cluster, records, old, deadline, true);
    }

    public SameJobSwap(Cluster cluster, Records records, Job old, Deadline deadline, boolean asRejob) {
        this.old = old;
        // A Job that had diverged from its manifest still has, after running again.
        this.fresh = old.annotation(Markers.DIVERGED)
                .map(mark -> FreshJob.of(old).withAnnotation(Markers.DIVERGED, mark))
                .orElseGet(() -> FreshJob.of(old));
        this.facts = new ClusterFacts(cluster, records, new Update(old, old, Requester.NOBODY, false), deadline) {
            @Override
            protected boolean asRejob() {
                return asRejob;
            }
        };
        this.swap = new Swap(cluster, records);
        this.deadline = deadline;
    }

    /** The Job's pods, namespace and history, each read once. */
    public Facts facts() {
        return facts;
    }

    /** Why the new Job would not be accepted, by a dry run. */
    public Optional<Obstacle> objection() {
        return facts.objectionToCreate(fresh);
    }

    /** Swaps, unless there is an {@link #objection}. */
    public Swap.Result run(String user, String cause, SwapListener listener) {
        Optional<Obstacle> objection = objection();
        if (objection.isPresent()) {
            return new Swap.Stopped(objection.get());
        }
        return swap.run(
                new Swap.Plan(
                        old,
                        fresh,
                        old.metadata().path("managedFields"),
                        facts.pods(),
                        user,
                        cause,
                        facts.ticket(),
                        deadline.now()),
                listener,
                deadline);
    }
}
