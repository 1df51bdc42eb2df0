package dev.rejob.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Reads the cluster as it is now, or as it was at one resourceVersion. The API server keeps a version for some minutes, and
 * after that a read throws {@link ClusterException}.
 *
 * @param version that of any object, since all kinds share the storage's counter; empty for now
 */
public record Snapshot(Cluster cluster, String version, Deadline deadline) {

    public static Snapshot now(Cluster cluster, Deadline deadline) {
        return new Snapshot(cluster, "", deadline);
    }

    /** Visits each item as it arrives. Throws {@link ForbiddenException} without the right. */
    public void list(Call call, Projection fields, Consumer<JsonNode> visitor) {
        Call pinned =
                call.with("resourceVersion", version).with("resourceVersionMatch", version.isEmpty() ? "" : "Exact");
        cluster.list(pinned, fields, deadline, visitor);
    }

    /** Empty if there is no such object. Only a list can go back in time, so that takes the right to list. */
    public Optional<ObjectNode> get(ApiResource resource, String namespace, String name) {
        if (version.isEmpty()) {
            return cluster.find(resource.one(namespace, name), deadline);
        }
        List<ObjectNode> found = new ArrayList<>();
        String selector = "metadata.name=" + name.replaceAll("[\\\\,=]", "\\\\$0");
        Call byName = Call.get(resource.in(namespace)).with("fieldSelector", selector);
        list(byName, Projection.WHOLE, item -> found.add((ObjectNode) item));
        return found.stream().findFirst();
    }
}
