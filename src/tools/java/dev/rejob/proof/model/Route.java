package dev.rejob.proof.model;

import dev.rejob.proof.model.Topology.Access;
import dev.rejob.sandbox.Namespace;

/**
 * The objects that lead a Job to a server: its Secret, and the pooler or alias that the Secret may name. A connection that
 * is open stays with its server when the route changes.
 */
final class Route {
    private final Namespace namespace;
    private final Access access;
    private final SimulatedWorkload pooler;

    /** Whether the pooler reloads its ConfigMap, or has its server in its pod template. */
    private final boolean reloads;

    /** Where the pooler or alias points. Empty while there is none. */
    private String installedFor = "";

    private String host;
    private int unreadKey;

    Route(Namespace namespace, Access access, boolean reloads, String host) {
        this.namespace = namespace;
        this.access = access;
        this.reloads = reloads;
        this.pooler = new SimulatedWorkload(namespace, "pooler", SimulatedWorkload.Kind.Deployment);
        this.host = host;
        writeSecret();
    }

    /** What {@link #pointAt} changes. */
    String pointer() {
        return switch (access) {
            case DIRECT -> "Secrets";
            case ALIAS -> "aliases";
            case POOLER -> reloads ? "poolers' ConfigMaps" : "poolers' templates";
        };
    }

    void pointAt(String newHost) {
        host = newHost;
        writeSecret();
        install();
    }

    /** Changes a key of the Secret that the Job does not name. */
    void changeUnreadKey() {
        unreadKey++;
        writeSecret();
    }

    void install() {
        if (installedFor.equals(host)) {
            return;
        }
        installedFor = host;
        if (access == Access.ALIAS) {
            String fullName = host.contains(".") ? host : host + "." + namespace.name() + ".svc.cluster.local";
            namespace.apply("""
                    {apiVersion: v1, kind: Service, metadata: {name: alias}, spec: {type: ExternalName, externalName: %s}}
                    """.formatted(fullName));
        } else if (access == Access.POOLER && reloads) {
            namespace.apply("""
                    {apiVersion: v1, kind: ConfigMap, metadata: {name: pooler}, data: {pooler.ini: 'host=%s port=5432'}}
                    """.formatted(host));
            pooler.applyWithConfigMap();
        } else if (access == Access.POOLER) {
            pooler.applyWithoutClaim("{env: [{name: BACKEND, value: '%s:5432'}]}".formatted(host));
        }
    }

    void awaitOpen() {
        if (access == Access.POOLER) {
            pooler.awaitPod();
        }
    }

    void uninstall() {
        if (access == Access.ALIAS && !installedFor.isEmpty()) {
            namespace.api().delete(namespace.path("services/alias")).orThrow();
        }
        pooler.delete();
        installedFor = "";
    }

    private void writeSecret() {
        String firstHop =
                switch (access) {
                    case DIRECT -> host;
                    case POOLER -> "pooler";
                    case ALIAS -> "alias";
                };
        namespace.apply("""
                {apiVersion: v1, kind: Secret, metadata: {name: database},
                 stringData: {url: 'postgres://%s:5432/orders', other: v%d}}
                """.formatted(firstHop, unreadKey));
    }
}
