package dev.rejob.cli.scan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.access.Installation;
import dev.rejob.cli.access.JobEvent;
import dev.rejob.cli.check.helm.ReleaseJob;
import dev.rejob.cli.check.helm.StoredReleases;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.options.ClusterCommand;
import dev.rejob.cli.options.OutputOption;
import dev.rejob.cli.options.PolicyOption;
import dev.rejob.cli.scan.ScanReport.Row;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Rule;
import dev.rejob.core.run.HelmRelease;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.runs.WatchMarker;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
public final class ScanCommand extends ClusterCommand {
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

    private final Suggestion suggestion = new Suggestion();

    @Override
    protected void validate() throws InputException {
        if (suggest && (output.json() || onlyRisky || !selector.isEmpty())) {
            throw new InputException("--suggest", "prints YAML for every Job, so it takes no -o json, --risky or -l.");
        }
        if (leaving && (suggest || onlyRisky || !selector.isEmpty())) {
            throw new InputException("--leaving", "looks at every Job, so it takes no --suggest, --risky or -l.");
        }
    }

    @Override
    protected int run() throws InputException {
        Installation installation = installation(policy.read(terminal));
        if (leaving) {
            Leaving dependents = new Leaving(session, installation);
            scan(installation, dependents::add);
            dependents.report(scope(), terminal, output.json());
            return 0;
        }
        // Rows, not Jobs: one page of those is in memory at a time.
        List<Row> rows = new ArrayList<>();
        scan(installation, (job, stored) -> rows.add(Row.of(job, stored, session, installation)));
        if (suggest) {
            boolean hasOwnRules =
                    session.policyUnknown() || !installation.policy().equals(Policy.NONE);
            terminal.out().print(suggestion.yaml(hasOwnRules));
            terminal.notes(session.notes());
            return 0;
        }
        ScanReport report = report(installation, rows);
        if (output.json()) {
            terminal.document(session.notes(), report);
        } else {
            report.print(terminal, scope());
            terminal.notes(session.notes());
        }
        return 0;
    }

    private String scope() {
        return allNamespaces ? "" : session.namespace();
    }

    /** Visits the Jobs of the cluster, and then those that only a Helm release has. */
    private void scan(Installation installation, BiConsumer<Job, Optional<ReleaseJob>> visitor) {
        if (allNamespaces) {
            session.readAllNamespaces();
        }
        session.noteRequester(installation);
        Map<String, List<ReleaseJob>> released = new HashMap<>();
        new StoredReleases(session).forEach(scope(), name -> true, release -> {
            List<ReleaseJob> jobs = release.jobs();
            suggestion.add(release, jobs);
            jobs.forEach(known -> released.computeIfAbsent(known.job().namespace(), first -> new ArrayList<>())
                    .add(known));
        });
        Set<String> present = new HashSet<>();
        Call call = Call.get(ApiResource.JOBS.inOrAll(scope())).with("labelSelector", selector);
        session.list(call, item -> {
            Job job = new Job((ObjectNode) item);
            if (!job.name().equals(WatchMarker.NAME) || !job.namespace().equals(installation.namespace())) {
                Optional<ReleaseJob> stored = stored(job, released.getOrDefault(job.namespace(), List.of()));
                stored.ifPresentOrElse(known -> present.add(known.job().toString()), () -> suggestion.add(job));
                visitor.accept(job, stored);
            }
        });
        released.values().stream()
                .flatMap(List::stream)
                .filter(known ->
                        selector.isEmpty() && !present.contains(known.job().toString()))
                .forEach(known -> visitor.accept(known.job(), Optional.of(known)));
    }

    /** Another release's Job, or one that no release has, may have a name of the same pattern. */
    private static Optional<ReleaseJob> stored(Job job, List<ReleaseJob> released) {
        return released.stream()
                .filter(known -> known.is(job) && HelmRelease.mayHaveSent(job))
                .filter(known -> HelmOwner.of(job).map(known.release()::equals).orElse(true))
                .min(Comparator.comparing(known -> !known.job().baseName().equals(job.baseName())));
    }

    private ScanReport report(Installation installation, List<Row> rows) {
        AuditSummary audited = audited(installation, rows);
        List<Row> shown = rows.stream()
                .filter(row -> !onlyRisky || !row.risks().isEmpty())
                .sorted(Comparator.comparing(Row::namespace).thenComparing(Row::name))
                .toList();
        return new ScanReport(rows.size(), shown, audited);
    }

    /** Without a selector it counts Jobs that are gone too, as hooks are. */
    private AuditSummary audited(Installation installation, List<Row> rows) {
        Set<String> selected =
                rows.stream().map(row -> row.namespace() + "/" + row.name()).collect(Collectors.toSet());
        boolean readable = session.may("list", ApiResource.EVENTS, scope());
        List<JobEvent> events = readable ? JobEvent.list(session, scope(), "reason=Audited") : List.of();
        AuditSummary summary = AuditSummary.of(events.stream()
                .filter(event -> selector.isEmpty() || selected.contains(event.job()))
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
