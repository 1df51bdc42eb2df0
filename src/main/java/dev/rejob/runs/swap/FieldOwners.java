package dev.rejob.runs.swap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.kube.Attempts;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Jobs;
import dev.rejob.kube.Reply;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Hands a Job's fields back to the clients that own them. A write by Rejob takes them, and the next apply conflicts. */
public final class FieldOwners {
    private FieldOwners() {}

    public static boolean heldByRejob(Job job) {
        return Json.items(job.managedFields()).anyMatch(FieldOwners::isRejobs);
    }

    /**
     * Gives the stored Job those entries in place of Rejob's own.
     *
     * @param patch more to change in the same write
     */
    public static Reply restore(Jobs jobs, Job stored, JsonNode managedFields, ObjectNode patch, Deadline deadline) {
        Map<List<String>, JsonNode> merged = new LinkedHashMap<>();
        // The old Job's status, and so its owner, does not carry over.
        Json.items(managedFields)
                .filter(entry -> !entry.has("subresource"))
                .forEach(entry -> merged.put(identity(entry), entry));
        for (JsonNode entry : stored.managedFields()) {
            // An apply states all that its manager owns, so the later one counts. An update states only what it
            // changed.
            if (Json.text(entry.path("operation")).equals("Apply") || !merged.containsKey(identity(entry))) {
                merged.put(identity(entry), entry);
            }
        }
        merged.values().removeIf(FieldOwners::isRejobs);
        ArrayNode list =
                Json.objectAt(patch, "metadata").putArray("managedFields").addAll(merged.values());
        if (list.isEmpty()) {
            // An empty list means "leave as is"; this is how to say "none".
            list.addObject();
        }
        return Attempts.untilConclusive(() -> jobs.amend(stored, patch, deadline), deadline);
    }

    private static boolean isRejobs(JsonNode entry) {
        String manager = Json.text(entry.path("manager"));
        return manager.equals(Jobs.MANAGER) || manager.equals(Markers.BOOKKEEPING);
    }

    private static List<String> identity(JsonNode entry) {
        return Stream.of("manager", "operation", "subresource")
                .map(field -> Json.text(entry.path(field)))
                .toList();
    }
}
