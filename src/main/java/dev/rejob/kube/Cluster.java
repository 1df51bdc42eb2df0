package dev.rejob.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Json;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The one way to the API server. It never repeats a write, and never waits beyond the deadline. */
public interface Cluster {
    /** Throws {@link ClusterException} if no reply came. The call may have taken effect all the same. */
    Reply send(Call call, Deadline deadline);

    /**
     * Begins a read on another thread if one is free, so that independent calls go side by side. Otherwise, and by
     * default, the read is made when its result is first asked for.
     */
    default <T> Supplier<T> readAhead(Supplier<T> read) {
        return new Lazy<>(read);
    }

    /**
     * Sends a call for one page of a list, and visits its items, which have at least the given fields. This default
     * holds the whole page in memory, which only the command line can afford.
     *
     * @return the reply, of which the items are not to be read again
     */
    default Reply page(Call call, Projection fields, Deadline deadline, Consumer<JsonNode> visitor) {
        Reply reply = send(call, deadline);
        Json.items(reply.body().path("items")).forEach(visitor);
        return reply;
    }

    /** Visits every item of a list. If it throws, some may have been visited. */
    default void list(Call call, Projection fields, Deadline deadline, Consumer<JsonNode> visitor) {
        String next = "";
        do {
            // The token for a later page holds the version of the first.
            Call rest = next.isEmpty() ? call : call.with("resourceVersion", "").with("resourceVersionMatch", "");
            JsonNode page = page(rest.with("limit", "250").with("continue", next), fields, deadline, visitor)
                    .orThrow();
            next = Json.text(page.at("/metadata/continue"));
        } while (!next.isEmpty());
    }

    /** The object at that path, or empty if there is none. */
    default Optional<ObjectNode> find(String path, Deadline deadline) {
        return send(Call.get(path), deadline).found();
    }

    /** A namespace that is not there has none. */
    default Map<String, String> namespaceLabels(String namespace, Deadline deadline) {
        return find(ApiResource.NAMESPACES.one(namespace), deadline)
                .map(found -> Json.stringMap(found.at("/metadata/labels")))
                .orElse(Map.of());
    }

    default void list(Call call, Deadline deadline, Consumer<JsonNode> visitor) {
        list(call, Projection.WHOLE, deadline, visitor);
    }
}
