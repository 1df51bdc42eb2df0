package dev.rejob.runs;

import dev.rejob.core.decision.Facts;
import dev.rejob.core.decision.Lineage;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.job.Job;
import dev.rejob.kube.Deadline;
import dev.rejob.runs.backups.Records;
import java.util.List;

/**
 * Completes a memory from the backups of swaps. A JobRun of version 1 has the inputs of its latest run alone, and the last
 * swap may not have been written into it yet.
 */
record BackedUpRuns(Records records, RunTransaction transaction, Deadline deadline) {
    /** No backup is opened unless one of them has the template that the live Job is to be replaced with. */
    void addIfReverted(Job live, Job fresh, List<Facts.PastSwap> history) {
        List<Facts.PastSwap> swaps = Lineage.of(live, history).swaps();
        String fingerprint = Diff.fingerprint(fresh);
        int oldest = swaps.stream().map(Facts.PastSwap::fingerprint).toList().indexOf(fingerprint);
        swaps.subList(0, oldest + 1).forEach(this::add);
    }

    private void add(Facts.PastSwap swap) {
        String keyId = transaction.inputs().key().id();
        boolean known = transaction
                .memory()
                .run(swap.oldUid())
                .flatMap(run -> run.request().inputs())
                .filter(inputs -> inputs.keyId().equals(keyId))
                .isPresent();
        if (!known) {
            records.read(swap.record(), deadline)
                    .ifPresent(record -> transaction.seeReplaced(record.old(), record.pods(), false, swap.time()));
        }
        // A request that has a reason is the rule's own account, which also knows a step back.
        transaction.change(memory -> memory.withRequest(
                swap.newUid(),
                request -> request.occasion().reason().isEmpty()
                        ? request.on(request.occasion().continuing())
                        : request));
    }
}
