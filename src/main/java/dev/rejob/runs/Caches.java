package dev.rejob.runs;

import dev.rejob.kube.Deadline;
import java.util.Map;
import java.util.Optional;

/** What Rejob's watches know without a call. The defaults know nothing. */
public interface Caches {
    Caches NONE = new Caches() {};

    /** Empty while the watch is down. */
    default Optional<Map<String, String>> labels(String namespace) {
        return Optional.empty();
    }

    /** Whether to look for a Service in a namespace whose name has turned up in some text. */
    default boolean mayExist(String namespace) {
        return false;
    }

    /** False only if nothing but Rejob mutates Jobs on admission. */
    default boolean othersMayMutate() {
        return true;
    }

    /** The same, once a fresh list has shown that the cache is not behind. */
    default boolean othersMayMutateNow(Deadline deadline) {
        return true;
    }
}
