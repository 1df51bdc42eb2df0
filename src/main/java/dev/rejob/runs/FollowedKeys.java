package dev.rejob.runs;

import dev.rejob.core.policy.Policy;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The run keys whose Jobs need not be listed again. A list has brought their JobRuns up to date, and this replica's watch
 * has had no gap since. Whatever could hide a Job from the watch empties the set.
 */
final class FollowedKeys {
    private static final int MOST = 10_000;

    /** Compared by identity, so that an entry which was dropped in the middle of its list does not come back. */
    static final class Entry {
        private final Policy policy;

        /** Empty until the list's findings are stored. */
        private volatile String memoryId = "";

        private Entry(Policy policy) {
            this.policy = policy;
        }

        void listed(RunMemory memory) {
            memoryId = memory.id();
        }

        /** A memory that was forgotten has another id. */
        boolean covers(RunMemory memory) {
            return memoryId.equals(memory.id());
        }
    }

    private final Map<RunKey, Entry> entries = new ConcurrentHashMap<>();

    /** To be called before the list, so that no Job falls between the list and the watch. */
    Entry begin(RunKey key, Policy policy) {
        Entry entry = new Entry(policy);
        if (entries.size() >= MOST) {
            clear();
        }
        // The watch does not learn who created a Job, so it cannot tell a key that depends on that.
        if (policy.rules().stream()
                .noneMatch(
                        rule -> rule.match().namesRequesters() && rule.choices().runKey() != null)) {
            entries.put(key, entry);
        }
        return entry;
    }

    /** Empty unless a list under this policy has been stored. */
    Optional<Entry> listed(RunKey key, Policy policy) {
        return Optional.ofNullable(entries.get(key))
                .filter(entry -> !entry.memoryId.isEmpty() && entry.policy.equals(policy));
    }

    boolean contains(RunKey key) {
        return entries.containsKey(key);
    }

    void clear() {
        entries.clear();
    }
}
