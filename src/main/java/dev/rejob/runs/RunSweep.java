package dev.rejob.runs;

import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunResult;
import dev.rejob.kube.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Brings JobRuns up to date where no event of the watch does: after a gap, after a create that failed, and in old age. */
record RunSweep(RunStore store, RunTasks tasks) {
    private static final Duration LIST_TIME = Duration.ofMinutes(2);

    /** Records the Jobs that came and went in a gap of the watch, before their Events expire. */
    void recordUnseenJobs() {
        Deadline deadline = Deadline.after(LIST_TIME);
        Map<String, List<JobStartEvent>> byNamespace = JobStartEvent.list(store.cluster, "", deadline).stream()
                .filter(trace -> !store.seenJobs.delivered(trace.uid()))
                .collect(Collectors.groupingBy(JobStartEvent::namespace));
        byNamespace.forEach((namespace, traces) ->
                store.jobRuns.forEach(namespace, "", deadline, stored -> recordUnseenJobs(stored, traces)));
    }

    private void recordUnseenJobs(JobRuns.Stored stored, List<JobStartEvent> traces) {
        RunKey key = stored.key();
        for (JobStartEvent trace : JobStartEvent.since(stored.memory(), traces)) {
            if (trace.belongsTo(stored.memory())) {
                tasks.add(
                        "the trace of Job " + trace.uid() + " under " + key,
                        deadline -> markUnknown(key, trace, deadline));
            }
        }
    }

    private void markUnknown(RunKey key, JobStartEvent trace, Deadline deadline) {
        store.edit(key, deadline, transaction -> {
            if (transaction.memory().latestIs(RunResult.State.Succeeded)
                    && !JobStartEvent.since(transaction.memory(), List.of(trace))
                            .isEmpty()
                    && transaction.stored(trace.job(), trace.uid()).isEmpty()) {
                transaction.look(trace);
            }
        });
    }

    /** Closes the runs whose Jobs are gone, and the admitted creates that came to nothing. */
    void closeOpenRuns() {
        store.jobRuns.forEach("", JobRuns.STATE_LABEL + "=" + JobRuns.OPEN, Deadline.after(LIST_TIME), stored -> {
            RunKey key = stored.key();
            tasks.add("the JobRun " + key, deadline -> close(key, deadline));
        });
    }

    private void close(RunKey key, Deadline deadline) {
        store.edit(key, deadline, transaction -> new ExpiredAdmissions(store, transaction, deadline).close(false));
    }

    /** Deletes the old JobRuns that no longer keep a Job from running. */
    void prune() {
        Deadline deadline = Deadline.after(LIST_TIME);
        Instant oldest = deadline.now().minus(store.options.maxAge());
        store.jobRuns.forEach("", JobRuns.STATE_LABEL + "!=" + JobRuns.OPEN, deadline, stored -> {
            if (!stored.laterFormat() && stored.memory().expired(oldest)) {
                store.jobRuns.delete(stored, deadline);
            }
        });
    }
}
