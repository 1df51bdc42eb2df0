package dev.rejob.runs;

import dev.rejob.core.job.Job;
import dev.rejob.core.run.RunKey;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the watch on Jobs has delivered. A decision takes in what has not been written yet, so it waits for no backlog. */
final class Sightings {
    /** Bounds the memory that each of the two collections takes. */
    private static final int MOST = 20_000;

    /** The metadata of a Job, which may be gone by now. */
    record Sighting(Job job, Tracking tracking, Instant time) {}

    private final Map<RunKey, Map<String, Sighting>> unwritten = new HashMap<>();
    private final Set<Integer> delivered = new LinkedHashSet<>();
    private int size;

    /** Returns false if there is no room, so that nobody can rely on the watch to have missed nothing. */
    synchronized boolean add(Job job, List<Tracking> trackings, Instant now) {
        if (size >= MOST && !trackings.isEmpty()) {
            return false;
        }
        for (Tracking tracking : trackings) {
            Map<String, Sighting> ofKey = unwritten.computeIfAbsent(tracking.key(), key -> new LinkedHashMap<>());
            size += ofKey.put(job.uid(), new Sighting(job, tracking, now)) == null ? 1 : 0;
        }
        if (delivered.add(job.uid().hashCode()) && delivered.size() > MOST) {
            delivered.remove(delivered.iterator().next());
        }
        return true;
    }

    /** Unless the Job has been sighted again since. */
    synchronized void written(Job job, List<Tracking> trackings) {
        for (Tracking tracking : trackings) {
            Map<String, Sighting> ofKey = unwritten.getOrDefault(tracking.key(), new HashMap<>());
            Sighting last = ofKey.get(job.uid());
            if (last != null && last.job().resourceVersion().equals(job.resourceVersion())) {
                ofKey.remove(job.uid());
                size--;
                if (ofKey.isEmpty()) {
                    unwritten.remove(tracking.key());
                }
            }
        }
    }

    /** Whether the watch has told of this Job lately. */
    synchronized boolean delivered(String uid) {
        return delivered.contains(uid.hashCode());
    }

    synchronized List<Sighting> unwritten(RunKey key) {
        return List.copyOf(unwritten.getOrDefault(key, Map.of()).values());
    }

    synchronized List<Sighting> unwrittenSince(Instant time) {
        return unwritten.values().stream()
                .flatMap(ofKey -> ofKey.values().stream())
                .filter(sighting -> sighting.time().isBefore(time))
                .toList();
    }
}
