package dev.rejob.runs;

import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunRequest;
import dev.rejob.kube.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Closes the creates that were let through, and whose Jobs have not turned up. */
record ExpiredAdmissions(RunStore store, RunTransaction transaction, Deadline deadline) {
    /** A replica that has only just started leaves a lapsed create to one that may have been watching. */
    private static final Duration OTHER_REPLICAS = Duration.ofMinutes(1);

    /**
     * If the watch has had no gap since, is current, and has not delivered their Jobs, they have failed. Otherwise one may
     * have come and gone, which a decision must assume at once.
     */
    void close(boolean deciding) {
        Instant now = deadline.now();
        boolean lapsed = transaction.memory().admitted().stream().anyMatch(request -> !request.pendingAt(now));
        boolean current = lapsed && store.marker.isCurrent(transaction.jobs.readOnly, deadline);
        if (lapsed) {
            transaction.lookAtAdmittedJobs();
        }
        transaction.lookAtSeenJobs();
        for (RunRequest request : transaction.memory().admitted()) {
            boolean watched = current && store.marker.followedSince(request.time());
            if (request.pendingAt(watched || deciding ? now : now.minus(OTHER_REPLICAS))) {
                continue;
            }
            if (watched) {
                transaction.change(memory -> memory.withoutAdmitted(request.id()));
                resumeStoppedFor(request);
            } else {
                transaction.change(memory -> memory.markUnknown(request));
            }
        }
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
                .flatMap(run -> transaction.jobs.stored(run).stream())
                .filter(job -> job.suspended() && !job.phase().finished())
                .forEach(job -> transaction.afterSave(() -> store.interrupter.resume(job, deadline)));
    }
}
