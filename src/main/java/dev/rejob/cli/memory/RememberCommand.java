package dev.rejob.cli.memory;

import dev.rejob.cli.access.Session;
import dev.rejob.cli.options.ClusterCommand;
import dev.rejob.cli.output.Refusal;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Pod;
import dev.rejob.core.run.ObjectRef;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunContext;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunRequest;
import dev.rejob.runs.JobRuns;
import dev.rejob.runs.NamespaceObjects;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "remember",
        header = "Say that a run-once Job has run, so that the next Job that is created under its key is skipped.",
        description = "It answers Rejob's doubt, or adopts a Job that ran before Rejob came. It writes the JobRun.",
        footerHeading = "%nExample:%n",
        footer = "  rejob remember -n pulsar pulsar-init")
public final class RememberCommand extends ClusterCommand {
    @Parameters(paramLabel = "KEY", description = "The Job's run key, or else its name. Rejob's refusal names it.")
    private String typed = "";

    @Option(names = "--dry-run", description = "Make every check, and change nothing.")
    private boolean dryRun;

    @Override
    protected int run() throws InputException {
        RememberedRuns runs = new RememberedRuns(session);
        runs.require("update");
        JobRuns jobRuns = new JobRuns(session.cluster());
        Optional<JobRuns.Stored> known = runs.find(typed);
        JobRuns.Stored stored = known.isPresent()
                ? known.get()
                : jobRuns.read(RememberedRuns.key(session.namespace(), typed), Session.deadline());
        String key = Text.plain(stored.key().toString());
        RunMemory memory = vouchedFor(stored);
        if (!dryRun && jobRuns.write(stored, memory, Session.deadline()).isEmpty()) {
            throw new Refusal("The runs under key " + key + " changed just now, and nothing was written. Try again.");
        }
        terminal.out().printf("A success under key %s %s remembered.%n", key, dryRun ? "would be" : "is");
        if (known.isEmpty()) {
            session.note(
                    "Rejob knew nothing under that key. It must be the Job's rejob.dev/run-key, or else its name or generateName.");
        }
        session.note(
                "This skips a Job under run: once. Under when-changed it proves nothing, and the Job runs one more time.");
        terminal.notes(session.notes());
        return 0;
    }

    private RunMemory vouchedFor(JobRuns.Stored stored) {
        String namespace = session.namespace();
        for (RecordedRun open : stored.memory().open().toList()) {
            if (session.jobs().pods(namespace, open.podLabels(), open.uid(), Session.deadline()).stream()
                    .anyMatch(Pod::mayRun)) {
                throw new Refusal("A pod of Job %s/%s is still running, or may yet start. Try again when it has ended."
                        .formatted(namespace, Text.plain(open.job())));
            }
        }
        String job = stored.memory()
                .latest()
                .map(RecordedRun::job)
                .filter(name -> !name.isEmpty())
                .orElse(stored.key().key());
        RunRequest request = new RunRequest(
                "",
                job,
                Instant.now(),
                session.user().name(),
                "rejob remember",
                "",
                List.of(),
                Optional.empty(),
                RunContext.UNSEEN);
        List<ObjectRef> claims =
                NamespaceObjects.claims(session.snapshot(), namespace).orElse(List.of());
        return stored.memory().markSucceeded(request, claims);
    }
}
