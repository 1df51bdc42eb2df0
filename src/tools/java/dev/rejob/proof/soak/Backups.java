package dev.rejob.proof.soak;

import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Pod;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Jobs;
import dev.rejob.kube.Reply;
import dev.rejob.proof.ProofClient;
import dev.rejob.proof.Tally;
import dev.rejob.runs.backups.RecordHeader;
import dev.rejob.runs.backups.RecordHeader.State;
import dev.rejob.runs.backups.Records;
import dev.rejob.runs.backups.SwapRecord;
import dev.rejob.runs.swap.FieldOwners;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import java.util.Optional;

/** Rejob's records, as someone who has to recover from a crash uses them. */
final class Backups {
    static final String RESTORED = "Jobs restored from their record";

    private final Jobs jobs;
    private final Records records;
    private final Ledger ledger;
    private final Tally tally;

    Backups(Cluster cluster, Ledger ledger, Tally tally) {
        this.jobs = new Jobs(cluster);
        this.records = new Records(cluster, Sandbox.NAMESPACE);
        this.ledger = ledger;
        this.tally = tally;
    }

    /** Brings back the Job if this failed deploy has left it missing. */
    void restoreAfter(String deploy, String namespace, String job) {
        if (jobs.get(namespace, job, patient()).isEmpty()) {
            records.of(namespace, job, patient()).stream()
                    .findFirst()
                    .filter(header -> header.state() == State.PENDING || header.state() == State.UNFINISHED)
                    .flatMap(header -> records.read(header.id(), patient()))
                    .filter(record ->
                            record.fresh().annotation(ProofClient.DEPLOY).equals(Optional.of(deploy)))
                    .ifPresent(this::restore);
        }
    }

    /** Tells the ledger of the records there are. One that is pending may yet be discarded, until the run is over. */
    void report(boolean over) {
        for (RecordHeader header : records.all(patient())) {
            if (over || header.state() != State.PENDING) {
                ledger.onRecord(header.oldUid());
            }
        }
    }

    private void restore(SwapRecord record) {
        Wait.until(
                "the old Job's pods to stop",
                () -> jobs.pods(record.old(), patient()).stream().noneMatch(Pod::mayRun));
        Reply reply = jobs.create(record.fresh(), patient()).conclusive();
        if (reply.ok()) {
            FieldOwners.restore(jobs, new Job(reply.orThrow()), record.managedFields(), Json.object(), patient());
            tally.add(RESTORED);
        } else if (!reply.conflict()) {
            ledger.found(Ledger.Fault.LOST, record.header() + " cannot be restored: " + reply.message());
        }
    }

    private static Deadline patient() {
        return Deadline.after(Wait.LIMIT);
    }
}
