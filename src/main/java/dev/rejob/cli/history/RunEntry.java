package dev.rejob.cli.history;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.output.Terminal;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Json;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunRequest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** One run from a JobRun, as {@code rejob history} shows it. */
record RunEntry(RunKey key, RecordedRun run) {
    void print(Terminal terminal, Instant now) {
        RunRequest request = run.request();
        String heading = "Job %s/%s ran%s"
                .formatted(
                        key.namespace(),
                        run.job().isEmpty() ? key.key() : run.job(),
                        request.user().isEmpty() ? "" : " for " + request.user());
        terminal.heading(heading, run.time(), now);
        String facts = sentence("Cause", request.cause())
                + sentence("Key", key.key().equals(run.job()) ? "" : key.key())
                + sentence("Image", request.image());
        terminal.indented(Text.plain(facts.strip()));
        if (!request.occasion().reason().isEmpty()) {
            terminal.indented("Reason: " + Text.plain(request.occasion().reason()));
        }
        if (request.cause().isEmpty()) {
            terminal.indented("Rejob did not decide on it: it came before the setting, in an audit or in an outage.");
        }
        request.changes().forEach(change -> terminal.indented(Text.plain(change)));
        terminal.indented("Outcome: " + run.outcome()
                + (run.outcome().open() ? "" : " at " + run.result().time().truncatedTo(ChronoUnit.SECONDS)) + ".");
        run.result()
                .exits()
                .forEach(exit -> terminal.indented(
                        Text.plain("  " + HistoryEntry.exit(exit.container(), exit.code(), exit.reason()))));
        terminal.out().println();
    }

    ObjectNode toJson() {
        ObjectNode json = Json.object()
                .put("namespace", key.namespace())
                .put("key", key.key())
                .put("name", run.job())
                .put("uid", run.uid())
                .put("time", run.time().toString())
                .put("user", run.request().user())
                .put("cause", run.request().cause())
                .put("reason", run.request().occasion().reason())
                .put("image", run.request().image())
                .put("outcome", run.outcome().toString());
        run.request().changes().forEach(json.putArray("diff")::add);
        ArrayNode exits = json.putArray("exits");
        run.result()
                .exits()
                .forEach(exit -> exits.addObject()
                        .put("container", exit.container())
                        .put("code", exit.code())
                        .put("reason", exit.reason()));
        return json;
    }

    private static String sentence(String label, String value) {
        return value.isEmpty() ? "" : label + ": " + value + ". ";
    }
}
