package dev.rejob.cli;

import dev.rejob.cli.access.Session;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.decision.Advice;
import dev.rejob.core.diff.Text;
import dev.rejob.runs.JobRuns;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "forget",
        header = "Forget the runs under a key, so that the next Job that is created under it runs.",
        description =
                "Rejob remembers the Job, not the database: do this after wiping the data. It deletes the JobRun.",
        footerHeading = "%nExample:%n",
        footer = "  rejob forget -n shop shop-migrate")
final class ForgetCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(
            paramLabel = "KEY",
            description = "The Job's run key, or else its name. kubectl get jobruns lists them.")
    private String key = "";

    @Option(names = "--dry-run", description = "Make every check, and change nothing.")
    private boolean dryRun;

    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    ForgetCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InputException, Refusal {
        try (Session session = cluster.open()) {
            RememberedRuns runs = new RememberedRuns(session);
            runs.require("delete");
            JobRuns.Stored stored = runs.one(key);
            if (!dryRun && !new JobRuns(session.cluster()).delete(stored, Session.deadline())) {
                throw new Refusal(
                        "The runs under key " + stored.key() + " changed just now, and were not forgotten. Try again.");
            }
            terminal.out()
                    .printf(
                            "The runs under key %s %s forgotten.%n",
                            Text.plain(stored.key().toString()), dryRun ? "would be" : "were");
            stored.memory()
                    .latest()
                    .flatMap(run -> session.jobs().get(session.namespace(), run.job(), Session.deadline()))
                    .ifPresent(job -> session.note(
                            "Job " + job + " still exists, and deploying it unchanged creates nothing. To run it now:  "
                                    + Advice.rejob("rerun", job)));
            terminal.notes(session.notes());
        }
        return 0;
    }
}
