package dev.rejob.proof.model;

import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Namespace;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The volume claims that one owner has made. */
final class Claims {
    private final Namespace namespace;
    private final Set<String> names = new TreeSet<>();

    Claims(Namespace namespace) {
        this.namespace = namespace;
    }

    List<String> names() {
        return List.copyOf(names);
    }

    void createIfMissing(String name) {
        if (names.add(name)) {
            namespace.apply("""
                    {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %s},
                     spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
                    """.formatted(name));
        }
    }

    void delete(String name) {
        if (names.remove(name)) {
            String path = namespace.path("persistentvolumeclaims/" + name);
            namespace.api().delete(path).orThrow();
            // The controller that lifts the protection finalizer does not run in the sandbox.
            namespace
                    .api()
                    .patch(path, Api.MERGE_PATCH, "{\"metadata\":{\"finalizers\":null}}")
                    .orThrow();
        }
    }

    void deleteAll() {
        names().forEach(this::delete);
    }
}
