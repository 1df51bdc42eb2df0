package dev.rejob.core.diff;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.IgnoreChanges;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Applies {@code ignore-changes} to one change. */
final class Ignoring {
    static final Pattern REFERENCE = Pattern.compile("\\$\\(([^()]+)\\)");

    private Ignoring() {}

    static boolean covers(IgnoreChanges ignored, Change change) {
        String before = change.before().textValue();
        String after = change.after().textValue();
        if (change.isLabel()) {
            return ignored.coversLabel(change.last(), before, after);
        }
        if (change.isAnnotation()) {
            return ignored.coversAnnotation(change.last(), before, after);
        }
        if (change.isInContainer() && change.name(4).equals("image")) {
            return ignored.has("registry")
                    && before != null
                    && after != null
                    && ImageName.of(before).mirrors(ImageName.of(after));
        }
        if (change.isInContainer() ? change.name(4).equals("resources") : change.isPodField("resources")) {
            return ignored.has("resources");
        }
        return ignored.has("env-order") && isHarmlessEnvOrder(change);
    }

    /** {@code $(NAME)} expands only if NAME comes earlier, so a new order can give the container other values. */
    static boolean isHarmlessEnvOrder(Change change) {
        return change.isEnvOrder() && expansions(change.before()).equals(expansions(change.after()));
    }

    /** For each variable, what the references in its value resolve to. */
    private static Map<String, List<JsonNode>> expansions(JsonNode env) {
        Map<String, JsonNode> earlier = new HashMap<>();
        Map<String, List<JsonNode>> expansions = new HashMap<>();
        for (JsonNode entry : env) {
            String name = Json.text(entry.path("name"));
            REFERENCE
                    .matcher(Json.text(entry.path("value")))
                    .results()
                    .forEach(reference -> expansions
                            .computeIfAbsent(name, n -> new ArrayList<>())
                            .add(earlier.getOrDefault(reference.group(1), MissingNode.getInstance())));
            earlier.put(name, entry);
        }
        return expansions;
    }
}
