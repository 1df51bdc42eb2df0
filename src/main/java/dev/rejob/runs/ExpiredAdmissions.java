package dev.rejob.runs;

import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunRequest;
import dev.rejob.kube.Deadline;
import dev.rejob.swap.Interrupter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Closes the creates that were let through, and whose Jobs have not turned up. */
record ExpiredAdmissions(RunStore store, RunTransaction transaction, Deadline deadline) {
    /** A replica that has only just started leaves a lapsed create to one that may have been watching. */
    private static final Duration OTHER_REPLICAS = Duration.ofMinutes(1);

    /**
     * If this replica has watched all along, and there is no trace of a Job, they have failed. Otherwise one may have come
     * and gone, which a decision must assume at once.
     */
    void close(boolean deciding) {
        transaction.lookAtSeenJobs();
        Instant now = deadline.now();
        for (RunRequest request : transaction.memory().admitted()) {
            boolean watched = store.watchedSince(request.time());
            if (request.pendingAt(watched || deciding ? now : now.minus(OTHER_REPLICAS))) {
                continue;
            }
            if (watched && !traced(request)) {
                transaction.change(memory -> memory.withoutAdmitted(request));
                resumeStoppedFor(request);
            } else {
                transaction.change(memory -> memory.markUnknown(request));
            }
        }
    }

    /** Whether an Event shows a Job of this request that the watch has not delivered. */
    private boolean traced(RunRequest request) {
        RunMemory memory = transaction.memory();
        return JobStartEvent.list(store.cluster, transaction.key().namespace(), deadline).stream()
                .filter(trace -> request.job().isEmpty() || trace.job().equals(request.job()))
                .filter(trace -> !trace.time().isBefore(request.time().truncatedTo(ChronoUnit.SECONDS)))
                .anyMatch(trace -> memory.run(trace.uid()).isEmpty() && !store.seenJobs.delivered(trace.uid()));
    }

    /** Nothing stays stopped for a Job that was then refused, unless another has taken its place. */
    private void resumeStoppedFor(RunRequest request) {
        RunMemory memory = transaction.memory();
        List<String> stopped = request.occasion().stopped();
        if (!memory.admitted().isEmpty()) {
            return;
        }
        memory.runs().stream()
                .takeWhile(run -> stopped.contains(run.uid()))
                .flatMap(run -> transaction.stored(run).stream())
                .filter(job -> job.suspended() && !job.phase().finished())
                .forEach(job -> transaction.afterSave(
                        () -> new Interrupter(store.cluster, store.records).resume(job, deadline)));
    }
}
