package dev.rejob.cli.memory;

import dev.rejob.cli.options.ClusterCommand;
import dev.rejob.cli.options.TimeLimit;
import dev.rejob.cli.output.ExitStatus;
import dev.rejob.cli.output.Refusal;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.decision.Advice;
import dev.rejob.core.diff.Text;
import dev.rejob.core.run.AwaitedRun;
import dev.rejob.core.run.AwaitedRun.Progress;
import dev.rejob.core.run.AwaitedRun.Standing;
import dev.rejob.core.run.RunKey;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.ForbiddenException;
import dev.rejob.runs.JobRuns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "wait",
        header = "Wait until a run under a key has succeeded.",
        description =
                "Only the latest run counts, or the latest with that image or token. It needs no right but to get the JobRun.",
        footerHeading = "%nExample:%n",
        footer = {
            "  rejob wait -n shop shop-migrate --image shop:1.3.1 --timeout 10m",
            "",
            "Exit status: 0 once it has, 1 at the timeout or on --fail-fast, 2 on bad input or without the right."
        })
public final class WaitCommand extends ClusterCommand {
    private static final Duration PAUSE = Duration.ofSeconds(2);

    @Parameters(paramLabel = "KEY", description = "The Job's run key, or else its name.")
    private String typed = "";

    @Option(
            names = "--image",
            paramLabel = "IMAGE",
            description = "Only a run that had this image, spelt as in the Job.")
    private @Nullable String image;

    @Option(names = "--token", paramLabel = "VALUE", description = "Only a run whose Job had this rejob.dev/rerun.")
    private @Nullable String token;

    @Option(names = "--fail-fast", description = "Give up once that run has failed, and wait for no retry.")
    private boolean failFast;

    @Option(
            names = "--termination-log",
            paramLabel = "FILE",
            description = "Gets the cause on giving up, if it exists. Default: ${DEFAULT-VALUE}.")
    private Path terminationLog = Path.of("/dev/termination-log");

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            converter = TimeLimit.class,
            description = "Give up after this long, such as 90s or 30m. Default: no limit.")
    private @Nullable Duration timeout;

    @Override
    protected void validate() throws InputException {
        if (Stream.of(image, token).anyMatch(value -> value != null && value.isBlank())) {
            throw new InputException(token != null && token.isBlank() ? "--token" : "--image", "is empty.");
        }
    }

    @Override
    protected int run() throws InputException {
        Instant end = timeout == null ? Instant.MAX : Instant.now().plus(timeout);
        RunKey key = RememberedRuns.key(session.namespace(), typed);
        String wanted = Text.plain("under key " + key + (image == null ? "" : " with image " + image)
                + (token == null ? "" : " with token " + token));
        String told = "";
        while (true) {
            Standing standing = standing(key);
            if (standing.progress() == Progress.DONE) {
                terminal.out().println("A run " + wanted + " has succeeded.");
                return 0;
            }
            boolean failed = standing.progress() == Progress.FAILED;
            String text = Text.plain(standing.text()) + (failed ? " To see more:  " + Advice.rejob("why", key) : "");
            if ((failed && failFast) || !Instant.now().isBefore(end)) {
                throw giveUp("Gave up waiting for a run " + wanted + ". " + text);
            }
            if (!text.equals(told)) {
                told = text;
                terminal.err().println("Waiting for a run " + wanted + ". " + told);
            }
            if (!Deadline.pause(PAUSE)) {
                return ExitStatus.NO_ANSWER;
            }
        }
    }

    /** An API server that is away may come back. */
    private Standing standing(RunKey key) {
        try {
            return new AwaitedRun(Optional.ofNullable(image), Optional.ofNullable(token))
                    .in(new JobRuns(session.cluster())
                            .read(key, Deadline.after(Duration.ofSeconds(10)))
                            .memory());
        } catch (ForbiddenException noRight) {
            throw new ClusterException(
                    "you may not get JobRuns in namespace " + key.namespace() + ". The role rejob-view may.");
        } catch (ClusterException away) {
            return new Standing(Progress.PENDING, "The JobRun could not be read: " + away.getMessage());
        }
    }

    /** A kubelet puts the file into each container, and shows its content in the pod's status. */
    private Refusal giveUp(String message) {
        try {
            if (Files.exists(terminationLog)) {
                Files.writeString(terminationLog, message);
            }
        } catch (IOException e) {
            terminal.err().println(Text.plain("The termination message was not written to " + terminationLog + "."));
        }
        return new Refusal(message);
    }
}
