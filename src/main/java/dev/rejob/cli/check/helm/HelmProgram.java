package dev.rejob.cli.check.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rejob.cli.access.Program;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.diff.Redactor;
import dev.rejob.core.diff.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Runs the user's Helm, with this text as its standard input. */
record HelmProgram(String program, String input) {
    /** Java hands a child none of its open files, such as the pipe behind {@code -f <(sops -d values.yaml)}. */
    private static final Pattern OPEN_FILE = Pattern.compile("(?<=[=,])/(dev|proc/self)/fd/(?=[0-9]{2,}(,|$))");

    Program run(List<String> arguments) throws InputException {
        String own = "/proc/" + ProcessHandle.current().pid() + "/fd/";
        List<String> command = new ArrayList<>(List.of(program));
        arguments.forEach(word -> command.add(
                Files.isDirectory(Path.of(own)) ? OPEN_FILE.matcher(word).replaceAll(own) : word));
        try {
            return Program.run(new ProcessBuilder(command), input.getBytes(UTF_8));
        } catch (IOException e) {
            throw new InputException(program, "cannot be run. Put Helm on the PATH, or name it in HELM_BIN.");
        }
    }

    /** What a command prints that must succeed. */
    String output(List<String> arguments) throws InputException {
        Program ran = run(arguments);
        if (ran.exit() != 0 && ran.err().contains("release: not found")) {
            throw HelmPlan.declined(error(ran));
        }
        if (ran.exit() != 0) {
            throw new InputException("helm " + arguments.get(0), error(ran));
        }
        return ran.text();
    }

    /** Helm's error message, without the warnings and debug lines before it. */
    static String error(Program ran) {
        int start = ran.err().startsWith("Error: ") ? 0 : ran.err().indexOf("\nError: ") + 1;
        String text =
                ran.err().substring(start).replaceFirst("^Error: ", "").strip().replaceAll("\\s*\n\\s*", " ");
        return Text.clip(new Redactor().message(text.isEmpty() ? "exit status " + ran.exit() : text), 1500);
    }

    /** Leaves out the input, which may hold passwords. */
    @Override
    public String toString() {
        return program;
    }
}
