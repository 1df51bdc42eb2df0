package dev.rejob.cli.history;

import dev.rejob.cli.memory.RememberedRuns;
import dev.rejob.cli.output.Terminal;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.runs.JobRuns;
import java.time.Instant;
import java.util.Optional;

/**
 * The newest run or skip in a JobRun.
 *
 * @param run with a skip, the one that it stands for
 */
record LastDecision(Optional<SkipEntry> skip, Optional<RunEntry> run) {
    /** The last decision on the Job of that name. If the name is the key, or that of no Job, any Job counts. */
    static Optional<LastDecision> in(JobRuns.Stored stored, String name) {
        boolean anyJob = stored.key().key().equals(name) || !RememberedRuns.concerns(stored, name);
        Optional<RecordedRun> run = stored.memory()
                .known()
                .filter(known -> anyJob || known.job().equals(name))
                .findFirst();
        // Times are cut to the second, but a skip is later than the run that it stands for.
        Optional<SkipEntry> skip = SkipEntry.in(stored)
                .filter(entry -> anyJob || entry.skip().job().equals(name))
                .findFirst()
                .filter(entry -> run.isEmpty()
                        || run.equals(entry.standsFor())
                        || entry.skip().time().isAfter(run.get().time()));
        Optional<RecordedRun> shown = skip.isPresent() ? skip.get().standsFor() : run;
        return skip.isEmpty() && run.isEmpty()
                ? Optional.empty()
                : Optional.of(new LastDecision(skip, shown.map(known -> new RunEntry(stored.key(), known))));
    }

    Instant time() {
        return skip.isPresent()
                ? skip.get().skip().time()
                : run.orElseThrow().run().time();
    }

    void print(Terminal terminal, Instant now) {
        skip.ifPresent(entry -> entry.print(terminal, now));
        run.ifPresent(entry -> entry.print(terminal, now));
    }
}
