package dev.rejob.core.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Json;
import java.time.Instant;
import java.util.List;

/** A volume claim, Service, Secret or pod. One that is deleted and created again has another uid. */
public record ObjectRef(String name, String uid, Instant created) {

    public static ObjectRef of(JsonNode metadata) {
        return new ObjectRef(
                Json.text(metadata.path("name")),
                Json.text(metadata.path("uid")),
                Json.time(metadata.path("creationTimestamp")).orElse(Instant.EPOCH));
    }

    /** Whether one of the others is this very object. */
    public boolean isAmong(List<ObjectRef> others) {
        return others.stream().anyMatch(other -> other.uid.equals(uid));
    }
}
