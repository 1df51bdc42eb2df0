package dev.rejob.proof.model;

import dev.rejob.proof.model.Topology.Storage;
import dev.rejob.sandbox.Namespace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One server, and what becomes of its data when its pod or its claim goes. Outside the cluster it has no objects. */
final class DatabaseServer {
    private final String name;
    private final Storage storage;
    private final SimulatedWorkload workload;
    private final Claims claims;
    private final Map<String, Database> byVolume = new HashMap<>();
    private String volume = "data0";

    DatabaseServer(Namespace namespace, String name, Storage storage, SimulatedWorkload.Kind kind) {
        this.name = name;
        this.storage = storage;
        this.workload = new SimulatedWorkload(namespace, name, kind);
        this.claims = new Claims(namespace);
    }

    String host() {
        return storage == Storage.OUTSIDE ? name + ".example.com" : name;
    }

    /** Creates the objects that are missing, and does not wait for the pod. */
    void install() {
        if (storage == Storage.CLAIM) {
            claims.createIfMissing(workload.claim(volume));
            workload.applyOnClaim(volume);
        } else if (storage == Storage.NONE) {
            workload.applyWithoutClaim("{}");
        }
    }

    Database connect() {
        install();
        if (storage != Storage.OUTSIDE) {
            workload.awaitPod();
        }
        return byVolume.computeIfAbsent(volume, unused -> new Database());
    }

    void replacePod() {
        workload.deletePod();
        loseWhatNoClaimKeeps();
    }

    void restartContainer() {
        workload.restartContainer();
        loseWhatNoClaimKeeps();
    }

    /** The pod has to go first. */
    void deleteClaim() {
        workload.deletePod();
        claims.delete(workload.claim(volume));
        wipe();
    }

    /** Goes to one of two other claims, which is new or was used before. The old one stays, and no data is copied. */
    void moveToAnotherClaim(boolean first) {
        List<String> others = List.of("data0", "data1", "data2").stream()
                .filter(other -> !other.equals(volume))
                .toList();
        disconnect(byVolume.get(volume));
        volume = others.get(first ? 0 : 1);
        install();
    }

    /** Empties the database, and leaves no trace of that in the cluster. */
    void wipe() {
        disconnect(byVolume.remove(volume));
    }

    /** @param keepData whether claims, and data outside the cluster, stay */
    void uninstall(boolean keepData) {
        workload.delete();
        if (!keepData || storage == Storage.NONE) {
            claims.deleteAll();
            byVolume.values().forEach(DatabaseServer::disconnect);
            byVolume.clear();
        }
    }

    private void loseWhatNoClaimKeeps() {
        if (storage == Storage.NONE) {
            wipe();
        }
    }

    private static void disconnect(Database database) {
        if (database != null) {
            database.disconnections++;
        }
    }
}
