package dev.rejob.cli.history;

import dev.rejob.cli.output.Terminal;
import dev.rejob.core.diff.Text;
import dev.rejob.core.run.RecordedSkip;
import dev.rejob.core.run.RunKey;
import dev.rejob.runs.JobRuns;
import java.time.Instant;
import java.util.stream.Stream;

/** One skip from a JobRun, as {@code rejob history} and {@code rejob why} show it. */
record SkipEntry(
        String namespace, String key, String name, Instant time, String standsFor, String policy, String note) {
    static SkipEntry of(RunKey key, RecordedSkip skip) {
        return new SkipEntry(
                key.namespace(), key.key(), skip.job(), skip.time(), skip.standsFor(), skip.policy(), skip.note());
    }

    static Stream<SkipEntry> in(JobRuns.Stored stored) {
        return stored.memory().skips().recent().stream().map(skip -> of(stored.key(), skip));
    }

    void print(Terminal terminal, Instant now) {
        terminal.heading("Job %s/%s was skipped".formatted(namespace, name), time, now);
        terminal.indented(policy.isEmpty() ? "" : "Policy: " + Text.plain(policy) + ".");
        terminal.indented(Text.plain(note));
        terminal.out().println();
    }
}
