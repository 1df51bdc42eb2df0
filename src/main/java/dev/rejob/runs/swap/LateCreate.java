package dev.rejob.runs.swap;

import dev.rejob.core.diff.Redactor;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Pod;
import dev.rejob.core.job.Ticket;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Jobs;
import dev.rejob.kube.Reply;
import dev.rejob.runs.backups.RecordHeader;
import dev.rejob.runs.backups.Records;
import dev.rejob.runs.backups.SwapRecord;
import java.time.Instant;

/** Creates the Job of an unfinished swap. Whether that Job is still wanted is for the caller to judge. */
public final class LateCreate {
    private final Jobs jobs;
    private final Records records;
    private final Swap swap;

    public LateCreate(Cluster cluster, Records records) {
        this.jobs = new Jobs(cluster);
        this.records = records;
        this.swap = new Swap(cluster, records);
    }

    /** Whether the sweep has found the Job missing, and nobody can still be creating it. */
    public static boolean due(RecordHeader header, Instant now) {
        return header.state() == RecordHeader.State.UNFINISHED
                && now.isAfter(header.deadline().plus(Sweep.MARGIN));
    }

    public Swap.Result run(SwapRecord record, SwapListener listener, Deadline deadline) {
        RecordHeader header = record.header();
        if (!due(header, deadline.now())) {
            return new Swap.Raced();
        }
        if (jobs.pods(record.old(), deadline).stream().anyMatch(Pod::mayRun)) {
            return new Swap.Unfinished(header, "a pod of the old Job has not stopped");
        }
        Ticket ticket = new Ticket(header.id(), Digest.of(header.user()), "", deadline.end());
        Reply trial = jobs.tryCreate(ticket.onto(record.fresh()), deadline).conclusive();
        if (!trial.ok()) {
            String reason = new Redactor(record.old(), record.fresh()).report(trial.objection());
            return new Swap.Unfinished(header, reason);
        }
        // The new deadline keeps other replicas, the sweep and a dismissal away. If one of them came first, this fails.
        RecordHeader claimed = header.until(deadline.end());
        return records.move(header, claimed, deadline)
                ? swap.finish(record, claimed, ticket, listener, deadline)
                : new Swap.Raced();
    }
}
