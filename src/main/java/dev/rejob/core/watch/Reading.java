package dev.rejob.core.watch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * All that is kept of one look at a source. One that is missing, or lacks a required key, is never a change.
 *
 * @param digest of the keys that the pod takes; empty for a missing source
 * @param written when the object was last written, to the second and by the API server's clock
 * @param blocksPod it is missing, and the pod cannot start without it
 */
public record Reading(String digest, Instant written, boolean blocksPod) {
    public static Reading missing(boolean required) {
        return new Reading("", Instant.EPOCH, required);
    }

    public static Reading of(ConfigSource source, Optional<? extends JsonNode> stored, Use use, DigestKey key) {
        if (stored.isEmpty()) {
            return missing(use.required());
        }
        Map<String, List<String>> entries = new TreeMap<>();
        for (String field : List.of("data", "binaryData")) {
            Json.stringMap(stored.get().path(field))
                    .forEach((name, value) -> entries.put(name, List.of(field, name, value)));
        }
        if (!entries.keySet().containsAll(use.requiredKeys())) {
            return missing(true);
        }
        // With the name in it, a digest cannot be matched by putting guesses into another Secret.
        List<String> parts = new ArrayList<>(List.of(source.namespace(), source.toString()));
        entries.keySet().stream().filter(use::takes).map(entries::get).forEach(parts::addAll);
        return new Reading(key.digest(parts), lastWrite(stored.get().path("metadata")), false);
    }

    public boolean present() {
        return !digest.isEmpty();
    }

    private static Instant lastWrite(JsonNode metadata) {
        return Stream.concat(
                        Stream.of(metadata.path("creationTimestamp")),
                        Json.items(metadata.path("managedFields")).map(entry -> entry.path("time")))
                .flatMap(time -> Json.time(time).stream())
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
    }
}
