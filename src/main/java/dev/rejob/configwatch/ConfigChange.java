package dev.rejob.configwatch;

import static java.util.stream.Collectors.joining;

import dev.rejob.configwatch.WatchReporter.Outcome;
import dev.rejob.core.diff.Text;
import dev.rejob.core.watch.Baseline;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.Reading;
import dev.rejob.core.watch.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Configuration that differs from a workload's stored baseline. */
record ConfigChange(
        BaselineStore store,
        WatchReporter reports,
        Workload workload,
        BaselineStore.Slot slot,
        Map<ConfigSource, Reading> readings,
        WorkloadNotes memory) {
    Baseline baseline() {
        return slot.baseline().orElseThrow();
    }

    List<ConfigSource> sources() {
        return baseline().changed(readings);
    }

    /** Such as {@code configmap/a, secret/b changed}. */
    String summary() {
        return names(sources()) + " changed";
    }

    void tell(Outcome outcome, String message) {
        reports.tell(workload, outcome, message);
    }

    void tellOnce(Outcome outcome, String message) {
        reports.tellOnce(workload, memory, outcome, message);
    }

    NextLook postpone(String cause, NextLook until) {
        tellOnce(Outcome.POSTPONED, summary() + ", but " + cause);
        return until;
    }

    /** Stores the readings as known, so that nothing sets this change off again. */
    NextLook accept() {
        store.write(slot, baseline().accepting(readings));
        return close();
    }

    /** Forgets what was noted while the change was open. */
    NextLook close() {
        memory.seenRunning = false;
        memory.told.keySet().retainAll(Set.of(Outcome.UNWATCHED));
        return NextLook.ON_CHANGE;
    }

    /** A sentence that names what a new pod would lack. */
    static Optional<String> lacking(Map<ConfigSource, Reading> readings) {
        List<ConfigSource> lacking = readings.entrySet().stream()
                .filter(entry -> entry.getValue().blocksPod())
                .map(Map.Entry::getKey)
                .sorted(Comparator.comparing(ConfigSource::toString))
                .toList();
        return lacking.isEmpty()
                ? Optional.empty()
                : Optional.of(names(lacking) + " is missing, or lacks a key that the pod requires.");
    }

    private static String names(List<ConfigSource> sources) {
        return Text.clip(sources.stream().map(ConfigSource::toString).collect(joining(", ")), 300);
    }
}
