package dev.rejob.cli.history;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.output.Terminal;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Json;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RecordedSkip;
import dev.rejob.runs.JobRuns;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** One skip from a JobRun, as {@code rejob history} and {@code rejob why} show it. */
record SkipEntry(JobRuns.Stored stored, RecordedSkip skip) {
    static Stream<SkipEntry> in(JobRuns.Stored stored) {
        return stored.memory().skips().recent().stream().map(skip -> new SkipEntry(stored, skip));
    }

    /** Empty if that run has dropped off the list. */
    Optional<RecordedRun> standsFor() {
        return stored.memory()
                .known()
                .filter(run -> run.uid().equals(skip.standsFor()))
                .findFirst();
    }

    void print(Terminal terminal, Instant now) {
        terminal.heading("Job %s/%s was skipped".formatted(stored.key().namespace(), skip.job()), skip.time(), now);
        terminal.indented(skip.policy().isEmpty() ? "" : "Policy: " + Text.plain(skip.policy()) + ".");
        terminal.indented(Text.plain(skip.note()));
        terminal.out().println();
    }

    ObjectNode toJson() {
        return Json.object()
                .put("namespace", stored.key().namespace())
                .put("key", stored.key().key())
                .put("name", skip.job())
                .put("time", skip.time().toString())
                .put("standsFor", skip.standsFor())
                .put("policy", skip.policy())
                .put("note", skip.note());
    }
}
