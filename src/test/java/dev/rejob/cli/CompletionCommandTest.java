package dev.rejob.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.cli.output.Terminal;
import dev.rejob.sandbox.Command;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class CompletionCommandTest {
    @Test
    void bashCompletesAnOptionOfAnotherCommand() {
        var script = new StringWriter();
        var out = new PrintWriter(script);
        var terminal = new Terminal(InputStream.nullInputStream(), out, out, false);

        int status = RejobCommand.run(
                terminal, () -> new CommandLine(CommandSpec.create().name("serve")), "completion");

        String typed = "COMP_WORDS=(rejob restore --prev); COMP_CWORD=2; _complete_rejob; echo \"${COMPREPLY[@]}\"";
        assertThat(status).isZero();
        assertThat(Command.of("bash").stdin(script + "\n" + typed).ok().stdout())
                .isEqualTo("--previous\n");
    }
}
