package dev.rejob.core.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Which parts of a Job's {@code spec} some client asked for. The API server fills in {@code managedFields} before
 * admission, so what a mutating webhook adds belongs to nobody; nor do the defaults of a server-side apply.
 */
public final class Ownership {
    /** Structs that are owned field by field. To own one while it is empty is not to own what is added later. */
    private static final Set<String> GRANULAR = Set.of("metadata", "resources", "securityContext", "affinity");

    /** Each manager's fields under {@code spec}. Empty when ownership cannot be trusted. */
    private final List<JsonNode> owners;

    private Ownership(List<JsonNode> owners) {
        this.owners = owners;
    }

    /** What is owned in any of these versions of one Job; everything, if one of them has lost track. */
    public static Ownership in(Job... versions) {
        List<JsonNode> owners = new ArrayList<>();
        for (Job job : versions) {
            List<JsonNode> specs = Json.items(job.managedFields())
                    .map(entry -> entry.path("fieldsV1").path("f:spec"))
                    .filter(JsonNode::isObject)
                    .toList();
            // Whoever creates a Job must set restartPolicy, so an unowned one means that entries were removed.
            // A kept Job can have fields that its manifest dropped, and may since have taken up again unnoticed.
            if (Divergence.lostFields(job)
                    || specs.stream()
                            .noneMatch(spec -> spec.at("/f:template/f:spec").has("f:restartPolicy"))) {
                return new Ownership(List.of());
            }
            // An update mostly leaves the entries as they were.
            specs.stream().filter(spec -> !owners.contains(spec)).forEach(owners::add);
        }
        return new Ownership(owners);
    }

    /** Whether some manager has this very entry below {@code spec}. The steps are spelt as in {@code fieldsV1}. */
    public boolean lists(List<String> steps) {
        for (JsonNode node : owners) {
            for (String step : steps) {
                node = node.path(step);
            }
            if (node.isObject()) {
                return true;
            }
        }
        return false;
    }

    /** The Job without what nobody owns. */
    public Job ownedPart(Job job) {
        return pruned(job, true);
    }

    /** The Job without the list items, such as sidecars and their volumes, that nobody owns. */
    public Job withoutInjectedItems(Job job) {
        return pruned(job, false);
    }

    private Job pruned(Job job, boolean fieldsToo) {
        return owners.isEmpty() ? job : job.editSpec(spec -> prune(spec, "spec", owners, fieldsToo));
    }

    private static void prune(JsonNode node, String name, List<JsonNode> owners, boolean fieldsToo) {
        if (!node.isContainerNode() || (ownedWhole(owners) && !GRANULAR.contains(name))) {
            return;
        }
        if (node instanceof ObjectNode object) {
            object.properties().removeIf(field -> {
                List<JsonNode> fieldOwners = ownersOf(field.getKey(), owners);
                if (fieldOwners.isEmpty()) {
                    // The API server generates the selector, which then has no owner, and no webhook injects one.
                    boolean selector = name.equals("spec") && field.getKey().equals("selector");
                    return (fieldsToo && !selector) || isNamedList(field.getValue());
                }
                prune(field.getValue(), field.getKey(), fieldOwners, fieldsToo);
                return false;
            });
        } else if (node instanceof ArrayNode list) {
            pruneItems(list, owners, fieldsToo);
        }
    }

    private static boolean ownedWhole(List<JsonNode> owners) {
        for (JsonNode owner : owners) {
            if (!owner.isEmpty()) {
                return false;
            }
        }
        return true;
    }

    /** This runs for each field of each review, so it does without a stream. */
    private static List<JsonNode> ownersOf(String field, List<JsonNode> owners) {
        String key = "f:" + field;
        List<JsonNode> found = new ArrayList<>(owners.size());
        for (JsonNode owner : owners) {
            if (owner.get(key) instanceof ObjectNode fields) {
                found.add(fields);
            }
        }
        return found;
    }

    private static boolean isNamedList(JsonNode node) {
        return node.isArray() && node.path(0).has("name");
    }

    private static void pruneItems(ArrayNode list, List<JsonNode> owners, boolean fieldsToo) {
        Map<JsonNode, List<JsonNode>> ownersByKey = new HashMap<>();
        Set<String> keyFields = new HashSet<>();
        for (JsonNode owner : owners) {
            for (Map.Entry<String, JsonNode> entry : owner.properties()) {
                if (entry.getKey().startsWith("k:")) {
                    JsonNode key = Json.parse(entry.getKey().substring(2));
                    key.fieldNames().forEachRemaining(keyFields::add);
                    // A key spells out an empty name, which the item itself leaves out.
                    if (key instanceof ObjectNode fields) {
                        fields.properties()
                                .removeIf(field -> "".equals(field.getValue().textValue()));
                    }
                    ownersByKey.computeIfAbsent(key, k -> new ArrayList<>()).add(entry.getValue());
                }
            }
        }
        if (ownersByKey.isEmpty()) {
            return;
        }
        list.removeIf(item -> {
            ObjectNode key = Json.object();
            for (String field : keyFields) {
                if (!"".equals(item.path(field).textValue())) {
                    Json.copyField(item, key, field);
                }
            }
            List<JsonNode> itemOwners = ownersByKey.get(key);
            // Someone who edited one field of an injected item needs the rest of it as well.
            if (itemOwners != null && itemOwners.stream().anyMatch(owner -> owner.has("."))) {
                prune(item, "", itemOwners, fieldsToo);
            }
            return itemOwners == null;
        });
    }
}
