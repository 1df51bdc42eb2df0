package dev.rejob.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.access.Installation;
import dev.rejob.cli.access.Session;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Match;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Rule;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.Subject;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "scan",
        header = "List the Jobs in the cluster, each with its policy and its risks.",
        footerHeading = "%nExamples:%n",
        footer = {"  rejob scan -A --risky", "  rejob scan -A --policy draft.yaml"})
final class ScanCommand implements Callable<Integer> {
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

    @Mixin
    private final PolicyOption policy = new PolicyOption();

    @Mixin
    private final OutputOption output = new OutputOption();

    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    ScanCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InputException {
        Optional<Policy> tried = policy.read();
        try (Session session = cluster.open()) {
            ScanReport report = scan(session, cluster.discover(session).installation(tried));
            if (output.json()) {
                terminal.print(report.toJson());
            } else {
                report.print(terminal);
            }
        }
        return 0;
    }

    private ScanReport scan(Session session, Installation installation) {
        if (allNamespaces) {
            session.readAllNamespaces();
        }
        if (installation.anyRule(Match::namesRequesters)) {
            session.note("Rules that name users or groups are matched against "
                    + Text.plain(session.user().name()) + ". For someone else, give --as.");
        }
        Requester user = session.user();
        String path = allNamespaces ? ApiResource.JOBS.all() : ApiResource.JOBS.in(session.namespace());
        // Rows, not Jobs: one page of those is in memory at a time.
        List<ScanReport.Row> rows = new ArrayList<>();
        session.cluster().list(Call.get(path).with("labelSelector", selector), Session.deadline(), item -> {
            Job job = new Job((ObjectNode) item);
            Subject subject = JobRequest.subjectOf(
                    job, user, session.namespace(job.namespace()).labels());
            Settings settings = installation.policy().resolve(subject);
            rows.add(new ScanReport.Row(
                    job.namespace(),
                    job.name(),
                    job.phase(),
                    job.controller(),
                    settings,
                    installation.policy().trial(subject),
                    Risk.of(job, settings, installation),
                    new IdleSettings(job, settings, installation).explain()));
        });
        int scanned = rows.size();
        AuditSummary audited = audited(session, installation, rows);
        rows.removeIf(row -> onlyRisky && row.risks().isEmpty());
        return new ScanReport(
                rows,
                scanned,
                allNamespaces ? Optional.empty() : Optional.of(session.namespace()),
                audited,
                session.notes());
    }

    /** Without a selector it counts Jobs that are gone too, as hooks are. */
    private AuditSummary audited(Session session, Installation installation, List<ScanReport.Row> rows) {
        String namespace = allNamespaces ? "" : session.namespace();
        Set<String> selected =
                rows.stream().map(row -> row.namespace() + "/" + row.name()).collect(Collectors.toSet());
        boolean readable = session.may("list", ApiResource.EVENTS, namespace);
        AuditSummary summary = readable
                ? AuditSummary.read(session, namespace, job -> selector.isEmpty() || selected.contains(job))
                : new AuditSummary();
        boolean auditing = installation.presence() == Installation.Presence.AUDITING
                || installation.policy().rules().stream().anyMatch(Rule::audit);
        if (auditing && summary.isEmpty()) {
            session.note(
                    readable
                            ? "No Event says what audit would have done. Kubernetes keeps Events for an hour by default."
                            : "You may not list Events, so what audit would have done is left out.");
        }
        return summary;
    }
}
