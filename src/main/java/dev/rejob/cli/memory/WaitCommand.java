package dev.rejob.cli.memory;

import dev.rejob.cli.access.Session;
import dev.rejob.cli.options.ClusterOptions;
import dev.rejob.cli.options.TimeLimit;
import dev.rejob.cli.output.ExitStatus;
import dev.rejob.cli.output.Refusal;
import dev.rejob.cli.output.Terminal;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.diff.Text;
import dev.rejob.core.policy.Keys;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.ForbiddenException;
import dev.rejob.runs.JobRuns;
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
        name = "wait",
        header = "Wait until a run under a key has succeeded.",
        description = "It reads the JobRun alone, so the Job may be gone. The role rejob-view is all that it needs.",
        footerHeading = "%nExample:%n",
        footer = {
            "  rejob wait -n shop shop-migrate --image shop:1.3.1 --timeout 10m",
            "",
            "Exit status: 0 once it has, 1 at the timeout, 2 on bad input or without the right."
        })
public final class WaitCommand implements Callable<Integer> {
    private static final Duration PAUSE = Duration.ofSeconds(2);

    private final Terminal terminal;

    @Parameters(paramLabel = "KEY", description = "The Job's run key, or else its name.")
    private String typed = "";

    @Option(
            names = "--image",
            paramLabel = "IMAGE",
            description = "Only a run that had this image, spelt as in the Job.")
    private @Nullable String image;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            converter = TimeLimit.class,
            description = "Give up after this long, such as 90s or 30m. Default: no limit.")
    private @Nullable Duration timeout;

    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    public WaitCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InputException {
        if (image != null && image.isBlank()) {
            throw new InputException("--image", "is empty.");
        }
        Instant end = timeout == null ? Instant.MAX : Instant.now().plus(timeout);
        try (Session session = cluster.open()) {
            RunKey key = RememberedRuns.key(session.namespace(), typed);
            String wanted = Text.plain("under key " + key + (image == null ? "" : " with image " + image));
            String told = "";
            while (true) {
                Optional<String> lacking = lacking(session, key);
                if (lacking.isEmpty()) {
                    terminal.out().println("A run " + wanted + " has succeeded.");
                    return 0;
                }
                if (!Instant.now().isBefore(end)) {
                    throw new Refusal("No run " + wanted + " has succeeded in time. " + lacking.get());
                }
                if (!lacking.get().equals(told)) {
                    told = lacking.get();
                    terminal.err().println("Waiting for a run " + wanted + ". " + told);
                }
                if (!Deadline.pause(PAUSE)) {
                    return ExitStatus.NO_ANSWER;
                }
            }
        }
    }

    /** How things stand, unless the wait is over. An API server that is away may come back. */
    private Optional<String> lacking(Session session, RunKey key) {
        RunMemory memory;
        try {
            memory = new JobRuns(session.cluster())
                    .read(key, Deadline.after(Duration.ofSeconds(10)))
                    .memory();
        } catch (ForbiddenException noRight) {
            throw new ClusterException(
                    "you may not get JobRuns in namespace " + key.namespace() + ". The role rejob-view may.");
        } catch (ClusterException away) {
            return Optional.of("The JobRun could not be read: " + Text.plain(String.valueOf(away.getMessage())));
        }
        if (memory.succeededWith(Optional.ofNullable(image))) {
            return Optional.empty();
        }
        return Optional.of(memory.latest()
                .map(run -> Text.plain("The latest, with image %s, is %s."
                        .formatted(run.request().image(), run.outcome())))
                .orElse("Rejob knows of none yet. It remembers only the runs of Jobs that " + Keys.RUN + " covers."));
    }
}
