package dev.rejob.cli.history;

import static java.util.stream.Collectors.toSet;

import dev.rejob.cli.access.Discovery;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.memory.RememberedRuns;
import dev.rejob.cli.options.ClusterCommand;
import dev.rejob.cli.options.JobName;
import dev.rejob.cli.options.OutputOption;
import dev.rejob.cli.options.RecordOptions;
import dev.rejob.cli.output.Refusal;
import dev.rejob.config.yaml.InputException;
import dev.rejob.runs.JobRuns;
import dev.rejob.runs.backups.RecordHeader;
import dev.rejob.runs.backups.Records;
import dev.rejob.runs.backups.SwapRecord;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "history",
        header = "Show which Jobs ran, were skipped or were replaced: when, why, for whom, and with what outcome.",
        description =
                "Newest first. Runs take view rights in the namespace; the backups of swaps are Secrets in Rejob's.",
        footerHeading = "%nExamples:%n",
        footer = {"  rejob history -n shop shop-migrate", "  rejob history -A -o json"})
public final class HistoryCommand extends ClusterCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "JOB",
            converter = JobName.class,
            description = "Default: every Job of the namespace.")
    private @Nullable String job;

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "Look in every namespace.")
    private boolean allNamespaces;

    @Option(
            names = "--limit",
            paramLabel = "COUNT",
            description = "The most to show; 0 for all. Default: ${DEFAULT-VALUE}.")
    private int limit = 20;

    @Mixin
    private final OutputOption output = new OutputOption();

    @Mixin
    private final RecordOptions recordOptions = new RecordOptions();

    record Document(List<HistoryEntry> swaps, List<RunEntry> runs, List<SkipEntry> skips) {}

    @Override
    protected int run() throws InputException {
        Discovery discovery = home.discover(session);
        RememberedRuns remembered = new RememberedRuns(session);
        String scope = allNamespaces ? "" : session.namespace();
        List<JobRuns.Stored> jobRuns = remembered.in(scope);
        jobRuns.removeIf(stored -> job != null && !RememberedRuns.concerns(stored, job));
        List<HistoryEntry> swaps = List.of();
        try {
            swaps = swaps(recordOptions.open(session, discovery, "list", "get"), discovery.hidesArguments());
        } catch (Refusal noRight) {
            if (!remembered.may("list", scope)) {
                throw noRight;
            }
            session.note("The backups of swaps are left out. " + noRight.getMessage());
        }
        List<RunEntry> runs = newest(jobRuns.stream().flatMap(RunEntry::in), RunEntry::time);
        List<SkipEntry> skips = newest(jobRuns.stream().flatMap(SkipEntry::in), SkipEntry::time);
        if (output.json()) {
            terminal.document(session.notes(), new Document(swaps, runs, skips));
        } else {
            print(swaps, runs, skips);
        }
        return 0;
    }

    private List<HistoryEntry> swaps(Records records, boolean hideArguments) {
        List<HistoryEntry> swaps = new ArrayList<>();
        for (RecordHeader header : newest(headers(records), RecordHeader::time)) {
            Optional<SwapRecord> content =
                    records.read(header.id(), Session.deadline()).map(record -> record.hidingArguments(hideArguments));
            List<ShownPod> pods = content.map(record -> ShownPod.of(session, record.old(), record.pods()))
                    .orElse(List.of());
            swaps.add(new HistoryEntry(header, content, pods));
        }
        return swaps;
    }

    private <T> List<T> newest(Stream<T> entries, Function<T, Instant> time) {
        List<T> all = entries.sorted(Comparator.comparing(time).reversed()).toList();
        if (limit <= 0 || all.size() <= limit) {
            return all;
        }
        session.note("These are the newest %d of %d. For all, give --limit 0.".formatted(limit, all.size()));
        return all.subList(0, limit);
    }

    private Stream<RecordHeader> headers(Records records) {
        if (job != null && !allNamespaces) {
            return records.of(session.namespace(), job, Session.deadline()).stream();
        }
        return records.all(Session.deadline()).stream()
                .filter(header -> allNamespaces || header.namespace().equals(session.namespace()))
                .filter(header -> job == null || header.job().equals(job));
    }

    private void print(List<HistoryEntry> swaps, List<RunEntry> runs, List<SkipEntry> skips) {
        if (swaps.isEmpty() && runs.isEmpty()) {
            String ofJob = job == null ? "" : " of Job " + job;
            String where = allNamespaces ? "" : " in namespace " + session.namespace();
            terminal.out().printf("No swap%s is on record%s, and no run.%n", ofJob, where);
        }
        Instant now = Instant.now();
        // A swap's entry tells how the run that it replaced ended, and in more detail.
        Set<String> told = swaps.stream().map(swap -> swap.header().oldUid()).collect(toSet());
        List<Map.Entry<Instant, Runnable>> entries = new ArrayList<>();
        skips.forEach(entry -> entries.add(Map.entry(entry.time(), () -> entry.print(terminal, now))));
        runs.stream()
                .filter(entry -> !told.contains(entry.run().uid()))
                .forEach(entry ->
                        entries.add(Map.entry(entry.time(), () -> entry.print(terminal, now, Optional.empty()))));
        swaps.forEach(swap -> entries.add(Map.entry(
                swap.header().time().truncatedTo(ChronoUnit.SECONDS),
                () -> swap.print(terminal, now, recordOptions.asArguments()))));
        entries.sort(Map.Entry.<Instant, Runnable>comparingByKey().reversed());
        entries.forEach(entry -> entry.getValue().run());
        terminal.notes(session.notes());
    }
}
