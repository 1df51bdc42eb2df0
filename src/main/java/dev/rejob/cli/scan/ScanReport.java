package dev.rejob.cli.scan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.options.OutputOption;
import dev.rejob.cli.output.PolicyJson;
import dev.rejob.cli.output.Terminal;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.OnRevert;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.WhenRunning;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The result of {@code rejob scan}, in text or JSON.
 *
 * @param namespace the one that was scanned; empty for all
 * @param policyGuessed the user may not read all that the policy comes from
 */
record ScanReport(
        List<Row> rows,
        int scanned,
        Optional<String> namespace,
        AuditSummary audited,
        List<String> notes,
        boolean policyGuessed) {

    /** One Job, which is absent if only its release has it. Its trial is the settings under an audit rule. */
    record Row(
            String namespace,
            String name,
            String status,
            Optional<String> release,
            Optional<String> owner,
            Settings settings,
            Optional<Settings> trial,
            SkipOutlook outlook,
            List<Risk> risks,
            List<String> idle) {
        /** Why settings have no effect. */
        Stream<String> withoutEffect() {
            return Stream.concat(settings.warnings().stream(), idle.stream());
        }
    }

    private record Document(int version, List<String> notes, int scanned, List<Entry> jobs, AuditSummary audited) {}

    private record Entry(
            String namespace,
            String name,
            String status,
            boolean skippable,
            String whyNotSkippable,
            Optional<String> release,
            Optional<String> owner,
            PolicyJson policy,
            Optional<Audit> audit,
            List<Risk> risks,
            List<String> problems,
            List<String> noEffect) {}

    private record Audit(PolicyJson policy) {}

    void print(Terminal terminal) {
        PrintWriter out = terminal.out();
        if (!rows.isEmpty()) {
            table().print(out);
            out.println();
        }
        long risky = rows.stream().filter(row -> !row.risks().isEmpty()).count();
        out.printf(
                "%s in %s, %d with a risk.%n",
                Text.count(scanned, "Job"),
                namespace.map(name -> "namespace " + name).orElse("all namespaces"),
                risky);
        for (Risk risk : Risk.values()) {
            long count = rows.stream().filter(row -> row.risks().contains(risk)).count();
            if (count > 0) {
                terminal.flagged(risk + " (" + count + ")", risk.explanation());
            }
        }
        rows.forEach(row -> Stream.concat(row.settings().problems().stream(), row.withoutEffect())
                .forEach(problem -> terminal.indented(row.namespace() + "/" + row.name() + ": " + problem)));
        printOutlooks(terminal);
        audited.print(terminal, Instant.now());
        terminal.notes(notes);
    }

    private Table<Row> table() {
        Table<Row> table = new Table<>(rows);
        if (namespace.isEmpty()) {
            table.column("NAMESPACE", Row::namespace);
        }
        table.column("NAME", Row::name).column("STATUS", Row::status);
        table.optionalColumn("RELEASE", row -> row.release().orElse(""));
        table.column(
                        "ON-CHANGE",
                        row -> unknown(row) ? "?" : row.settings().mode().toString())
                .column(
                        "FROM",
                        row -> unknown(row)
                                ? "?"
                                : row.settings().origin() + (policyGuessed ? ", unless enforced" : ""));
        table.optionalColumn("ALSO", row -> further(row.settings()));
        table.optionalColumn(
                "AUDIT",
                row -> row.trial()
                        .map(trial -> trial.mode() + " (" + trial.origin() + ")")
                        .orElse(""));
        table.optionalColumn("OWNER", row -> row.owner().orElse(""));
        table.column("SKIPPABLE", row -> row.outlook().toString());
        return table.column(
                "RISKS", row -> row.risks().stream().map(Risk::toString).collect(Collectors.joining(",")));
    }

    private boolean unknown(Row row) {
        return policyGuessed && !row.settings().origin().annotation();
    }

    private void printOutlooks(Terminal terminal) {
        long skippable = rows.stream().filter(row -> row.outlook().skippable()).count();
        if (!rows.isEmpty()) {
            terminal.out()
                    .printf(
                            "%n%d could be skipped if named under run: when-changed. For the rules:  rejob scan --suggest%n",
                            skippable);
        }
        Map<String, List<String>> jobsByReason = new TreeMap<>();
        rows.stream()
                .filter(row -> !row.outlook().skippable() && row.owner().isEmpty())
                .forEach(row -> jobsByReason
                        .computeIfAbsent(row.outlook().explanation(), first -> new ArrayList<>())
                        .add(row.name()));
        jobsByReason.forEach((reason, jobs) -> terminal.flagged(Text.clip(String.join(", ", jobs), 120), reason));
    }

    /** The settings beside the mode, where they are not the built-in ones. */
    private static String further(Settings settings) {
        return Stream.of(
                        settings.whenRunning() == WhenRunning.WAIT ? "" : "when-running=" + settings.whenRunning(),
                        settings.onRevert() == OnRevert.RECREATE ? "" : "on-revert=" + settings.onRevert(),
                        settings.ignoreChanges().equals(IgnoreChanges.NONE)
                                ? ""
                                : "ignore-changes=" + settings.ignoreChanges(),
                        settings.watchConfig().enabled() ? "watch-config=" + settings.watchConfig() : "",
                        settings.waitLimit()
                                .map(limit -> "waitLimit=" + Text.age(limit))
                                .orElse(""),
                        settings.guardDelete() ? "guard-delete" : "",
                        settings.run().remembers() ? "run=" + settings.run().mode() : "",
                        settings.run().key().isEmpty()
                                ? ""
                                : "run-key=" + settings.run().key(),
                        settings.replaceOwned() ? "replaceOwned" : "")
                .filter(setting -> !setting.isEmpty())
                .collect(Collectors.joining(" "));
    }

    JsonNode toJson() {
        return Json.tree(new Document(
                OutputOption.FORMAT_VERSION,
                notes,
                scanned,
                rows.stream().map(this::entry).toList(),
                audited));
    }

    private Entry entry(Row row) {
        return new Entry(
                row.namespace(),
                row.name(),
                row.status(),
                row.outlook().skippable(),
                row.outlook().explanation(),
                row.release(),
                row.owner(),
                PolicyJson.of(row.settings(), Optional.of(policyGuessed)),
                row.trial().map(trial -> new Audit(PolicyJson.of(trial, Optional.empty()))),
                row.risks(),
                row.settings().problems(),
                row.withoutEffect().toList());
    }
}
