package dev.rejob.cli.history;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.rejob.cli.output.Terminal;
import dev.rejob.core.diff.Text;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunRequest;
import dev.rejob.core.run.RunResult;
import dev.rejob.runs.JobLogs;
import dev.rejob.runs.JobRuns;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One run from a JobRun, as {@code rejob history} shows it. */
record RunEntry(RunKey key, RecordedRun run) {
    record RunJson(
            String namespace,
            String key,
            String name,
            String uid,
            Instant time,
            String user,
            String cause,
            String reason,
            String image,
            RunResult.State outcome,
            List<String> diff,
            List<RunResult.Exit> exits) {}

    static Stream<RunEntry> in(JobRuns.Stored stored) {
        return stored.memory().runs().stream().map(run -> new RunEntry(stored.key(), run));
    }

    Instant time() {
        return run.time();
    }

    /** With what the pod wrote, if that is kept of this run. */
    void print(Terminal terminal, Instant now, Optional<JobLogs.Tail> kept) {
        RunRequest request = run.request();
        String job = run.job().isEmpty() ? key.key() : run.job();
        String forUser = request.user().isEmpty() ? "" : " for " + request.user();
        terminal.heading("Job %s/%s ran%s".formatted(key.namespace(), job, forUser), run.time(), now);
        String facts = sentence("Cause", request.cause())
                + sentence("Key", key.key().equals(run.job()) ? "" : key.key())
                + sentence("Image", request.image());
        terminal.indented(Text.plain(facts.strip()));
        if (!request.occasion().reason().isEmpty()) {
            terminal.indented("Reason: " + Text.plain(request.occasion().reason()));
        }
        if (request.cause().isEmpty()) {
            terminal.indented(Text.plain("Rejob did not decide on its create. "
                            + run.undecided().orElse(""))
                    .strip());
        }
        request.changes().forEach(change -> terminal.indented(Text.plain(change)));
        RunResult result = run.result();
        terminal.indented(Text.plain(
                "Outcome" + (run.outcome().open() ? "" : " at " + result.time().truncatedTo(ChronoUnit.SECONDS)) + ": "
                        + result.describe() + "."));
        kept.filter(tail -> tail.uid().equals(run.uid()) && result.troubled()).ifPresent(tail -> {
            ShownPod.quoted(tail.message().orElse("")).forEach(terminal::indented);
            terminal.indented(tail.text().isEmpty() ? "" : "The end of its log, of which rejob logs has more:");
            ShownPod.quoted(tail.text()).forEach(terminal::indented);
        });
        result.exits().stream()
                .filter(exit -> !result.describe().endsWith(exit.toString()))
                .forEach(exit -> terminal.indented(Text.plain("  " + exit)));
        terminal.out().println();
    }

    @JsonValue
    RunJson toJson() {
        RunRequest request = run.request();
        return new RunJson(
                key.namespace(),
                key.key(),
                run.job(),
                run.uid(),
                run.time(),
                request.user(),
                request.cause(),
                request.occasion().reason(),
                request.image(),
                run.outcome(),
                request.changes(),
                run.result().exits());
    }

    private static String sentence(String label, String value) {
        return value.isEmpty() ? "" : label + ": " + value + ". ";
    }
}
