package dev.rejob.cli.check.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads and writes the entries of {@code managedFields}. */
public final class FieldSet {
    /** Structs and maps that are owned as a whole. */
    private static final Set<String> ATOMIC = Set.of(
            "selector",
            "nodeSelector",
            "labelSelector",
            "fieldRef",
            "resourceFieldRef",
            "configMapKeyRef",
            "secretKeyRef",
            "fileKeyRef",
            "secretRef",
            "dataSource",
            "requiredDuringSchedulingIgnoredDuringExecution");
    /** Ownership identifies the items of these lists by a second field, beside the merge key. */
    private static final Map<String, String> SECOND_KEYS =
            Map.of("ports", "protocol", "topologySpreadConstraints", "whenUnsatisfiable");

    private FieldSet() {}

    /** The keys that an entry owns of the map at that place. */
    public static Stream<String> keys(JsonNode entry, String pointer) {
        return entry.at("/fieldsV1" + pointer)
                .propertyStream()
                .map(key -> key.getKey().replaceFirst("^f:", ""));
    }

    /** The sent Job, with the manifest's fields owned. Rejob takes what nobody owns for another webhook's doing. */
    public static Job claim(Job sent, Job manifest, Job live) {
        List<JsonNode> entries = Json.items(live.managedFields()).toList();
        if (entries.isEmpty()) {
            return sent;
        }
        ObjectNode entry = Json.object().put("manager", "rejob-check").put("operation", "Update");
        entry.putObject("fieldsV1").set("f:spec", of("spec", manifest.spec()));
        return sent.editMetadata(
                metadata -> metadata.putArray("managedFields").addAll(entries).add(entry));
    }

    private static ObjectNode of(String name, JsonNode value) {
        ObjectNode owned = Json.object();
        String mergeKey = ThreeWayMerge.MERGE_KEYS.get(name);
        if (mergeKey != null) {
            Json.items(value).forEach(item -> {
                ObjectNode key = Json.object();
                if (name.equals("ports")) {
                    key.put("protocol", "TCP");
                }
                Stream.of(mergeKey, SECOND_KEYS.getOrDefault(name, mergeKey))
                        .filter(item::hasNonNull)
                        .forEach(field -> key.set(field, item.get(field)));
                owned.set("k:" + key, of("", item).set(".", Json.object()));
            });
        } else if (!ATOMIC.contains(name)) {
            value.properties().forEach(field -> owned.set("f:" + field.getKey(), of(field.getKey(), field.getValue())));
        }
        return owned;
    }
}
