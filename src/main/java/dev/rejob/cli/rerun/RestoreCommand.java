package dev.rejob.cli.rerun;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.access.Discovery;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.options.ClusterCommand;
import dev.rejob.cli.options.JobName;
import dev.rejob.cli.output.Refusal;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.decision.DecisionResult;
import dev.rejob.core.decision.Rerun;
import dev.rejob.core.decision.Trigger;
import dev.rejob.core.decision.Verdict;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.FreshJob;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Spelling;
import dev.rejob.runs.backups.RecordHeader;
import dev.rejob.runs.backups.Records;
import dev.rejob.runs.backups.SwapRecord;
import dev.rejob.runs.swap.FieldOwners;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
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
public final class RestoreCommand extends ClusterCommand {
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

    @Override
    protected int run() throws InputException {
        Optional<Policy> given = options.policy.read(terminal);
        Discovery discovery = home.discover(session);
        Records records = options.records.open(session, discovery, "list", "get");
        SwapRecord record = find(records, session.namespace()).hidingArguments(discovery.hidesArguments());
        Job recorded = named(previous ? FreshJob.of(record.old()) : SkipMark.undo(record.fresh()));
        Job job = suspend ? recorded.editSpec(spec -> spec.put("suspend", true)) : recorded;
        restore(new UserLaunch(session, discovery.installation(given), records.namespace()), record, job);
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

    private void restore(UserLaunch launch, SwapRecord record, Job job) {
        Optional<String> right = launch.missingRight(job, "create");
        if (right.isPresent()) {
            throw notRestored(job, "That takes the right to " + right.get() + ", which you lack.");
        }
        // The run that an unfinished swap was about to start has been allowed already.
        Trigger unforced =
                job.suspended() || (!previous && record.header().unfinished()) ? Trigger.RESTORE : Trigger.RERUN;
        JsonNode managedFields = previous ? record.old().managedFields() : record.managedFields();
        Rerun restore = new Rerun(
                named(record.old()),
                job,
                managedFields,
                session.user(),
                options.force ? Trigger.FORCED : unforced,
                "rejob restore",
                Optional.of(record.header().id()),
                options.dryRun);
        DecisionResult result = launch.run(restore, launch.settings(job));
        if (result.verdict().is(Verdict.Kind.NEW_PASS)) {
            throw notRestored(
                    job, "Someone else changed it or its record at the same moment. Look at it, then try again.");
        }
        if (result.verdict().objection().isPresent()) {
            throw notRestored(job, UserLaunch.objection(result));
        }
        if (result.created().filter(FieldOwners::heldByRejob).isPresent()) {
            session.note(
                    "Its field ownership was not brought up to date. The next server-side apply may need --force-conflicts.");
        }
    }

    /** Whatever the record holds, only the Job that was asked for is created. */
    private Job named(Job job) {
        return job.editMetadata(
                metadata -> metadata.put("namespace", session.namespace()).put("name", name));
    }

    private static Refusal notRestored(Job job, String cause) {
        return new Refusal("Job " + job + " was not restored. " + cause);
    }
}
