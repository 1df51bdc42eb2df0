package dev.rejob.cli.check.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rejob.config.yaml.InputException;
import dev.rejob.core.diff.Redactor;
import dev.rejob.core.diff.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs the user's Helm. */
final class HelmProgram {

    /** Java hands a child none of its open files, such as the pipe behind {@code -f <(sops -d values.yaml)}. */
    private static final Pattern OPEN_FILE = Pattern.compile("(?<=[=,])/(dev|proc/self)/fd/(?=[0-9]{2,}(,|$))");

    private final String program;
    private final byte[] input;

    HelmProgram(String program, byte[] input) {
        this.program = program;
        this.input = input;
    }

    record Ran(int exit, String out, String err) {

        /** Helm's error message, without the warnings and debug lines before it. */
        String error() {
            int start = err.startsWith("Error: ") ? 0 : err.indexOf("\nError: ") + 1;
            String text =
                    err.substring(start).replaceFirst("^Error: ", "").strip().replaceAll("\\s*\n\\s*", " ");
            return Text.clip(new Redactor().message(text.isEmpty() ? "exit status " + exit : text), 1500);
        }
    }

    Ran run(List<String> arguments) throws InputException {
        String own = "/proc/" + ProcessHandle.current().pid() + "/fd/";
        List<String> command = Stream.concat(
                        Stream.of(program),
                        arguments.stream()
                                .map(word -> Files.isDirectory(Path.of(own))
                                        ? OPEN_FILE.matcher(word).replaceAll(own)
                                        : word))
                .toList();
        Process process;
        try {
            process = new ProcessBuilder(command).start();
        } catch (IOException e) {
            throw new InputException(program, "cannot be run. Put Helm on the PATH, or name it in HELM_BIN.");
        }
        try {
            FutureTask<byte[]> err = aside(process.getErrorStream()::readAllBytes);
            FutureTask<byte[]> out = aside(process.getInputStream()::readAllBytes);
            feed(process);
            return new Ran(process.waitFor(), new String(out.get(), UTF_8), new String(err.get(), UTF_8));
        } catch (ExecutionException e) {
            throw new InputException(program, "its output cannot be read: " + e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InputException(program, "was interrupted.");
        } finally {
            process.destroy();
        }
    }

    private void feed(Process process) {
        try (OutputStream in = process.getOutputStream()) {
            in.write(input);
        } catch (IOException closed) {
            // Helm ended without reading, and its exit status says why.
        }
    }

    private static FutureTask<byte[]> aside(Callable<byte[]> read) {
        FutureTask<byte[]> task = new FutureTask<>(read);
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return task;
    }
}
