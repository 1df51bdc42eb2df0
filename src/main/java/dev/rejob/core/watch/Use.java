package dev.rejob.core.watch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Json;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a pod takes from one source.
 *
 * @param whole it takes every key, and not only those in {@code keys}
 * @param required it cannot start without the source
 * @param requiredKeys nor without these keys
 */
public record Use(boolean whole, Set<String> keys, boolean required, Set<String> requiredKeys) {
    public Use {
        keys = Set.copyOf(keys);
        requiredKeys = Set.copyOf(requiredKeys);
    }

    public boolean takes(String key) {
        return whole || keys.contains(key);
    }

    /** The values that the pod takes from the stored source. */
    public Stream<String> textsIn(ConfigSource source, JsonNode stored) {
        return Stream.of("data", "binaryData").flatMap(field -> {
            boolean encoded = source.kind() == ConfigSource.Kind.SECRET || field.equals("binaryData");
            return stored.path(field)
                    .propertyStream()
                    .filter(entry -> takes(entry.getKey()))
                    .map(entry -> Json.text(entry.getValue()))
                    .map(value -> encoded
                            ? new String(Base64.getMimeDecoder().decode(value), StandardCharsets.UTF_8)
                            : value);
        });
    }

    Use and(Use other) {
        return new Use(
                whole || other.whole,
                union(keys, other.keys),
                required || other.required,
                union(requiredKeys, other.requiredKeys));
    }

    private static Set<String> union(Set<String> some, Set<String> others) {
        Set<String> all = new HashSet<>(some);
        all.addAll(others);
        return all;
    }
}
