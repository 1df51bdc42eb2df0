package dev.rejob.cli.history;

import static java.util.stream.Collectors.joining;

import dev.rejob.cli.access.Session;
import dev.rejob.cli.memory.RememberedRuns;
import dev.rejob.cli.options.ClusterCommand;
import dev.rejob.cli.output.Refusal;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.diff.Text;
import dev.rejob.core.run.RunKey;
import dev.rejob.kube.ApiResource;
import dev.rejob.runs.JobLogs;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "logs",
        header = "Show the end of the log of a Job's last failed run, although its pod is gone.",
        description = "Rejob keeps 16 KiB of it, masked, if it was installed with history.logs.",
        footerHeading = "%nExample:%n",
        footer = "  rejob logs -n shop shop-migrate")
public final class LogsCommand extends ClusterCommand {
    @Parameters(paramLabel = "JOB", description = "The Job's name, or its run key.")
    private String name = "";

    @Override
    protected int run() throws InputException {
        if (!session.may("get", ApiResource.PODS.part("log"), session.namespace())) {
            throw new Refusal("You may not read pod logs in namespace " + session.namespace() + ".");
        }
        RunKey key = new RememberedRuns(session).one(name).key();
        if (!session.may("get", ApiResource.JOB_LOGS, session.namespace())) {
            throw new Refusal("You may not read JobLogs in namespace " + session.namespace() + ". The view role may.");
        }
        JobLogs.Tail tail = new JobLogs(session.cluster())
                .read(key, Session.deadline())
                .filter(kept -> !kept.text().isEmpty())
                .orElseThrow(() -> new Refusal("No log is kept for " + Text.plain(key.toString())
                        + ". Rejob keeps that of the last failed run, if it was installed with history.logs."));
        tail.text()
                .lines()
                .map(line -> Stream.of(line.split("\t", -1)).map(Text::plain).collect(joining("\t")))
                .forEach(terminal.out()::println);
        terminal.notes(List.of("Pod %s of Job %s, container %s, exit code %d. Kept at %s."
                .formatted(tail.pod(), tail.job(), tail.container(), tail.exitCode(), tail.time())));
        return 0;
    }
}
