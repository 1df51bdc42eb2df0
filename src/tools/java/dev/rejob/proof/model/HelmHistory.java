package dev.rejob.proof.model;

import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Trees;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes the Secrets of the release {@code shop} with Helm's labels, in Helm's order. */
final class HelmHistory {
    private static final int MAX_HISTORY = 10;

    /** @param job the name of the Job in this revision's manifest */
    record Revision(AppVersion release, String job) {}

    private final Namespace namespace;
    private final TreeMap<Integer, Revision> revisions = new TreeMap<>();
    private int deployed;

    HelmHistory(Namespace namespace) {
        this.namespace = namespace;
    }

    boolean installed() {
        return !revisions.isEmpty();
    }

    int nextNumber() {
        return installed() ? revisions.lastKey() + 1 : 1;
    }

    /** What a rollback can go to. */
    List<Revision> earlier() {
        return List.copyOf(revisions.headMap(nextNumber() - 1).values());
    }

    /** @param operation install, upgrade or rollback */
    void begin(String operation, Revision revision) {
        int number = nextNumber();
        if (revisions.size() == MAX_HISTORY) {
            remove(revisions.firstKey() == deployed ? revisions.higherKey(deployed) : revisions.firstKey());
        }
        revisions.put(number, revision);
        namespace
                .api()
                .post(namespace.path("secrets?fieldManager=helm"), Trees.yaml("""
                        type: helm.sh/release.v1
                        metadata:
                          name: sh.helm.release.v1.shop.v%d
                          labels: {owner: helm, name: shop, version: "%1$d", status: pending-%s}
                        """.formatted(number, operation)))
                .orThrow();
    }

    void end(boolean succeeded) {
        if (succeeded) {
            if (deployed > 0) {
                setStatus(deployed, "superseded");
            }
            deployed = revisions.lastKey();
        }
        setStatus(revisions.lastKey(), succeeded ? "deployed" : "failed");
    }

    void uninstall(Runnable deleteResources) {
        setStatus(revisions.lastKey(), "uninstalling");
        deleteResources.run();
        List.copyOf(revisions.keySet()).forEach(this::remove);
        deployed = 0;
    }

    private void remove(int number) {
        namespace.api().delete(path(number)).orThrow();
        revisions.remove(number);
    }

    private void setStatus(int number, String status) {
        var patch = Trees.of(Map.of("metadata", Map.of("labels", Map.of("status", status))));
        namespace
                .api()
                .patch(path(number) + "?fieldManager=helm", Api.MERGE_PATCH, patch)
                .orThrow();
    }

    private String path(int number) {
        return namespace.path("secrets/sh.helm.release.v1.shop.v" + number);
    }
}
