package dev.rejob.cli.scan;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rejob.cli.access.Installation;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.check.helm.ReleaseJob;
import dev.rejob.cli.output.PolicyJson;
import dev.rejob.cli.output.Terminal;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.OnRevert;
import dev.rejob.core.policy.RunSettings;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.Subject;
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

/** The result of {@code rejob scan}, which is also its JSON. */
record ScanReport(int scanned, List<Row> jobs, AuditSummary audited) {

    /** One Job, which is absent if only its release has it. */
    record Row(
            String namespace,
            String name,
            String status,
            @JsonUnwrapped SkipOutlook outlook,
            Optional<String> release,
            Optional<String> owner,
            @JsonIgnore Settings settings,
            PolicyJson policy,
            Optional<Audit> audit,
            List<Risk> risks,
            List<String> problems,
            List<String> noEffect) {
        static Row of(Job job, Optional<ReleaseJob> stored, Session session, Installation installation) {
            Subject subject = session.subject(job);
            Settings settings = installation.policy().resolve(subject);
            List<String> idle = new IdleSettings(job, settings, installation).explain();
            return new Row(
                    job.namespace(),
                    job.nameOrPrefix(),
                    job.uid().isEmpty() ? "Absent" : job.phase().toString(),
                    SkipOutlook.of(job, settings, stored, installation),
                    stored.map(known -> known.release().release()),
                    job.controller(),
                    settings,
                    PolicyJson.of(settings, Optional.of(session.policyUnknown())),
                    installation.policy().trial(subject).map(Audit::of),
                    Risk.of(job, settings, installation),
                    settings.problems(),
                    Stream.concat(settings.warnings().stream(), idle.stream()).toList());
        }

        private boolean guessed() {
            return policy.guessed().orElse(false);
        }

        private String unlessUnknown(String cell) {
            return guessed() && !settings.origin().annotation() ? "?" : cell;
        }
    }

    /** The settings under an audit rule. */
    record Audit(PolicyJson policy) {
        static Audit of(Settings trial) {
            return new Audit(PolicyJson.of(trial, Optional.empty()));
        }

        @Override
        public String toString() {
            return policy.onChange() + " (" + policy.origin() + ")";
        }
    }

    /** Takes the namespace that was scanned, which is empty for all. */
    void print(Terminal terminal, String namespace) {
        PrintWriter out = terminal.out();
        if (!jobs.isEmpty()) {
            table(namespace.isEmpty()).print(out);
            out.println();
        }
        long risky = jobs.stream().filter(row -> !row.risks().isEmpty()).count();
        String where = namespace.isEmpty() ? "all namespaces" : "namespace " + namespace;
        out.printf("%s in %s, %d with a risk.%n", Text.count(scanned, "Job"), where, risky);
        for (Risk risk : Risk.values()) {
            long count = jobs.stream().filter(row -> row.risks().contains(risk)).count();
            if (count > 0) {
                terminal.flagged(risk + " (" + count + ")", risk.explanation());
            }
        }
        jobs.forEach(row -> Stream.concat(row.problems().stream(), row.noEffect().stream())
                .forEach(problem -> terminal.indented(row.namespace() + "/" + row.name() + ": " + problem)));
        printOutlooks(terminal);
        audited.print(terminal, Instant.now());
    }

    private Table<Row> table(boolean allNamespaces) {
        return new Table<>(jobs)
                .optionalColumn("NAMESPACE", row -> allNamespaces ? row.namespace() : "")
                .column("NAME", Row::name)
                .column("STATUS", Row::status)
                .optionalColumn("RELEASE", row -> row.release().orElse(""))
                .column("ON-CHANGE", row -> row.unlessUnknown(row.policy().onChange()))
                .column(
                        "FROM",
                        row -> row.unlessUnknown(row.policy().origin() + (row.guessed() ? ", unless enforced" : "")))
                .optionalColumn("ALSO", row -> further(row.settings()))
                .optionalColumn("AUDIT", row -> row.audit().map(Audit::toString).orElse(""))
                .optionalColumn("OWNER", row -> row.owner().orElse(""))
                .column("SKIPPABLE", row -> row.outlook().toString())
                .column("RISKS", row -> row.risks().stream().map(Risk::toString).collect(Collectors.joining(",")));
    }

    private void printOutlooks(Terminal terminal) {
        long skippable = jobs.stream().filter(row -> row.outlook().skippable()).count();
        if (!jobs.isEmpty()) {
            terminal.out()
                    .printf(
                            "%n%d could be skipped if named under run: when-changed. For the rules:  rejob scan --suggest%n",
                            skippable);
        }
        Map<String, List<String>> jobsByReason = new TreeMap<>();
        jobs.stream()
                .filter(row -> !row.outlook().skippable() && row.owner().isEmpty())
                .forEach(row -> jobsByReason
                        .computeIfAbsent(row.outlook().explanation(), first -> new ArrayList<>())
                        .add(row.name()));
        jobsByReason.forEach((reason, names) -> terminal.flagged(Text.clip(String.join(", ", names), 120), reason));
    }

    /** The settings beside the mode, where they are not the built-in ones. */
    private static String further(Settings settings) {
        IgnoreChanges ignored = settings.ignoreChanges();
        RunSettings run = settings.run();
        return Stream.of(
                        settings.whenRunning() == WhenRunning.WAIT ? "" : "when-running=" + settings.whenRunning(),
                        settings.onRevert() == OnRevert.RECREATE ? "" : "on-revert=" + settings.onRevert(),
                        ignored.equals(IgnoreChanges.NONE) ? "" : "ignore-changes=" + ignored,
                        settings.watchConfig().enabled() ? "watch-config=" + settings.watchConfig() : "",
                        settings.waitLimit()
                                .map(limit -> "waitLimit=" + Text.age(limit))
                                .orElse(""),
                        settings.guardDelete() ? "guard-delete" : "",
                        run.remembers() ? "run=" + run.mode() : "",
                        run.key().isEmpty() ? "" : "run-key=" + run.key(),
                        settings.replaceOwned() ? "replaceOwned" : "")
                .filter(setting -> !setting.isEmpty())
                .collect(Collectors.joining(" "));
    }
}
