package dev.rejob.runs;

import dev.rejob.core.job.Job;
import dev.rejob.core.run.RunKey;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the watch on Jobs has delivered. A decision takes in what has not been written yet, so it waits for no backlog. */
final class SeenJobs {
    /** Bounds the memory that a backlog takes. */
    private static final int MOST = 20_000;

    /** The metadata of a Job, which may be gone by now. */
    record SeenJob(Job job, Tracking tracking, Instant time) {}

    private final Map<RunKey, Map<String, SeenJob>> unwritten = new HashMap<>();

    /** By uid, oldest first. A Job may be written again before its success has been recorded. */
    private final Map<String, String> successVersions = new LinkedHashMap<>();

    private int size;

    /** Returns false if there is no room, so that nobody can rely on the watch to have missed nothing. */
    synchronized boolean add(Job job, List<Tracking> trackings, Instant now) {
        if (size >= MOST && !trackings.isEmpty()) {
            return false;
        }
        for (Tracking tracking : trackings) {
            Map<String, SeenJob> ofKey = unwritten.computeIfAbsent(tracking.key(), key -> new LinkedHashMap<>());
            size += ofKey.put(job.uid(), new SeenJob(job, tracking, now)) == null ? 1 : 0;
        }

        return true;
    }

    /** Drops a Job that has been recorded, unless the watch has delivered a newer version of it. */
    synchronized void written(Job job, List<Tracking> trackings) {
        for (Tracking tracking : trackings) {
            Map<String, SeenJob> ofKey = unwritten.getOrDefault(tracking.key(), new HashMap<>());
            SeenJob last = ofKey.get(job.uid());
            if (last != null && last.job().resourceVersion().equals(job.resourceVersion())) {
                ofKey.remove(job.uid());
                size--;
                if (ofKey.isEmpty()) {
                    unwritten.remove(tracking.key());
                }
            }
        }
    }

    /** Takes a Job's metadata with its managedFields, in the order of the watch. */
    synchronized void noteSuccess(Job job) {
        if (job.unwrittenSinceItsSuccess()) {
            successVersions.putIfAbsent(job.uid(), job.resourceVersion());
        }
        if (successVersions.size() > MOST) {
            successVersions.remove(successVersions.keySet().iterator().next());
        }
    }

    synchronized Optional<String> versionOfSuccess(Job job) {
        return Optional.ofNullable(successVersions.get(job.uid()));
    }

    synchronized List<SeenJob> unwritten(RunKey key) {
        return List.copyOf(unwritten.getOrDefault(key, Map.of()).values());
    }

    synchronized List<SeenJob> unwrittenSince(Instant time) {
        return unwritten.values().stream()
                .flatMap(ofKey -> ofKey.values().stream())
                .filter(seen -> seen.time().isBefore(time))
                .toList();
    }
}
