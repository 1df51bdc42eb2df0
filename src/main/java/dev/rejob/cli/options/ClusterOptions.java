package dev.rejob.cli.options;

import dev.rejob.cli.access.Session;
import dev.rejob.cli.access.TlsFlags;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Spelling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** kubectl's options for choosing a cluster. */
public final class ClusterOptions {
    private static final Pattern NAMESPACE = Pattern.compile("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?");

    @Option(names = "--kubeconfig", paramLabel = "FILE", description = "Default: KUBECONFIG, or else ~/.kube/config.")
    private @Nullable Path kubeconfig;

    @Option(names = "--context", paramLabel = "NAME", description = "The kubeconfig context to use.")
    private @Nullable String context;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            converter = NamespaceName.class,
            description = "Default: the context's, or else in a pod the pod's.")
    private @Nullable String namespace;

    @Option(names = "--as", paramLabel = "USER", description = "Impersonate this user.")
    private String user = "";

    @Option(
            names = "--as-group",
            paramLabel = "GROUP",
            description = "Impersonate this group as well. Can be repeated.")
    private List<String> groups = new ArrayList<>();

    @Option(names = "--as-uid", paramLabel = "UID", description = "Impersonate this uid as well.")
    private String uid = "";

    public Session open() throws InputException {
        return Session.open(kubeconfig, context, namespace, impersonated(), TlsFlags.NONE);
    }

    public Optional<String> namespace() {
        return Optional.ofNullable(namespace);
    }

    public Requester impersonated() {
        return new Requester(user, uid, groups, Map.of());
    }

    public static final class NamespaceName implements CommandLine.ITypeConverter<String> {
        @Override
        public String convert(String name) {
            if (!NAMESPACE.matcher(name).matches()) {
                throw new CommandLine.TypeConversionException(
                        Spelling.quote(name) + " is not the name of a namespace.");
            }
            return name;
        }
    }
}
