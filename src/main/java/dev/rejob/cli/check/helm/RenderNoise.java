package dev.rejob.cli.check.helm;

import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.core.diff.Change;
import dev.rejob.core.diff.Outline;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.watch.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * What changes in a Job, and in what it reads, merely because its chart is rendered again. That is what differs between
 * every two revisions, where two of them have the same chart and values.
 *
 * @param versions the Job in each of the revisions, which are newest first
 */
record RenderNoise(List<StoredRevision> revisions, List<Job> versions) {
    /** What changes on every render, as items of {@code ignore-changes}. */
    List<String> ignorable() {
        Set<String> items = new TreeSet<>(timestamps());
        items.addAll(always(i -> changes(i)
                .filter(RenderNoise::inMetadata)
                .map(change -> (change.isLabel() ? "labels:" : "annotations:") + change.last())));
        items.addAll(always(this::changedKeys));
        return List.copyOf(items);
    }

    /** The fields that no setting ignores. */
    List<String> others() {
        return List.copyOf(
                always(i -> changes(i).filter(change -> !inMetadata(change)).map(Change::subject)));
    }

    /** What differs between every two revisions. The function compares the one at an index with the one before it. */
    private Set<String> always(IntFunction<Stream<String>> differences) {
        Set<String> found = new TreeSet<>();
        if (new StoredRelease(revisions).renderedTwice()) {
            differences.apply(0).forEach(found::add);
            for (int i = 1; i < versions.size() - 1; i++) {
                found.retainAll(differences.apply(i).toList());
            }
        }
        return found;
    }

    private Stream<Change> changes(int index) {
        return Outline.of(versions.get(index + 1), Digest::of)
                .to(Outline.of(versions.get(index), Digest::of))
                .changes()
                .stream();
    }

    private static boolean inMetadata(Change change) {
        return change.isLabel() || change.isAnnotation();
    }

    /** Key by key, since the same Secret may hold the database's address. */
    private Stream<String> changedKeys(int index) {
        List<String> keys = new ArrayList<>();
        Workload.of(versions.get(index)).uses().forEach((source, use) -> {
            Optional<Manifest> before = revisions.get(index + 1).config().find(source);
            Optional<Manifest> after = revisions.get(index).config().find(source);
            if (before.isPresent() && after.isPresent()) {
                Map<String, String> earlier = before.get().content(use::takes);
                Map<String, String> later = after.get().content(earlier::containsKey);
                later.entrySet().removeAll(earlier.entrySet());
                later.keySet().forEach(key -> keys.add(source + "/" + key));
            }
        });
        return keys.stream();
    }

    /** A time is known by its look, unless an earlier revision has the same. */
    private List<String> timestamps() {
        List<String> items = new ArrayList<>();
        for (String map : List.of("labels", "annotations")) {
            String pointer = "/template/metadata/" + map;
            Json.stringMap(versions.get(0).spec().at(pointer)).forEach((key, value) -> {
                boolean constant = versions.stream()
                        .skip(1)
                        .anyMatch(earlier ->
                                Json.text(earlier.spec().at(pointer).path(key)).equals(value));
                if (!constant && IgnoreChanges.COSMETIC.coversAnnotation(key, value, value)) {
                    items.add(map + ":" + key);
                }
            });
        }
        return items;
    }
}
