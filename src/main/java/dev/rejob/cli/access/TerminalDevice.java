package dev.rejob.cli.access;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine;

/** Tells whether one standard stream is a terminal. Java only tells whether both are, and in a pipe one is not. */
public final class TerminalDevice {
    private TerminalDevice() {}

    static boolean isInput() {
        return isBehind(0);
    }

    public static boolean isOutput() {
        return isBehind(1);
    }

    private static boolean isBehind(int descriptor) {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException notLinux) {
            return descriptor == 0 ? bothAre() : CommandLine.Help.Ansi.AUTO.enabled();
        }
    }

    @SuppressWarnings("SystemConsoleNull") // Console.isTerminal() is newer than Java 17.
    private static boolean bothAre() {
        return System.console() != null;
    }
}
