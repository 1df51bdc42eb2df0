package dev.rejob.cli.history;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.rejob.cli.check.manifest.ServerDefaults;
import dev.rejob.cli.output.Terminal;
import dev.rejob.core.decision.Advice;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Ownership;
import dev.rejob.core.job.SkipMark;
import dev.rejob.runs.backups.RecordHeader;
import dev.rejob.runs.backups.SwapRecord;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * One swap, as {@code rejob history} shows it.
 *
 * @param content empty if the record is damaged, or was pruned a moment ago
 */
record HistoryEntry(RecordHeader header, Optional<SwapRecord> content, List<ShownPod> pods) {
    record SwapJson(
            String record,
            String namespace,
            String name,
            Instant time,
            String user,
            String cause,
            String state,
            String oldUid,
            String newUid,
            Optional<String> failure,
            List<String> diff,
            Optional<OldRun> oldRun) {}

    record OldRun(String status, Optional<String> reason, Optional<Instant> finishedAt, List<ShownPod> pods) {}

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

    private void print(SwapRecord record, Terminal terminal) {
        terminal.diff(Terminal.lines(diff(record)));
        terminal.indented("The old run: "
                + (SkipMark.on(record.old()) ? "skipped" : record.old().phase())
                + failure(record).map(reason -> " (" + reason + ")").orElse("")
                + record.old().finishedAt().map(time -> " at " + time).orElse("") + ".");
        pods.forEach(pod -> pod.lines().forEach(line -> terminal.indented("  " + line)));
    }

    @JsonValue
    SwapJson toJson() {
        return new SwapJson(
                header.id(),
                header.namespace(),
                header.job(),
                header.time(),
                header.user(),
                header.cause(),
                header.state().toString(),
                header.oldUid(),
                header.newUid(),
                Optional.of(header.failure()).filter(text -> !text.isEmpty()),
                content.map(HistoryEntry::diff).map(Terminal::lines).orElse(List.of()),
                content.map(record -> new OldRun(
                        record.old().phase().toString(),
                        failure(record),
                        record.old().finishedAt(),
                        pods)));
    }

    /** The stored new Job has yet to be given defaults and injected parts, so only what clients own is compared. */
    static Diff diff(SwapRecord record) {
        Job fresh = ServerDefaults.apply(record.fresh())
                .editMetadata(metadata -> metadata.set("managedFields", record.managedFields()));
        Job old = ServerDefaults.apply(SkipMark.undo(record.old()));
        Ownership ownership = Ownership.in(old, fresh);
        Diff owned = Diff.between(ownership.ownedPart(old), ownership.ownedPart(fresh));
        return new Diff(old, fresh, owned.changes());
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
}
