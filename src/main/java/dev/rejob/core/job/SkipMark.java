package dev.rejob.core.job;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Makes a Job one that is Complete at once and has no pod, and back. The mark keeps the values that were replaced: a Job
 * built from a skipped one without them would silently never run.
 */
public final class SkipMark {
    /** The other two are not valid beside zero completions. */
    public static final List<String> FIELDS = List.of("completions", "maxFailedIndexes", "successPolicy");

    private static final String TTL = "ttlSecondsAfterFinished";

    /** No run is over at once, so Helm takes its time to start watching a Job, and times out on one that is gone by then. */
    private static final int SHORTEST_TTL = 5;

    /** Kueue's webhook holds {@code completions} against these. */
    private static final List<String> KUEUE_ANNOTATIONS =
            List.of("kueue.x-k8s.io/job-min-parallelism", "kueue.x-k8s.io/job-completions-equal-parallelism");

    /** And against these of the pod template, since it counts no more pods than there are completions. */
    private static final List<String> KUEUE_POD_ANNOTATIONS =
            List.of("kueue.x-k8s.io/podset-slice-size", "kueue.x-k8s.io/podset-slice-required-topology-constraints");

    /** The annotation, whose {@code spec} has the values that were replaced. */
    private record Stored(
            @JsonSetter(nulls = Nulls.AS_EMPTY) String note,
            @JsonSetter(nulls = Nulls.AS_EMPTY) String uid,
            @JsonSetter(nulls = Nulls.AS_EMPTY) String policy,
            ObjectNode spec) {}

    private SkipMark() {}

    /** Why the Job cannot be made one that is Complete at once, if it cannot. */
    public static Optional<String> obstacle(Job job) {
        if (job.managedElsewhere()) {
            return Optional.of("it has managedBy, so Kubernetes would never mark it Complete");
        }
        if (Markers.roomOn(job) < Markers.ROOM_NEEDED) {
            return Optional.of("its annotations are too near their limit of 256 KiB to take Rejob's mark");
        }
        return Stream.concat(
                        KUEUE_ANNOTATIONS.stream().filter(job.annotations()::containsKey),
                        KUEUE_POD_ANNOTATIONS.stream().filter(job.spec().at("/template/metadata/annotations")::has))
                .findFirst()
                .map(key -> "Kueue refuses zero completions beside its annotation " + key);
    }

    /**
     * The note tells people which run the Job stands for. Like any Job that has finished, it is not suspended: some
     * versions of Kubernetes would not complete it, and the others would give it no start time.
     */
    public static Job skip(Job job, String standsFor, String policy, String note) {
        ObjectNode original = Json.object();
        FIELDS.forEach(field -> Json.copyField(job.spec(), original, field));
        if (!job.spec().has("completions") && !job.spec().has("parallelism")) {
            // The server's default. It will fill in parallelism, beside which no completions would mean a work queue.
            original.put("completions", 1);
        }
        Job skipped = job.editSpec(spec -> {
            spec.remove(FIELDS).put("completions", 0);
            if (job.suspended()) {
                spec.put("suspend", false);
            }
            if (spec.path(TTL).asInt(SHORTEST_TTL) < SHORTEST_TTL) {
                Json.copyField(spec, original, TTL);
                spec.put(TTL, SHORTEST_TTL);
            }
        });
        String fitting = Markers.roomOn(job) < Markers.ROOM_NEEDED + 2 * note.length() ? "" : note;
        return skipped.withAnnotation(
                Markers.SKIPPED, Json.encode(1, new Stored(fitting, standsFor, policy, original)));
    }

    public static boolean on(Job job) {
        return original(job).isPresent();
    }

    /** The Job as its author wrote it. A manifest that has restated {@code completions} has restated the rest too. */
    public static Job undo(Job job) {
        if (job.annotation(Markers.SKIPPED).isEmpty()) {
            return job;
        }
        return original(job)
                .map(original -> job.editSpec(spec -> {
                    FIELDS.stream()
                            .filter(field -> field.equals("completions") || !spec.has(field))
                            .forEach(field -> Json.copyField(original, spec, field));
                    if (original.has(TTL) && spec.path(TTL).asInt() == SHORTEST_TTL) {
                        Json.copyField(original, spec, TTL);
                    }
                }))
                .orElse(job)
                .withoutAnnotation(Markers.SKIPPED);
    }

    public static String note(Job job) {
        return stored(job).map(Stored::note).orElse("");
    }

    /** The uid of the run's Job. */
    public static String standsFor(Job job) {
        return stored(job).map(Stored::uid).orElse("");
    }

    /** The setting that had it skipped. The marks of 0.2.0 lack it. */
    public static String policy(Job job) {
        return stored(job).map(Stored::policy).orElse("");
    }

    /** How many pods would have succeeded. */
    public static int podsStoodFor(Job job) {
        return undo(job).spec().path("completions").asInt(1);
    }

    private static Optional<ObjectNode> original(Job job) {
        return job.runsNoPod() ? stored(job).map(Stored::spec) : Optional.empty();
    }

    private static Optional<Stored> stored(Job job) {
        return job.annotation(Markers.SKIPPED).flatMap(text -> Json.decode(text, 1, Stored.class));
    }
}
