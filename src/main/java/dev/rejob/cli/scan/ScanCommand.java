package dev.rejob.cli.scan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.access.Installation;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.check.helm.ReleaseJob;
import dev.rejob.cli.check.helm.StoredReleases;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.options.ClusterOptions;
import dev.rejob.cli.options.OutputOption;
import dev.rejob.cli.options.PolicyOption;
import dev.rejob.cli.output.Terminal;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Rule;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.Subject;
import dev.rejob.core.run.HelmRelease;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.runs.WatchMarker;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "scan",
        header =
                "List the Jobs of the cluster and of its Helm releases: their policy, their risks, and whether they could be skipped.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  rejob scan -A --risky",
            "  rejob scan -A --suggest > values.yaml",
            "  rejob scan -A --leaving > leave.sh",
            "  rejob scan -A --policy draft.yaml"
        })
public final class ScanCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "Scan every namespace.")
    private boolean allNamespaces;

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            description = "Only Jobs with these labels.")
    private String selector = "";

    @Option(names = "--risky", description = "Only Jobs that have a risk.")
    private boolean onlyRisky;

    @Option(
            names = "--suggest",
            description =
                    "Print values for Rejob's chart instead, with a commented rule for each Job that could be skipped.")
    private boolean suggest;

    @Option(names = "--leaving", description = "List the Jobs whose next deploy depends on Rejob instead, as a script.")
    private boolean leaving;

    @Mixin
    private final PolicyOption policy = new PolicyOption();

    @Mixin
    private final OutputOption output = new OutputOption();

    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    public ScanCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InputException {
        if (suggest && (output.json() || onlyRisky || !selector.isEmpty())) {
            throw new InputException("--suggest", "prints YAML for every Job, so it takes no -o json, --risky or -l.");
        }
        if (leaving && (suggest || onlyRisky || !selector.isEmpty())) {
            throw new InputException("--leaving", "looks at every Job, so it takes no --suggest, --risky or -l.");
        }
        Optional<Policy> tried = policy.read();
        try (Session session = cluster.open()) {
            Installation installation = cluster.discover(session).installation(tried);
            Suggestion suggestion = new Suggestion();
            Leaving dependents = new Leaving(session, installation);
            ScanReport report =
                    scan(session, installation, suggestion, leaving ? dependents::add : (job, stored) -> {});
            if (leaving) {
                dependents.report(allNamespaces ? "" : session.namespace(), terminal, output.json());
            } else if (suggest) {
                terminal.out()
                        .print(suggestion.yaml(session.policyUnknown()
                                || !installation.policy().equals(Policy.NONE)));
                terminal.notes(session.notes());
            } else if (output.json()) {
                terminal.print(report.toJson());
            } else {
                report.print(terminal);
            }
        }
        return 0;
    }

    private ScanReport scan(
            Session session,
            Installation installation,
            Suggestion suggestion,
            BiConsumer<Job, Optional<ReleaseJob>> visitor) {
        if (allNamespaces) {
            session.readAllNamespaces();
        }
        session.noteRequester(installation);
        String scope = allNamespaces ? "" : session.namespace();
        Map<String, List<ReleaseJob>> released = new TreeMap<>();
        new StoredReleases(session).forEach(scope, name -> true, release -> {
            List<ReleaseJob> jobs = release.jobs();
            suggestion.add(release, jobs);
            jobs.forEach(known -> released.computeIfAbsent(known.job().namespace(), first -> new ArrayList<>())
                    .add(known));
        });
        // Rows, not Jobs: one page of those is in memory at a time.
        List<ScanReport.Row> rows = new ArrayList<>();
        Set<String> present = new HashSet<>();
        session.cluster()
                .list(
                        Call.get(ApiResource.JOBS.inOrAll(scope)).with("labelSelector", selector),
                        Session.deadline(),
                        item -> {
                            Job job = new Job((ObjectNode) item);
                            if (job.name().equals(WatchMarker.NAME)
                                    && job.namespace().equals(installation.namespace())) {
                                return;
                            }
                            // Another release's Job, or one that no release has, may have a name of the same pattern.
                            Optional<ReleaseJob> stored = released.getOrDefault(job.namespace(), List.of()).stream()
                                    .filter(known -> known.is(job)
                                            && HelmRelease.mayHaveSent(job)
                                            && HelmOwner.of(job)
                                                    .map(known.release()::equals)
                                                    .orElse(true))
                                    .min(Comparator.comparing(
                                            known -> !known.job().baseName().equals(job.baseName())));
                            stored.ifPresentOrElse(
                                    known -> present.add(known.job().toString()), () -> suggestion.add(job));
                            rows.add(row(job, stored, session, installation));
                            visitor.accept(job, stored);
                        });
        released.values().stream()
                .flatMap(List::stream)
                .filter(known ->
                        selector.isEmpty() && !present.contains(known.job().toString()))
                .forEach(known -> {
                    rows.add(row(known.job(), Optional.of(known), session, installation));
                    visitor.accept(known.job(), Optional.of(known));
                });
        rows.sort(Comparator.comparing(ScanReport.Row::namespace).thenComparing(ScanReport.Row::name));
        int scanned = rows.size();
        AuditSummary audited = audited(session, installation, rows);
        rows.removeIf(row -> onlyRisky && row.risks().isEmpty());
        return new ScanReport(
                rows,
                scanned,
                allNamespaces ? Optional.empty() : Optional.of(session.namespace()),
                audited,
                session.notes(),
                session.policyUnknown());
    }

    private static ScanReport.Row row(
            Job job, Optional<ReleaseJob> stored, Session session, Installation installation) {
        Subject subject = session.subject(job);
        Settings settings = installation.policy().resolve(subject);
        return new ScanReport.Row(
                job.namespace(),
                job.name().isEmpty() ? job.baseName() : job.name(),
                job.uid().isEmpty() ? "Absent" : job.phase().toString(),
                stored.map(known -> known.release().release()),
                job.controller(),
                settings,
                installation.policy().trial(subject),
                SkipOutlook.of(job, settings, stored, installation),
                Risk.of(job, settings, installation),
                new IdleSettings(job, settings, installation).explain());
    }

    /** Without a selector it counts Jobs that are gone too, as hooks are. */
    private AuditSummary audited(Session session, Installation installation, List<ScanReport.Row> rows) {
        String namespace = allNamespaces ? "" : session.namespace();
        Set<String> selected =
                rows.stream().map(row -> row.namespace() + "/" + row.name()).collect(Collectors.toSet());
        boolean readable = session.may("list", ApiResource.EVENTS, namespace);
        List<AuditSummary.Audited> requests = readable ? AuditSummary.read(session, namespace) : List.of();
        AuditSummary summary = AuditSummary.of(requests.stream()
                .filter(request -> selector.isEmpty() || selected.contains(request.job()))
                .toList());
        boolean auditing = installation.presence() == Installation.Presence.AUDITING
                || installation.policy().rules().stream().anyMatch(Rule::audit);
        if (auditing && summary.outcomes().isEmpty()) {
            session.note(
                    readable
                            ? "No Event says what audit would have done. Kubernetes keeps Events for an hour by default."
                            : "You may not list Events, so what audit would have done is left out.");
        }
        return summary;
    }
}
