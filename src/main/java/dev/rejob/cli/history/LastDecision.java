package dev.rejob.cli.history;

import dev.rejob.cli.access.Session;
import dev.rejob.cli.memory.RememberedRuns;
import dev.rejob.cli.output.Terminal;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RecordedSkip;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import dev.rejob.kube.ApiResource;
import dev.rejob.runs.JobLogs;
import dev.rejob.runs.JobRuns;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The newest run or skip in a JobRun.
 *
 * @param runs that run, or the one that the skip stands for; and the run before if it went wrong, as before a rollback
 */
record LastDecision(RunKey key, Optional<RecordedSkip> skip, List<RecordedRun> runs) {
    /** The last decision on the Job of that name. If the name is the key, or that of no Job, any Job counts. */
    static Optional<LastDecision> in(JobRuns.Stored stored, String name) {
        RunMemory memory = stored.memory();
        boolean anyJob = stored.key().key().equals(name) || !RememberedRuns.concerns(stored, name);
        List<RecordedRun> newest = memory.known()
                .filter(run -> anyJob || run.job().equals(name))
                .limit(2)
                .toList();
        Optional<RecordedSkip> skip = memory.skips().recent().stream()
                .filter(known -> (anyJob || known.job().equals(name))
                        && newest.stream().limit(1).allMatch(known::follows))
                .findFirst();
        if (skip.isEmpty() && newest.isEmpty()) {
            return Optional.empty();
        }
        Stream<RecordedRun> shown = skip.isPresent()
                ? memory.known().filter(run -> run.uid().equals(skip.get().standsFor()))
                : Stream.of(newest.get(0));
        Stream<RecordedRun> failure =
                newest.stream().filter(run -> run.result().troubled()).limit(1);
        return Optional.of(new LastDecision(
                stored.key(), skip, Stream.concat(shown, failure).distinct().toList()));
    }

    Instant time() {
        return skip.map(RecordedSkip::time).orElseGet(() -> runs.get(0).time());
    }

    boolean troubled() {
        return !runs.isEmpty() && runs.get(0).result().troubled();
    }

    void print(Terminal terminal, Session session) {
        Optional<JobLogs.Tail> kept = Optional.empty();
        if (runs.stream().anyMatch(run -> run.result().troubled())) {
            if (session.may("get", ApiResource.JOB_LOGS, key.namespace())) {
                kept = new JobLogs(session.cluster()).read(key, Session.deadline());
            } else {
                session.note("You may not get JobLogs, so the pod's message is left out. The view role may.");
            }
        }
        skip.ifPresent(known -> SkipEntry.of(key, known).print(terminal, Instant.now()));
        for (RecordedRun run : runs) {
            new RunEntry(key, run).print(terminal, Instant.now(), kept);
        }
    }
}
