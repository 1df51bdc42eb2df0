package dev.rejob.core.job;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Marks a Job that was kept while its manifest changed. A later patch restates every value that the manifest has, but
 * says nothing of a field that it dropped back then, which a Job built from the patch would bring back.
 *
 * @param removed the names of some such fields; empty if there is none, or none is known
 * @param lostFields whether there may be any. Version 1 did not say.
 */
public record Divergence(List<String> removed, boolean lostFields) {
    public static final Divergence NOTHING_LOST = new Divergence(List.of(), false);

    private static final int MOST_NAMES = 10;

    private record Stored(List<String> removed) {}

    /** A mark of version 1, or one that cannot be read, is taken at its worst. */
    public static Optional<Divergence> on(Job job) {
        return job.annotation(Markers.DIVERGED)
                .map(text -> Json.decode(text, 2, Stored.class)
                        .map(stored -> NOTHING_LOST.plus(stored.removed()))
                        .orElse(new Divergence(List.of(), true)));
    }

    public static boolean lostFields(Job job) {
        return on(job).filter(mark -> mark.lostFields).isPresent();
    }

    public Divergence plus(List<String> fields) {
        Stream<String> names = Stream.concat(removed.stream(), fields.stream()).distinct();
        return new Divergence(names.limit(MOST_NAMES).toList(), lostFields || !fields.isEmpty());
    }

    public String encode() {
        return lostFields && removed.isEmpty() ? "v1" : Json.encode(2, new Stored(removed));
    }
}
