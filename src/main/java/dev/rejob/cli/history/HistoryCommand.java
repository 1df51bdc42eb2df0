package dev.rejob.cli.history;

import static java.util.stream.Collectors.toSet;

import dev.rejob.cli.access.Discovery;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.memory.RememberedRuns;
import dev.rejob.cli.options.ClusterOptions;
import dev.rejob.cli.options.JobName;
import dev.rejob.cli.options.OutputOption;
import dev.rejob.cli.options.RecordOptions;
import dev.rejob.cli.output.Refusal;
import dev.rejob.cli.output.Terminal;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.job.Json;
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
import java.util.concurrent.Callable;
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
public final class HistoryCommand implements Callable<Integer> {
    private final Terminal terminal;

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
    private final ClusterOptions cluster = new ClusterOptions();

    @Mixin
    private final RecordOptions recordOptions = new RecordOptions();

    record Document(
            int version,
            List<String> notes,
            List<HistoryEntry.SwapJson> swaps,
            List<RunEntry.RunJson> runs,
            List<SkipEntry> skips) {}

    public HistoryCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InputException {
        try (Session session = cluster.open()) {
            Discovery discovery = cluster.discover(session);
            Optional<List<JobRuns.Stored>> runs = jobRuns(session);
            List<HistoryEntry> swaps = List.of();
            try {
                swaps = swaps(
                        recordOptions.open(session, discovery, "list", "get"), session, discovery.hidesArguments());
            } catch (Refusal noRight) {
                if (runs.isEmpty()) {
                    throw noRight;
                }
                session.note("The backups of swaps are left out. " + noRight.getMessage());
            }
            print(swaps, runs.orElse(List.of()), session);
        }
        return 0;
    }

    private List<HistoryEntry> swaps(Records records, Session session, boolean hideArguments) {
        return newest(headers(records, session.namespace()), session).stream()
                .map(header -> {
                    Optional<SwapRecord> content = records.read(header.id(), Session.deadline())
                            .map(record -> record.hidingArguments(hideArguments));
                    return new HistoryEntry(
                            header,
                            content,
                            content.map(record -> ShownPod.of(session, record.old(), record.pods()))
                                    .orElse(List.of()));
                })
                .toList();
    }

    /** Empty if the user may not see them. */
    private Optional<List<JobRuns.Stored>> jobRuns(Session session) {
        RememberedRuns remembered = new RememberedRuns(session);
        String scope = allNamespaces ? "" : session.namespace();
        if (!remembered.may("list", scope)) {
            return Optional.empty();
        }
        return Optional.of(remembered.in(scope).stream()
                .filter(stored -> job == null || RememberedRuns.concerns(stored, job))
                .toList());
    }

    private <T> List<T> newest(List<T> all, Session session) {
        if (limit <= 0 || all.size() <= limit) {
            return all;
        }
        session.note("These are the newest %d of %d. For all, give --limit 0.".formatted(limit, all.size()));
        return all.subList(0, limit);
    }

    private List<RecordHeader> headers(Records records, String namespace) {
        if (job != null && !allNamespaces) {
            return records.of(namespace, job, Session.deadline());
        }
        return records.all(Session.deadline()).stream()
                .filter(header -> allNamespaces || header.namespace().equals(namespace))
                .filter(header -> job == null || header.job().equals(job))
                .toList();
    }

    private void print(List<HistoryEntry> swaps, List<JobRuns.Stored> jobRuns, Session session) {
        List<RunEntry> runs = newest(
                jobRuns.stream()
                        .flatMap(stored -> stored.memory().runs().stream().map(run -> new RunEntry(stored.key(), run)))
                        .sorted(Comparator.comparing(
                                        (RunEntry entry) -> entry.run().time())
                                .reversed())
                        .toList(),
                session);
        List<SkipEntry> skips = newest(
                jobRuns.stream()
                        .flatMap(stored ->
                                stored.memory().skips().recent().stream().map(skip -> SkipEntry.of(stored.key(), skip)))
                        .sorted(Comparator.comparing(SkipEntry::time).reversed())
                        .toList(),
                session);
        if (output.json()) {
            terminal.print(Json.tree(new Document(
                    OutputOption.FORMAT_VERSION,
                    session.notes(),
                    swaps.stream().map(HistoryEntry::toJson).toList(),
                    runs.stream().map(RunEntry::toJson).toList(),
                    skips)));
            return;
        }
        if (swaps.isEmpty() && runs.isEmpty()) {
            terminal.out()
                    .printf(
                            "No swap%s is on record%s, and no run.%n",
                            job == null ? "" : " of Job " + job,
                            allNamespaces ? "" : " in namespace " + session.namespace());
        }
        Instant now = Instant.now();
        // A swap's entry tells how the run that it replaced ended, and in more detail.
        Set<String> told = swaps.stream().map(swap -> swap.header().oldUid()).collect(toSet());
        List<Map.Entry<Instant, Runnable>> entries = new ArrayList<>();
        skips.forEach(entry -> entries.add(Map.entry(entry.time(), () -> entry.print(terminal, now))));
        runs.stream()
                .filter(entry -> !told.contains(entry.run().uid()))
                .forEach(entry ->
                        entries.add(Map.entry(entry.run().time(), () -> entry.print(terminal, now, Optional.empty()))));
        swaps.forEach(swap -> entries.add(Map.entry(
                swap.header().time().truncatedTo(ChronoUnit.SECONDS),
                () -> swap.print(terminal, now, recordOptions.asArguments()))));
        entries.sort(Map.Entry.<Instant, Runnable>comparingByKey().reversed());
        entries.forEach(entry -> entry.getValue().run());
        terminal.notes(session.notes());
    }
}
