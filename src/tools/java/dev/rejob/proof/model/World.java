package dev.rejob.proof.model;

import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/**
 * One application's databases, and the claim, Secret and ConfigMap that are all that a cluster shows of them. This is the
 * model's oracle. Only pods and down hooks write to a database, and nothing here knows Rejob's rules.
 */
final class World {
    static final class Database {
        /** The release that the schema fits. Null while the database is empty or half migrated. */
        AppVersion schema;

        boolean seeded;
        boolean lost;
    }

    private final Namespace namespace;
    private final boolean onVolume;
    private final Map<String, Database> databases = new HashMap<>();
    private String address = "db-0";
    private String script = "";
    private boolean claimed;
    private int unreadKey;
    private Instant lastRunOnNewVolume = Instant.EPOCH;
    private int runsOnVolume;

    World(Namespace namespace, boolean onVolume) {
        this.namespace = namespace;
        this.onVolume = onVolume;
        writeSecret();
    }

    /** The database that a pod reaches if it starts now. One that has no volume gets an empty one first. */
    Database database() {
        if (onVolume && !claimed) {
            namespace.apply("""
                    {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data},
                     spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
                    """);
            claimed = true;
            runsOnVolume = 0;
        }
        return databases.computeIfAbsent(address, unused -> new Database());
    }

    String script() {
        return script;
    }

    void writeScript(String text) {
        if (!text.equals(script)) {
            script = text;
            namespace.apply(
                    "{apiVersion: v1, kind: ConfigMap, metadata: {name: script}, data: {SCRIPT: %s}}".formatted(text));
        }
    }

    void pointAt(String newAddress) {
        address = newAddress;
        writeSecret();
    }

    /** Changes a key of the Secret that the Job does not name. */
    void changeUnreadKey() {
        unreadKey++;
        writeSecret();
    }

    /** Empties the database, and leaves no trace of that in the cluster. */
    void wipe() {
        Database gone = databases.remove(address);
        if (gone != null) {
            gone.lost = true;
        }
    }

    void noteSuccess() {
        if (runsOnVolume++ == 0) {
            lastRunOnNewVolume = Instant.now();
        }
    }

    void deleteVolume() {
        if (claimed) {
            String path = namespace.path("persistentvolumeclaims/data");
            awaitSight(namespace.api().get(path).orThrow().at("/metadata/uid").asText());
            namespace.api().delete(path).orThrow();
            // The controller that lifts the protection finalizer does not run in the sandbox.
            namespace.api().patch(path, Api.MERGE_PATCH, Trees.yaml("{metadata: {finalizers: null}}"));
            claimed = false;
            wipe();
        }
    }

    /** A volume that is made during a run and deleted before Rejob sees that end leaves no trace, as the manual says. */
    private void awaitSight(String claimUid) {
        String jobRuns = "/apis/rejob.dev/v1/namespaces/" + namespace.name() + "/jobruns";
        Wait.until(
                "Rejob to have had time to see the volume",
                () -> Instant.now().isAfter(lastRunOnNewVolume.plusSeconds(45))
                        || namespace.api().get(jobRuns).text().contains(claimUid));
    }

    private void writeSecret() {
        namespace.apply("{apiVersion: v1, kind: Secret, metadata: {name: database}, stringData: {url: %s, other: v%d}}"
                .formatted(address, unreadKey));
    }
}
