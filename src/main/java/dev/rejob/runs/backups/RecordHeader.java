package dev.rejob.runs.backups;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.rejob.core.job.Job;
import dev.rejob.kube.Deadline;
import java.time.Instant;
import java.util.Locale;
import java.util.UUID;

/**
 * What can be known of a record without opening it. It holds nothing secret.
 *
 * @param id the name of the Secret
 * @param deadline after this, the request that made the record does nothing more
 * @param cause the policy or command behind the swap
 * @param newUid empty until the new Job is known to exist
 * @param failure why the new Job was not created, redacted; or empty
 */
public record RecordHeader(
        String id,
        State state,
        String namespace,
        String job,
        Instant time,
        Instant deadline,
        String user,
        String cause,
        String oldUid,
        String newUid,
        String failure) {

    public enum State {
        /** Stored before the delete. The swap is under way, its controller has died, or its fields are yet to be handed back. */
        PENDING,
        DONE,
        /** The old Job is gone and no Job has taken its place. */
        UNFINISHED,
        /** The swap did not finish, but a Job of that name exists again. */
        SUPERSEDED,
        /** The swap did not finish, and nobody expects the Job back: its namespace went, or someone said so. */
        DISMISSED,
        /** No swap yet: a reminder to resume the suspended Job at the deadline. It holds no Jobs. */
        INTERRUPTING;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static String newId(Instant time) {
        return "swap-" + time.getEpochSecond() + "-"
                + UUID.randomUUID().toString().substring(24);
    }

    public static RecordHeader open(String id, State state, Job old, Deadline deadline, String user, String cause) {
        return new RecordHeader(
                id, state, old.namespace(), old.name(), deadline.now(), deadline.end(), user, cause, old.uid(), "", "");
    }

    /** The swap has broken off, and no call of it can land after that time. */
    public RecordHeader failed(String why, Instant end) {
        return new RecordHeader(id, state, namespace, job, time, end, user, cause, oldUid, newUid, why);
    }

    /** Whether the Job may be missing, and is expected back. */
    public boolean outstanding() {
        return (state == State.PENDING && newUid.isEmpty()) || state == State.UNFINISHED;
    }

    /** Whether the swap never got to its Job, be that expected back or not. */
    public boolean unfinished() {
        return outstanding() || state == State.DISMISSED;
    }

    public RecordHeader until(Instant end) {
        return failed(failure, end);
    }

    public RecordHeader in(State next, String uid) {
        return new RecordHeader(id, next, namespace, job, time, deadline, user, cause, oldUid, uid, failure);
    }
}
