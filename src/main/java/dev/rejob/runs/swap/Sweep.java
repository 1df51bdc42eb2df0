package dev.rejob.runs.swap;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.decision.Advice;
import dev.rejob.core.diff.Change;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.Ticket;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Events;
import dev.rejob.kube.Jobs;
import dev.rejob.runs.backups.RecordHeader;
import dev.rejob.runs.backups.RecordHeader.State;
import dev.rejob.runs.backups.Records;
import dev.rejob.runs.backups.Retention;
import dev.rejob.runs.backups.SwapRecord;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jboss.logging.Logger;

/**
 * Tidies up after swaps that did not run to their end. It never creates a Job: the release may be uninstalled by now,
 * and nobody is waiting. Every replica sweeps; each step is safe to take twice.
 */
public record Sweep(Cluster cluster, Records records, Events events, Clock clock) {
    private static final Logger LOG = Logger.getLogger(Sweep.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    /** For a call that was sent just before its deadline, and for clocks that differ between replicas. */
    static final Duration MARGIN = Duration.ofSeconds(3);

    /** Returns how many Jobs are missing because their swap did not finish */
    public int run() {
        int unfinished = 0;
        for (RecordHeader record : records.open(Deadline.after(TIMEOUT))) {
            if (clock.instant().isAfter(record.deadline().plus(MARGIN))) {
                try {
                    unfinished += settle(record, Deadline.after(TIMEOUT)) ? 0 : 1;
                } catch (ClusterException e) {
                    LOG.warnf("Record %s was not swept: %s", record.id(), e.getMessage());
                    unfinished += record.state() == State.UNFINISHED ? 1 : 0;
                }
            } else if (record.state() == State.UNFINISHED) {
                unfinished++;
            }
        }
        return unfinished;
    }

    public void prune(Retention retention) {
        for (RecordHeader record : retention.expired(records.all(Deadline.after(TIMEOUT)), clock.instant())) {
            records.discard(record.id(), Deadline.after(TIMEOUT));
        }
    }

    /** Returns false if the record's Job is missing, and expected back */
    private boolean settle(RecordHeader record, Deadline deadline) {
        Optional<Job> stored = new Jobs(cluster).get(record.namespace(), record.job(), deadline);
        Optional<Job> old = stored.filter(job -> job.uid().equals(record.oldUid()));
        if (record.state() == State.INTERRUPTING) {
            old.filter(job -> job.annotation(Markers.INTERRUPTED).isPresent()).ifPresent(job -> resume(job, deadline));
            records.discard(record.id(), deadline);
        } else if (!record.newUid().isEmpty()
                && stored.filter(job -> job.uid().equals(record.newUid())).isEmpty()) {
            // Its Job was created, and has had its turn.
            records.move(record, record.in(State.DONE, record.newUid()), deadline);
        } else if (stored.isEmpty() && namespaceGone(record, deadline)) {
            if (records.move(record, record.in(State.DISMISSED, ""), deadline)) {
                LOG.infof("Record %s is dismissed: namespace %s was deleted.", record.id(), record.namespace());
            }
        } else if (stored.isEmpty()) {
            if (record.state() == State.PENDING) {
                report(record, deadline);
            }
            return false;
        } else if (old.isEmpty()) {
            adopt(record, stored.get(), deadline);
        } else if (!old.get().terminating()) {
            records.discard(record.id(), deadline);
        }
        return true;
    }

    /** A namespace that is younger than the Job is another of the same name. */
    private boolean namespaceGone(RecordHeader header, Deadline deadline) {
        Optional<JsonNode> metadata = cluster.find(ApiResource.NAMESPACES.one(header.namespace()), deadline)
                .map(namespace -> namespace.path("metadata"));
        if (metadata.isEmpty() || metadata.get().hasNonNull("deletionTimestamp")) {
            return true;
        }
        Instant created = Json.time(metadata.get().path("creationTimestamp")).orElse(Instant.EPOCH);
        // The header's time spares opening the record, but only the Job's own is by the API server's clock.
        return created.isAfter(header.time())
                && records.read(header.id(), deadline)
                        .flatMap(record -> record.old().createdAt())
                        .filter(created::isAfter)
                        .isPresent();
    }

    private void resume(Job job, Deadline deadline) {
        new Interrupter(new Jobs(cluster), records).resume(job, deadline);
        events.emit(
                Events.About.job(job),
                Events.Type.WARNING,
                "Resumed",
                "The Job was suspended to be replaced, but the client did not come back. It runs again.");
    }

    private void report(RecordHeader record, Deadline deadline) {
        String message =
                ("The Job was deleted for a change by %s, and its replacement was not created%s. Deploy again, or run:"
                                + " %s (record %s). If it is not wanted back: %s")
                        .formatted(
                                Text.clip(record.user(), 120),
                                record.failure().isEmpty() ? "" : ": " + Text.clip(record.failure(), 400),
                                Advice.rejob("restore", record.namespace(), record.job()),
                                record.id(),
                                Advice.rejob("dismiss", record.namespace(), record.job()));
        LOG.warn(message);
        Events.About missing = Events.About.job(record.namespace(), record.job(), record.oldUid());
        events.emit(missing, Events.Type.WARNING, "SwapUnfinished", message);
        records.move(record, record.in(State.UNFINISHED, ""), deadline);
    }

    /** Another Job has the name. It is this swap's own if it has the ticket, or else is as the record has it. */
    private void adopt(RecordHeader header, Job job, Deadline deadline) {
        Optional<SwapRecord> own = records.read(header.id(), deadline)
                .filter(record -> Ticket.on(job)
                        .map(ticket -> ticket.record().equals(header.id()))
                        .orElseGet(() -> header.state() == State.PENDING
                                && (FieldOwners.heldByRejob(job) || madeFrom(record, job))));
        if (own.isPresent() && FieldOwners.heldByRejob(job)) {
            FieldOwners.restore(new Jobs(cluster), job, own.get().managedFields(), Json.object(), deadline)
                    .orThrow();
        }
        records.move(header, header.in(own.isPresent() ? State.DONE : State.SUPERSEDED, job.uid()), deadline);
    }

    /** The record has the Job as it was sent, without the defaults that the API server then added. */
    private static boolean madeFrom(SwapRecord record, Job job) {
        boolean inTime = job.createdAt()
                .filter(time -> !time.isAfter(record.header().deadline()))
                .isPresent();
        return inTime
                && Diff.between(record.fresh(), job).changes().stream()
                        .allMatch(change -> change.kind() == Change.Kind.ADDED);
    }
}
