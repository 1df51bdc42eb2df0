package dev.rejob.core.policy;

import java.util.List;
import java.util.Map;

/**
 * All that a policy may look at.
 *
 * @param kind one of {@link #KINDS}
 * @param annotations those of the live object, overlaid with the incoming ones
 */
public record Subject(
        String kind,
        String namespace,
        String name,
        Map<String, String> labels,
        Map<String, String> annotations,
        Map<String, String> namespaceLabels,
        Requester requester) {

    public static final String JOB = "Job";

    /** The other kinds have only {@code watch-config}. */
    public static final List<String> KINDS = List.of(JOB, "Deployment", "StatefulSet", "DaemonSet");

    /** The Helm release that installed the object, or the empty string. */
    public String helmRelease() {
        return annotations.getOrDefault("meta.helm.sh/release-name", "");
    }
}
