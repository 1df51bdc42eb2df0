package dev.rejob.cli.rerun;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.access.Discovery;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.options.JobName;
import dev.rejob.cli.output.Refusal;
import dev.rejob.cli.output.Terminal;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.decision.Trigger;
import dev.rejob.core.diff.Redactor;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.FreshJob;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.Pod;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.job.Ticket;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Spelling;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Reply;
import dev.rejob.runs.backups.RecordHeader;
import dev.rejob.runs.backups.Records;
import dev.rejob.runs.backups.SwapRecord;
import dev.rejob.runs.swap.FieldOwners;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        header = "Bring a missing Job back from its record. The Job runs.",
        description = "Creates the Job that the last swap was to create. It never deletes one.",
        footerHeading = "%nExamples:%n",
        footer = {"  rejob restore -n shop shop-migrate", "  rejob restore -n shop shop-migrate --previous --suspend"})
public final class RestoreCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "JOB", converter = JobName.class, description = "The missing Job.")
    private String name = "";

    @Option(
            names = "--record",
            paramLabel = "ID",
            description = "A record that rejob history shows. Default: the newest.")
    private @Nullable String recordId;

    @Option(names = "--previous", description = "Restore the Job that the swap deleted, not its replacement.")
    private boolean previous;

    @Option(names = "--suspend", description = "Create it suspended, so that it does not run yet.")
    private boolean suspend;

    @Mixin
    private final StartOptions options = new StartOptions();

    public RestoreCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InputException {
        Optional<Policy> given = options.policy.read();
        try (Session session = options.cluster.open()) {
            Discovery discovery = options.cluster.discover(session);
            Records records = options.records.open(session, discovery, "list", "get");
            SwapRecord record = find(records, session.namespace()).hidingArguments(discovery.hidesArguments());
            Job job = job(record, session.namespace());
            RunPermission permission = RunPermission.of(job, session, discovery.installation(given));
            requireSafe(session, permission, record, job);
            // The ticket tells the webhook that this create means to run, whatever is remembered.
            Ticket ticket =
                    new Ticket(record.header().id(), "", "", Instant.now().plusSeconds(30));
            Job created = create(
                    session,
                    permission.settings().run().remembers() || session.policyUnknown() ? ticket.onto(job) : job);
            if (!options.dryRun) {
                tidy(session, records, record, created);
            }
            terminal.out()
                    .printf(
                            "Job %s %s as it was %s the swap of %s ago (record %s).%s%n",
                            job,
                            options.dryRun ? "would be restored" : "was restored",
                            previous ? "before" : "after",
                            Text.age(Duration.between(record.header().time(), Instant.now())),
                            record.header().id(),
                            job.suspended() ? " It is suspended." : "");
            terminal.notes(session.notes());
        }
        return 0;
    }

    private SwapRecord find(Records records, String namespace) {
        RecordHeader header = records.of(namespace, name, Session.deadline()).stream()
                .filter(candidate -> recordId == null || candidate.id().equals(recordId))
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        "Job %s/%s has no record%s. Rejob keeps one only for a Job that it has replaced, and for a limited time."
                                .formatted(namespace, name, recordId == null ? "" : " " + Spelling.quote(recordId))));
        return records.read(header.id(), Session.deadline())
                .orElseThrow(() -> new Refusal("Record " + header.id() + " is damaged. Choose another with --record."));
    }

    private Job job(SwapRecord record, String namespace) {
        return (previous ? FreshJob.of(record.old()) : SkipMark.undo(record.fresh())).edit(json -> {
            // Whatever the record holds, only the Job that was asked for is created.
            Json.objectAt(json, "metadata").put("namespace", namespace).put("name", name);
            if (suspend) {
                Json.objectAt(json, "spec").put("suspend", true);
            }
        });
    }

    private void requireSafe(Session session, RunPermission permission, SwapRecord record, Job job) {
        if (session.jobs().get(job.namespace(), name, Session.deadline()).isPresent()) {
            throw new Refusal(
                    "Job " + job + " exists, so there is nothing to restore. To run it again, use rejob rerun.");
        }
        Optional<Pod> survivor = session.jobs().pods(record.old(), Session.deadline()).stream()
                .filter(Pod::mayRun)
                .findFirst();
        if (survivor.isPresent()) {
            throw new Refusal("Pod " + Text.plain(survivor.get().name())
                    + " of the old Job is still running, or may yet start. Try again when it has stopped.");
        }
        // The run that an unfinished swap was about to start has been allowed already.
        Trigger trigger = job.suspended() || (!previous && unfinished(record)) ? Trigger.RESTORE : Trigger.RERUN;
        Optional<String> objection = permission.objection(options.force ? Trigger.FORCED : trigger);
        if (objection.isPresent()) {
            throw new Refusal("Job " + job + " was not restored. " + objection.get());
        }
    }

    private static boolean unfinished(SwapRecord record) {
        return record.header().outstanding() || record.header().state() == RecordHeader.State.DISMISSED;
    }

    private Job create(Session session, Job job) {
        Reply reply = options.dryRun
                ? session.jobs().tryCreate(job, Session.deadline())
                : session.jobs().create(job, Session.deadline());
        if (!reply.conclusive().ok()) {
            throw new Refusal(
                    "Job " + job + " was not created: " + Text.clip(new Redactor(job).message(reply.objection()), 600));
        }
        return new Job(reply.orThrow());
    }

    /** The Job is back by now, so a failure here is only noted. */
    private void tidy(Session session, Records records, SwapRecord record, Job created) {
        JsonNode managedFields = previous ? record.old().metadata().path("managedFields") : record.managedFields();
        ObjectNode patch = Json.object();
        Json.objectAt(patch, "metadata", "annotations").putNull(Markers.TICKET);
        try {
            FieldOwners.restore(session.jobs(), created, managedFields, patch, Session.deadline())
                    .orThrow();
            if (unfinished(record)) {
                records.update(record.header().in(RecordHeader.State.SUPERSEDED, created.uid()), Session.deadline());
            }
        } catch (ClusterException e) {
            session.note("Its field ownership or its record was not brought up to date (" + e.getMessage()
                    + "). The next server-side apply may need --force-conflicts.");
        }
    }
}
