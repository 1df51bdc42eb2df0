package dev.rejob.core.watch;

import java.util.HashSet;
import java.util.Set;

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
