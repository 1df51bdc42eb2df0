package dev.rejob.core.run;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.HookEvents;
import dev.rejob.core.job.Json;
import java.time.Instant;
import java.util.List;

/**
 * The Secrets that were in the namespace when a run ended. A Job that may create Secrets may have made any of them, in this
 * run or in one that Rejob never saw, and such a Secret is rotated by deleting it and deploying again.
 *
 * @param digest of their uids, since a JobRun's readers may not list Secrets
 */
public record SecretsAtEnd(Instant end, String digest) {
    /** For a run that has not ended, or whose Secrets could not be listed. No list matches it. */
    public static final SecretsAtEnd UNKNOWN = new SecretsAtEnd(Instant.EPOCH, "unknown");

    /** Takes each Secret's metadata. A hook, and a Secret that has an owner, come and go by themselves. */
    public static SecretsAtEnd of(List<JsonNode> secrets, Instant end) {
        String uids = secrets.stream()
                .filter(metadata -> Json.time(metadata.path("creationTimestamp"))
                        .filter(end::isBefore)
                        .isEmpty())
                .filter(metadata -> !metadata.has("deletionTimestamp")
                        && metadata.path("ownerReferences").isEmpty()
                        && !HookEvents.in(Json.stringMap(metadata.path("annotations")))
                                .any())
                .map(metadata -> Json.text(metadata.path("uid")))
                .sorted()
                .collect(joining(" "));
        return new SecretsAtEnd(end, Digest.of(uids));
    }

    /** Whether none of them has been deleted or replaced. */
    public boolean areAllIn(List<JsonNode> secrets) {
        return equals(of(secrets, end));
    }
}
