package dev.rejob.runs;

import dev.rejob.core.run.RunKey;
import dev.rejob.kube.Deadline;
import java.time.Duration;

/** Brings JobRuns up to date where no event of the watch does: after a gap, and after a create that failed. */
record RunSweep(RunStore store, RunTasks tasks) {
    private static final Duration LIST_TIME = Duration.ofMinutes(2);

    /** Closes the runs whose Jobs are gone, and the admitted creates that came to nothing, and gathers evidence that is still lacking. */
    void closeOpenRuns() {
        store.jobRuns.forEach("", JobRuns.STATE_LABEL + "=" + JobRuns.OPEN, Deadline.after(LIST_TIME), stored -> {
            RunKey key = stored.key();
            tasks.add("the JobRun " + key, deadline -> close(key, deadline));
        });
    }

    private void close(RunKey key, Deadline deadline) {
        RunTransaction saved = store.edit(
                key, deadline, transaction -> new ExpiredAdmissions(store, transaction, deadline).close(false));
        if (saved.memory().awaitsEvidence()) {
            store.gatherEvidence(key, deadline);
        }
    }
}
