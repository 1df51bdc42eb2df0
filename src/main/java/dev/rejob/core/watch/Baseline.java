package dev.rejob.core.watch;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The configuration that a workload is known to have, or has been told of. Only a difference from it is a change.
 *
 * @param since when the incarnation began
 * @param owned the Job has had a controller, which anyone who may patch it could since have removed
 * @param started a pod has been seen to start ahead of a change. The pod, and with it the evidence, may be gone since.
 * @param digests by the source's spelling. A source that has never been there has none.
 */
public record Baseline(
        String incarnation,
        Instant since,
        boolean owned,
        boolean started,
        @JsonSetter(contentNulls = Nulls.FAIL) Map<String, String> digests) {
    public Baseline {
        digests = Collections.unmodifiableMap(new TreeMap<>(digests));
    }

    /** For a workload that is seen for the first time. Whatever it has now counts as known. */
    public static Baseline first(Workload workload, Map<ConfigSource, Reading> readings, DigestKey key) {
        return new Baseline(workload.incarnation(key), workload.created(), isOwned(workload), false, Map.of())
                .accepting(readings);
    }

    /** This baseline for the workload as it is now, with every change left open that its pods have not seen. */
    public Baseline carriedTo(Workload workload, Map<ConfigSource, Reading> readings, DigestKey key) {
        String current = workload.incarnation(key);
        boolean renewed = !current.equals(incarnation);
        Instant began = renewed ? workload.templateWritten() : since;
        Map<String, String> carried = new HashMap<>();
        readings.forEach((source, reading) -> {
            String known = digests.get(source.toString());
            // If Rejob was down for both, only the times tell whether the pods or the content came first.
            if (reading.present()
                    && (known == null || (renewed && !reading.written().isAfter(began)))) {
                carried.put(source.toString(), reading.digest());
            } else if (known != null && (!renewed || reading.present())) {
                carried.put(source.toString(), known);
            }
        });
        return new Baseline(current, began, isOwned(workload) || (owned && !renewed), started && !renewed, carried);
    }

    /** With no change left open. A missing source keeps its digest, so that its return is no change. */
    public Baseline accepting(Map<ConfigSource, Reading> readings) {
        Map<String, String> accepted = new HashMap<>(digests);
        readings.forEach((source, reading) -> {
            if (reading.present()) {
                accepted.put(source.toString(), reading.digest());
            }
        });
        return new Baseline(incarnation, since, owned, started, accepted);
    }

    public Baseline withPodStarted() {
        return new Baseline(incarnation, since, owned, true, digests);
    }

    public List<ConfigSource> changed(Map<ConfigSource, Reading> readings) {
        Map<String, String> accepted = accepting(readings).digests;
        return readings.keySet().stream()
                .filter(source -> !Objects.equals(accepted.get(source.toString()), digests.get(source.toString())))
                .sorted(Comparator.comparing(ConfigSource::toString))
                .toList();
    }

    /** When the open changes were made, if that may have been in the deploy that began the incarnation, ahead of its pods. */
    public Optional<Instant> changedWithin(Duration settle, Map<ConfigSource, Reading> readings) {
        return changed(readings).stream()
                .map(readings::get)
                .map(Reading::written)
                .max(Comparator.naturalOrder())
                .filter(written -> !started && !written.isBefore(since) && !written.isAfter(since.plus(settle)));
    }

    /**
     * The value that rolls a workload from this baseline to those readings. A second attempt at the same step gives the
     * same value, and so no second roll; a return to earlier content gives a new one.
     *
     * @param revision tells this stored baseline from earlier ones with the same digests
     */
    public String checksum(String revision, Map<ConfigSource, Reading> readings, DigestKey key) {
        List<String> parts = new ArrayList<>(List.of(incarnation, revision));
        parts.addAll(accepting(readings).digests.values());
        return "v1-" + key.digest(parts);
    }

    public String encode(DigestKey key) {
        return Json.object()
                .put("v", 1)
                .put("key", key.id())
                .setAll(Json.tree(this))
                .toString();
    }

    /** Empty if the text is damaged, of another version or made with another key. None of those is a change. */
    public static Optional<Baseline> decode(String text, DigestKey key) {
        return Json.decode(text, 1, Baseline.class)
                .filter(stored -> Json.text(Json.parse(text).path("key")).equals(key.id()));
    }

    private static boolean isOwned(Workload workload) {
        return workload.job().flatMap(Job::controller).isPresent();
    }
}
