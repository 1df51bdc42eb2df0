package dev.rejob.core.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Json;
import java.time.Instant;
import java.util.Optional;

/** A PersistentVolumeClaim. One that is deleted and created again has another uid, and most likely other data. */
public record Claim(String name, String uid, Instant created) {
    /** Empty for one that is being deleted, or that lives only as long as a pod. */
    public static Optional<Claim> of(JsonNode metadata) {
        boolean ephemeral = Json.items(metadata.path("ownerReferences"))
                .anyMatch(owner -> Json.text(owner.path("kind")).equals("Pod")
                        && owner.path("controller").asBoolean());
        if (ephemeral || metadata.hasNonNull("deletionTimestamp")) {
            return Optional.empty();
        }
        return Optional.of(new Claim(
                Json.text(metadata.path("name")),
                Json.text(metadata.path("uid")),
                Json.time(metadata.path("creationTimestamp")).orElse(Instant.EPOCH)));
    }
}
