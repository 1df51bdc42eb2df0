package dev.rejob.cli.history;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.check.manifest.ServerDefaults;
import dev.rejob.cli.options.OutputOption;
import dev.rejob.cli.output.Terminal;
import dev.rejob.core.decision.Advice;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.diff.Redactor;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Ownership;
import dev.rejob.core.job.Pod;
import dev.rejob.core.job.SkipMark;
import dev.rejob.runs.backups.RecordHeader;
import dev.rejob.runs.backups.SwapRecord;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * One swap, as {@code rejob history} shows it.
 *
 * @param content empty if the record is damaged, or was pruned a moment ago
 */
record HistoryEntry(RecordHeader header, Optional<SwapRecord> content) {
    private static final int MESSAGE_LINES = 10;

    void print(Terminal terminal, Instant now, String recordArguments) {
        terminal.heading(
                "Job %s/%s %s by %s".formatted(header.namespace(), header.job(), effect(), header.user()),
                header.time(),
                now);
        terminal.indented(Text.plain("Cause: %s. Record: %s.".formatted(header.cause(), header.id())));
        if (!header.failure().isEmpty()) {
            String effect = header.state() == RecordHeader.State.DONE ? "was created late: " : "was not created: ";
            terminal.indented(Text.plain("The new Job " + effect + header.failure()));
        }
        content.ifPresentOrElse(
                record -> print(record, terminal), () -> terminal.indented("The record's content cannot be read."));
        UnaryOperator<String> command = verb -> Advice.rejob(verb, header.namespace(), header.job()) + recordArguments;
        if (header.outstanding()) {
            terminal.indented("If the Job is missing:  " + command.apply("restore"));
            terminal.indented("If it is not wanted:    " + command.apply("dismiss"));
        } else if (header.state() == RecordHeader.State.DISMISSED) {
            terminal.indented("Dismissed. To have the Job back all the same:  " + command.apply("restore")
                    + " --record " + Text.shellWord(header.id()));
        }
        terminal.out().println();
    }

    private static void print(SwapRecord record, Terminal terminal) {
        terminal.print(diff(record));
        terminal.indented("The old run: "
                + (SkipMark.on(record.old()) ? "skipped" : record.old().phase())
                + failure(record).map(reason -> " (" + reason + ")").orElse("")
                + record.old().finishedAt().map(time -> " at " + time).orElse("") + ".");
        Redactor redactor = new Redactor(record.old(), record.fresh());
        for (Pod pod : record.pods()) {
            if (pod.exits().isEmpty()) {
                terminal.indented(
                        Text.plain("  pod " + pod.name() + ": " + word(pod.state()) + inBrackets(pod.reason())));
            }
            for (Pod.Exit exit : pod.exits()) {
                terminal.indented(
                        Text.plain("  pod " + pod.name() + ", " + exit(exit.container(), exit.code(), exit.reason())));
                List<String> lines = redactor.message(exit.message()).lines().toList();
                lines.stream().limit(MESSAGE_LINES).forEach(line -> terminal.indented("    | " + Text.plain(line)));
                if (lines.size() > MESSAGE_LINES) {
                    terminal.indented(
                            "    and " + Text.count(lines.size() - MESSAGE_LINES, "more line") + " (see -o json)");
                }
            }
        }
    }

    ObjectNode toJson() {
        ObjectNode json = Json.object()
                .put("record", header.id())
                .put("namespace", header.namespace())
                .put("name", header.job())
                .put("time", header.time().toString())
                .put("user", header.user())
                .put("cause", header.cause())
                .put("state", header.state().toString())
                .put("oldUid", header.oldUid())
                .put("newUid", header.newUid());
        if (!header.failure().isEmpty()) {
            json.put("failure", header.failure());
        }
        OutputOption.put(json, content.map(HistoryEntry::diff));
        content.ifPresent(record -> oldRun(record, json.putObject("oldRun")));
        return json;
    }

    private static void oldRun(SwapRecord record, ObjectNode run) {
        run.put("status", record.old().phase().toString());
        failure(record).ifPresent(reason -> run.put("reason", reason));
        record.old().finishedAt().ifPresent(time -> run.put("finishedAt", time.toString()));
        Redactor redactor = new Redactor(record.old(), record.fresh());
        ArrayNode pods = run.putArray("pods");
        for (Pod pod : record.pods()) {
            ArrayNode exits = pods.addObject()
                    .put("name", pod.name())
                    .put("state", word(pod.state()))
                    .put("reason", pod.reason())
                    .putArray("exits");
            pod.exits()
                    .forEach(exit -> exits.addObject()
                            .put("container", exit.container())
                            .put("code", exit.code())
                            .put("reason", exit.reason())
                            .put("message", redactor.message(exit.message())));
        }
    }

    /** The stored new Job has yet to be given defaults and injected parts, so only what clients own is compared. */
    static Diff diff(SwapRecord record) {
        Job fresh = ServerDefaults.apply(record.fresh())
                .editMetadata(metadata -> metadata.set("managedFields", record.managedFields()));
        Job old = ServerDefaults.apply(SkipMark.undo(record.old()));
        Ownership ownership = Ownership.in(old, fresh);
        return new Diff(
                old,
                fresh,
                Diff.between(ownership.ownedPart(old), ownership.ownedPart(fresh))
                        .changes());
    }

    private String effect() {
        return switch (header.state()) {
            case DONE -> "was replaced";
            case PENDING, INTERRUPTING -> "was about to be replaced";
            case UNFINISHED, DISMISSED -> "was deleted, and not replaced,";
            case SUPERSEDED -> "was deleted, and created again only later,";
        };
    }

    private static Optional<String> failure(SwapRecord record) {
        return record.old().failureReason().map(reason -> Text.clip(reason, 80));
    }

    private static String word(Pod.State state) {
        return state.name().toLowerCase(Locale.ROOT);
    }

    static String exit(String container, int code, String reason) {
        return "container " + container + ": exit code " + code + inBrackets(reason);
    }

    private static String inBrackets(String reason) {
        return reason.isEmpty() ? "" : " (" + reason + ")";
    }
}
