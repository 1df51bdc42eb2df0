package dev.rejob.core.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Defaults that depend on other fields. A patched Job keeps the ones it was created with, although a fresh Job would
 * now get others. After a server-side apply they are unowned and go with {@link Ownership}; any other client owns the
 * defaults it was given, and only its last applied manifest can tell them from a choice.
 */
final class OldDefaults {
    private static final List<String> ACCOUNT_FIELDS = List.of("serviceAccountName", "serviceAccount");

    private OldDefaults() {}

    /** Takes out of the fresh Job's tree those that the old Job has, and no manifest asked for. */
    static void drop(ObjectNode fresh, Job old) {
        Job job = new Job(fresh);
        // Not valid together, so never a choice.
        if (job.spec().has("podFailurePolicy") && !old.spec().has("podFailurePolicy")) {
            dropIfInherited(job.spec(), old.spec(), "podReplacementPolicy");
        }
        lastApplied(job).ifPresent(manifest -> dropUnasked(job, old, manifest));
    }

    private static Optional<Job> lastApplied(Job job) {
        return job.annotation(Job.LAST_APPLIED)
                .map(Json::parse)
                .flatMap(json -> json instanceof ObjectNode object ? Optional.of(new Job(object)) : Optional.empty());
    }

    private static void dropUnasked(Job job, Job old, Job manifest) {
        // When a patch removes the account's name, the API server fills it in again from its alias.
        if (!namesAccount(manifest)
                && lastApplied(old).filter(OldDefaults::namesAccount).isPresent()) {
            Json.remove(job.podSpec(), ACCOUNT_FIELDS);
        }
        dropWithCause(job, old, manifest, "podReplacementPolicy", "podFailurePolicy");
        dropWithCause(job, old, manifest, "backoffLimit", "backoffLimitPerIndex");
        Map<String, JsonNode> before = containersByName(old);
        Map<String, JsonNode> written = containersByName(manifest);
        containersByName(job).forEach((name, container) -> {
            JsonNode was = before.get(name);
            JsonNode asked = written.get(name);
            if (was != null
                    && asked != null
                    && !asked.has("imagePullPolicy")
                    && !was.path("image").equals(container.path("image"))) {
                dropIfInherited(container, was, "imagePullPolicy");
            }
        });
    }

    private static boolean namesAccount(Job manifest) {
        return ACCOUNT_FIELDS.stream().anyMatch(manifest.podSpec()::has);
    }

    private static void dropWithCause(Job job, Job old, Job manifest, String field, String cause) {
        if (!manifest.spec().has(field) && job.spec().has(cause) != old.spec().has(cause)) {
            dropIfInherited(job.spec(), old.spec(), field);
        }
    }

    private static void dropIfInherited(JsonNode now, JsonNode before, String field) {
        if (now.path(field).equals(before.path(field))) {
            Json.remove(now, List.of(field));
        }
    }

    private static Map<String, JsonNode> containersByName(Job job) {
        Map<String, JsonNode> containers = new HashMap<>();
        job.containers().forEach(container -> containers.put(Json.text(container.path("name")), container));
        return containers;
    }
}
