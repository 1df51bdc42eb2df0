package dev.rejob.cli.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * A run of one of the user's programs, which has ended.
 *
 * @param err empty unless standard error is a pipe
 */
@SuppressWarnings("ArrayRecordComponent") // Runs are not compared.
public record Program(int exit, byte[] out, String err) {
    /** Throws if the program cannot be started, or its output cannot be read. */
    public static Program run(ProcessBuilder command, byte[] input) throws IOException {
        Process process = command.start();
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            Future<byte[]> err = threads.submit(process.getErrorStream()::readAllBytes);
            Future<byte[]> out = threads.submit(process.getInputStream()::readAllBytes);
            try (OutputStream in = process.getOutputStream()) {
                in.write(input);
            } catch (IOException closed) {
                // It ended without reading, and its exit status says why.
            }
            return new Program(process.waitFor(), out.get(), new String(err.get(), UTF_8));
        } catch (ExecutionException e) {
            throw new IOException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("it was interrupted", e);
        } finally {
            process.destroy();
            threads.shutdown();
        }
    }

    public String text() {
        return new String(out, UTF_8);
    }
}
