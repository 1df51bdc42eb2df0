package dev.rejob.core.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Json;
import java.time.Instant;

/** What the metadata of one of Helm's release Secrets says. */
public record ReleaseSecret(HelmRevision revision, String status, Instant created) {
    public static ReleaseSecret of(JsonNode metadata) {
        JsonNode labels = metadata.path("labels");
        ObjectRef secret = ObjectRef.of(metadata);
        HelmRevision revision = new HelmRevision(
                Json.text(labels.path("name")), labels.path("version").asInt(), secret.uid());
        return new ReleaseSecret(revision, Json.text(labels.path("status")), secret.created());
    }

    /** Whether Helm is at work on this revision, or was killed while it was. */
    public boolean pending() {
        return status.startsWith("pending-") || status.equals("uninstalling");
    }
}
