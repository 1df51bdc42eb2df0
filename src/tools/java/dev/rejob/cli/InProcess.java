package dev.rejob.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rejob.cli.output.Terminal;
import dev.rejob.sandbox.Result;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Runs the command line inside this JVM, which spares each call a start of its own. */
public final class InProcess {

    private InProcess() {}

    public static Result run(String input, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Terminal terminal = new Terminal(
                new ByteArrayInputStream(input.getBytes(UTF_8)), new PrintWriter(out), new PrintWriter(err), false);
        return new Result(
                RejobCommand.run(
                        terminal, () -> new CommandLine(CommandSpec.create().name("serve")), arguments),
                out.toString(),
                err.toString());
    }
}
