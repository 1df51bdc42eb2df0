package dev.rejob.runs;

import dev.rejob.core.policy.Policy;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The run keys whose Jobs need not be listed again. A list has brought their JobRuns up to date, and this replica's watch
 * has had no gap since. Whatever could hide a Job from the watch empties the set.
 */
final class FollowedKeys {
    private static final int MOST = 10_000;
    private static final int BITS = 1 << 20;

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

    /** A bit for each key that some Job has had. Two keys that share one cost a list. */
    private final BitSet used = new BitSet(BITS);

    /** The policy under which the watch has given every stored Job its key. */
    private volatile Optional<Policy> surveyed = Optional.empty();

    /** To be called before the list, so that no Job falls between the list and the watch. */
    Entry begin(RunKey key, Policy policy) {
        Entry entry = new Entry(policy);
        if (entries.size() >= MOST) {
            clear();
        }
        if (watchKnowsKeys(policy)) {
            entries.put(key, entry);
        }
        return entry;
    }

    /** Empty unless a list under this policy has been stored. */
    Optional<Entry> listed(RunKey key, Policy policy) {
        return Optional.ofNullable(entries.get(key))
                .filter(entry -> !entry.memoryId.isEmpty() && entry.policy.equals(policy));
    }

    synchronized void use(RunKey key) {
        used.set(Math.floorMod(key.hashCode(), BITS));
    }

    void surveyed(Optional<Policy> policy) {
        surveyed = policy;
    }

    /** Whether a list would find no Job under the key, as far as the watch has come. */
    synchronized boolean unused(RunKey key, Policy policy) {
        return surveyed.equals(Optional.of(policy))
                && watchKnowsKeys(policy)
                && !used.get(Math.floorMod(key.hashCode(), BITS));
    }

    /** The watch does not learn who created a Job, so it cannot tell a key that depends on that. */
    private static boolean watchKnowsKeys(Policy policy) {
        return policy.rules().stream()
                .noneMatch(
                        rule -> rule.match().namesRequesters() && rule.choices().runKey() != null);
    }

    boolean contains(RunKey key) {
        return entries.containsKey(key);
    }

    void clear() {
        entries.clear();
    }
}
