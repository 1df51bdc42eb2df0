package dev.rejob.cli.check.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Json;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Kubernetes' three-way merge, for the fields of a Job: what the manifest has is set, what only the previous manifest had
 * is removed, and what neither had, such as a default or an injected sidecar, stays.
 *
 * @param keepsForeignParts whether a removed map leaves behind what others added to it, as in a server-side apply
 */
record ThreeWayMerge(boolean keepsForeignParts) {
    /** The lists that merge item by item, with the field that identifies an item. Any other list is replaced. */
    static final Map<String, String> MERGE_KEYS = Map.ofEntries(
            Map.entry("containers", "name"),
            Map.entry("initContainers", "name"),
            Map.entry("env", "name"),
            Map.entry("volumes", "name"),
            Map.entry("imagePullSecrets", "name"),
            Map.entry("schedulingGates", "name"),
            Map.entry("resourceClaims", "name"),
            Map.entry("volumeMounts", "mountPath"),
            Map.entry("volumeDevices", "devicePath"),
            Map.entry("ports", "containerPort"),
            Map.entry("hostAliases", "ip"),
            Map.entry("topologySpreadConstraints", "topologyKey"),
            Map.entry("ownerReferences", "uid"));

    /** Tells apart items that share a key, as repeated env names do. */
    private record Identity(JsonNode key, int occurrence) {}

    ObjectNode merge(JsonNode previous, JsonNode live, JsonNode wanted) {
        ObjectNode merged = Json.object();
        Set<String> names = new LinkedHashSet<>();
        live.fieldNames().forEachRemaining(names::add);
        wanted.fieldNames().forEachRemaining(names::add);
        for (String name : names) {
            JsonNode value = field(name, previous.path(name), live.path(name), wanted.path(name));
            if (!Json.absent(value)) {
                merged.set(name, value);
            }
        }
        return merged;
    }

    private JsonNode field(String name, JsonNode previous, JsonNode live, JsonNode wanted) {
        if (wanted.isMissingNode()) {
            return previous.isMissingNode() ? live : remainder(name, previous, live);
        }
        if (wanted.isNull()) {
            // A server-side apply sends a null as "I have no opinion".
            return keepsForeignParts ? field(name, previous, live, MissingNode.getInstance()) : wanted;
        }
        if (wanted.isObject() && live.isObject()) {
            return merge(previous, live, wanted);
        }
        return wanted.isArray() && MERGE_KEYS.containsKey(name) ? list(name, previous, live, wanted) : wanted;
    }

    private JsonNode remainder(String name, JsonNode previous, JsonNode live) {
        JsonNode none = MissingNode.getInstance();
        if (!keepsForeignParts) {
            return none;
        }
        JsonNode rest = live.isObject() ? merge(previous, live, none) : none;
        rest = live.isArray() && MERGE_KEYS.containsKey(name) ? list(name, previous, live, none) : rest;
        return rest.isEmpty() ? none : rest;
    }

    /** In the manifest's order. An item that only the live Job has stays ahead of those that it was ahead of. */
    private ArrayNode list(String name, JsonNode previous, JsonNode live, JsonNode wanted) {
        Map<Identity, JsonNode> previousItems = identified(name, previous);
        Map<Identity, JsonNode> liveItems = identified(name, live);
        Map<Identity, JsonNode> wantedItems = identified(name, wanted);
        Map<Identity, Integer> livePosition = new HashMap<>();
        Deque<Identity> foreign = new ArrayDeque<>();
        for (Identity identity : liveItems.keySet()) {
            livePosition.put(identity, livePosition.size());
            if (!previousItems.containsKey(identity) && !wantedItems.containsKey(identity)) {
                foreign.add(identity);
            }
        }
        JsonNode none = MissingNode.getInstance();
        ArrayNode merged = Json.array();
        wantedItems.forEach((identity, item) -> {
            int position = livePosition.getOrDefault(identity, -1);
            while (!foreign.isEmpty() && livePosition.getOrDefault(foreign.getFirst(), position) < position) {
                merged.add(liveItems.get(foreign.removeFirst()));
            }
            ObjectNode both =
                    merge(previousItems.getOrDefault(identity, none), liveItems.getOrDefault(identity, none), item);
            // A volume has one source, so its patch strategy keeps only the keys that the manifest names.
            both.properties().removeIf(field -> name.equals("volumes") && !item.has(field.getKey()));
            merged.add(both);
        });
        foreign.forEach(identity -> merged.add(liveItems.get(identity)));
        return merged;
    }

    private static Map<Identity, JsonNode> identified(String name, JsonNode list) {
        Map<Identity, JsonNode> items = new LinkedHashMap<>();
        Map<JsonNode, Integer> seen = new HashMap<>();
        Json.items(list).forEach(item -> {
            JsonNode key = item.path(MERGE_KEYS.getOrDefault(name, ""));
            items.put(new Identity(key, seen.merge(key, 1, Integer::sum)), item);
        });
        return items;
    }
}
