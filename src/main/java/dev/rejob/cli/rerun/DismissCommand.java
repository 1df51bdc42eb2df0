package dev.rejob.cli.rerun;

import dev.rejob.cli.access.Session;
import dev.rejob.cli.options.ClusterCommand;
import dev.rejob.cli.options.JobName;
import dev.rejob.cli.options.RecordOptions;
import dev.rejob.cli.output.Refusal;
import dev.rejob.config.yaml.InputException;
import dev.rejob.runs.backups.RecordHeader;
import dev.rejob.runs.backups.Records;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "dismiss",
        header = "Say that a Job which a swap left missing is not wanted back. Its alert ends.",
        description = "Rejob then never creates it. The record stays, and rejob restore still works.",
        footerHeading = "%nExamples:%n",
        footer = "  rejob dismiss -n shop shop-migrate")
public final class DismissCommand extends ClusterCommand {
    @Parameters(paramLabel = "JOB", converter = JobName.class, description = "The missing Job.")
    private String name = "";

    @Option(names = "--dry-run", description = "Make every check, and change nothing.")
    private boolean dryRun;

    @Mixin
    private final RecordOptions recordOptions = new RecordOptions();

    @Override
    protected int run() throws InputException {
        Records records = recordOptions.open(session, home.discover(session), "list", "get", "patch");
        String job = session.namespace() + "/" + name;
        List<RecordHeader> outstanding = records.of(session.namespace(), name, Session.deadline()).stream()
                .filter(RecordHeader::outstanding)
                .toList();
        if (outstanding.isEmpty()) {
            throw new Refusal("Job " + job + " has no unfinished swap. To find one, run: rejob history -A");
        }
        if (liveJob(name).isPresent()) {
            throw new Refusal("Job " + job + " exists, so Rejob closes its record by itself.");
        }
        for (RecordHeader header : outstanding) {
            dismiss(records, header, job);
        }
        terminal.notes(session.notes());
        return 0;
    }

    private void dismiss(Records records, RecordHeader header, String job) {
        Duration left = Duration.between(Instant.now(), header.deadline());
        if (!left.isNegative()) {
            throw new Refusal("Job %s may still be created. Try again in %d s.".formatted(job, left.toSeconds() + 1));
        }
        if (!dryRun && !records.move(header, header.in(RecordHeader.State.DISMISSED, ""), Session.deadline())) {
            throw new Refusal("Record " + header.id() + " changed just now, and was not dismissed. Try again.");
        }
        terminal.out()
                .printf(
                        "The unfinished swap of Job %s %s dismissed. Its backup stays in record %s.%n",
                        job, dryRun ? "would be" : "was", header.id());
    }
}
