package dev.rejob.cli;

import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Result;
import java.util.stream.Stream;

/** Runs the command line inside the test's JVM, which spares each case a start of its own. */
public final class Cli {
    private Cli() {}

    public static Result run(String... arguments) {
        return piped("", arguments);
    }

    public static Result piped(String input, String... arguments) {
        return InProcess.run(input, arguments);
    }

    public static Result in(Namespace namespace, String... arguments) {
        return piped(namespace, "", arguments);
    }

    public static Result piped(Namespace namespace, String input, String... arguments) {
        Stream<String> where =
                Stream.of("--kubeconfig", namespace.cluster().kubeconfig().toString(), "-n", namespace.name());
        return piped(input, Stream.concat(Stream.of(arguments), where).toArray(String[]::new));
    }
}
