package dev.rejob.cli.options;

import dev.rejob.cli.access.Discovery;
import dev.rejob.cli.access.Session;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where Rejob is in the cluster. */
public final class HomeOption {

    @Option(
            names = "--rejob-namespace",
            paramLabel = "NAME",
            converter = ClusterOptions.NamespaceName.class,
            description = "Where Rejob is installed. Default: as its registration says, or else rejob.")
    private @Nullable String namespace;

    public Discovery discover(Session session) {
        return new Discovery(session, namespace);
    }
}
