package dev.rejob.configwatch;

import dev.rejob.core.watch.ConfigSource;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** What is remembered between two looks at a workload. To lose it costs time and a repeated Event. */
final class WorkloadNotes {
    /** For an Event when the workload cannot be read. */
    String uid = "";

    /** The last look broke off, or could not store the baseline. */
    volatile boolean failing;

    /** Those whose changes cause a look. */
    volatile Set<ConfigSource> sources = Set.of();

    /** The sources' digests at the last look that ran to its end. */
    Map<ConfigSource, String> digests = Map.of();

    /** Nothing is done about an open change before then. */
    Instant settledAt = Instant.EPOCH;

    /** The Job has been seen running since the open change, so a deploy may be waiting for it. */
    boolean seenRunning;

    /** The open change has waited for a Helm release that was pending. */
    boolean heldForHelm;

    /** The last message of each kind, so that a state that lasts is reported once. */
    final Map<WatchReporter.Outcome, String> told = new HashMap<>();
}
