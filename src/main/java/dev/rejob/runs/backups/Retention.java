package dev.rejob.runs.backups;

import dev.rejob.runs.backups.RecordHeader.State;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Which records to let go.
 *
 * @param perJob how many finished records of one Job stay
 */
public record Retention(int perJob, Duration maxAge) {
    /** Bounds what many short-lived Job names can pile up within the age limit. */
    static final int IN_ALL = 2000;

    /** The records must come newest first. */
    public List<RecordHeader> expired(List<RecordHeader> records, Instant now) {
        Map<List<String>, Integer> seen = new HashMap<>();
        List<RecordHeader> expired = new ArrayList<>();
        int kept = 0;
        for (RecordHeader record : records) {
            int rank = seen.merge(List.of(record.namespace(), record.job()), 1, Integer::sum);

            // An unfinished or dismissed record may be the only copy of its Job, so only age removes it.
            boolean finished = record.state() == State.DONE || record.state() == State.SUPERSEDED;
            boolean surplus = finished && (rank > perJob || kept >= IN_ALL);
            if (record.state() != State.PENDING
                    && (surplus || record.time().plus(maxAge).isBefore(now))) {
                expired.add(record);
            } else {
                kept++;
            }
        }
        return expired;
    }
}
