package dev.rejob.cli.options;

import dev.rejob.cli.access.Discovery;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.output.Refusal;
import dev.rejob.kube.ApiResource;
import dev.rejob.runs.backups.Records;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the records of swaps are. */
public final class RecordOptions {
    @Option(
            names = "--record-namespace",
            paramLabel = "NAME",
            converter = ClusterOptions.NamespaceName.class,
            description = "Where the records are kept. Default: Rejob's namespace.")
    private @Nullable String namespace;

    /** Has a user who may not write in Rejob's namespace, and has named no other, use the session's. Returns whether that is so. */
    public boolean fallBackToOwn(Session session, Discovery discovery) {
        boolean needed = namespace == null && !session.may("create", ApiResource.SECRETS, discovery.namespace());
        if (needed) {
            namespace = session.namespace();
        }
        return needed;
    }

    /** Refuses unless the user may use these verbs on the Secrets. */
    public Records open(Session session, Discovery discovery, String... verbs) {
        String chosen = namespace != null ? namespace : discovery.namespace();
        for (String verb : verbs) {
            if (!session.may(verb, ApiResource.SECRETS, chosen)) {
                String hint = " No Job is deleted without one. To keep it elsewhere, give --record-namespace.";
                throw new Refusal("Rejob's records are Secrets in namespace %s, which you may not %s.%s"
                        .formatted(chosen, verb, verb.equals("create") ? hint : ""));
            }
        }
        return new Records(session.cluster(), chosen);
    }

    /** The option, for a suggested command that must find the same records. */
    public String asArguments() {
        return namespace == null ? "" : " --record-namespace " + namespace;
    }
}
