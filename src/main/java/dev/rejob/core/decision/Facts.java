package dev.rejob.core.decision;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Pod;
import dev.rejob.core.policy.Settings;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a decision may ask about the cluster. Each fact is read once and then stays as it is, and to read it changes nothing.
 * A decision asks only for what it needs, since most need no call at all.
 */
public interface Facts {
    Instant now();

    /** The Job's namespace, from a cache if there is one. Good enough for anything but a deletion. */
    default Namespace cachedNamespace() {
        return namespace();
    }

    Namespace namespace();

    /** False only if a cache says that nothing else in the cluster mutates Jobs on admission. */
    boolean othersMayMutate();

    /** The same by a fresh list, which is good enough for a deletion. */
    default boolean othersMayMutateNow() {
        return othersMayMutate();
    }

    /** A dry run of updating the live Job to this one. */
    DryRun tryUpdate(Job incoming);

    /** A dry run of the very create that would follow the delete; the reason if it would fail. */
    Optional<Obstacle> objectionToCreate(Job fresh);

    /** What admission makes of this Job on a create, always under the same temporary name; empty if it is refused. */
    Optional<Job> asCreated(Job fresh);

    /** The fingerprint that other webhooks give the live Job on an update that changes nothing, if they touch it. */
    Optional<String> driftFingerprint();

    /** A verb that a swap needs and the requester may not use on this Job. */
    Optional<String> missingRight();

    /** The Job as it is stored now, once it has had a moment to come out of a creation, swap or expiry. */
    Optional<Job> settledJob();

    /** Whether the Job was there when {@link #settledJob} first looked, and its TTL has removed it since. */
    default boolean sawItExpire() {
        return false;
    }

    /** Whether the live Job differs only in its status from the version of it that the update names. */
    default boolean onlyStatusMoved() {
        return false;
    }

    List<Pod> pods();

    /** For the rule on whether the new Job may run, under the key of these settings. They include the live Job. */
    RunFacts runs(Settings settings);

    /** Whether Rejob has a record of suspending the live Job. The mark on the Job could be anyone's. */
    default boolean interruptionOnRecord() {
        return true;
    }

    /** Whether Rejob was installed without the right to replace a Job. */
    default boolean readOnly() {
        return false;
    }

    /** A hint that a swap is likely, so that its facts can be read side by side. */
    default void expectSwap(Settings settings) {}

    record Namespace(Map<String, String> labels, boolean terminating) {
        public static Namespace of(JsonNode namespace) {
            JsonNode metadata = namespace.path("metadata");
            return new Namespace(Json.stringMap(metadata.path("labels")), metadata.hasNonNull("deletionTimestamp"));
        }
    }

    /**
     * What the API server made of an update.
     *
     * @param message in the server's own words, which may quote anything in the Job
     * @param accepted the Job that it would store
     */
    record DryRun(Result result, String message, Optional<Job> accepted) {
        public DryRun(Result result, String message) {
            this(result, message, Optional.empty());
        }

        public enum Result {
            ACCEPTED,
            /** Refused because an immutable field changed. */
            IMMUTABLE,
            /** Refused, but only for other faults in the Job. */
            INVALID,
            /** The Job was replaced or deleted meanwhile. */
            MOVED,
            /** The dry run itself was not allowed. */
            DENIED
        }
    }
}
