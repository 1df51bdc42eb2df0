package dev.rejob.core.job;

import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * The annotations that Rejob itself writes. Anyone who may patch a Job can write them too, so none of them ever grants
 * anything: they can hold a swap back, not bring one about.
 */
public final class Markers {
    /** On a new Job until the request that caused it has ended. See {@link Ticket}. */
    public static final String TICKET = "rejob.dev/ticket";

    /** On a Job that was kept while its manifest changed. See {@link Divergence}. */
    public static final String DIVERGED = "rejob.dev/diverged";

    /** On a Job that Rejob suspended in order to replace it. See {@link Interruption}. */
    public static final String INTERRUPTED = "rejob.dev/interrupted";

    /** Only in a dry run's result, where it gives diff tools something to show. */
    public static final String WOULD_RECREATE = "rejob.dev/would-recreate";

    /** Only in a write that is meant to lose, so that the API server does not skip it as a no-op. */
    public static final String PASS = "rejob.dev/pass";

    /** Only in the result of Rejob's own dry run: the fingerprint of the Job as other webhooks left it. */
    public static final String PROBE = "rejob.dev/probe";

    /** On a Job whose create Rejob saw, or whose run it remembers. See {@link Stamp}. */
    public static final String STAMP = "rejob.dev/stamp";

    /** On a Job that stands for an earlier run. See {@link SkipMark}. */
    public static final String SKIPPED = "rejob.dev/skipped";

    /** Only in a dry run of {@code rejob check}: what the deploy will have done before it sends the Job. */
    public static final String PLAN = "rejob.dev/plan";

    public static final List<String> ALL =
            List.of(TICKET, DIVERGED, INTERRUPTED, WOULD_RECREATE, PASS, PROBE, STAMP, SKIPPED, PLAN);

    /** The field manager of Rejob's own small patches, which the registration sends to the webhook. */
    public static final String BOOKKEEPING = "rejob-bookkeeping";

    /** The bytes that the stamp, the ticket and a skipped Job's mark take between them, without a note for people. */
    public static final int ROOM_NEEDED = 1024;

    /** Kubernetes' limit on the keys and values of an object's annotations. */
    private static final int ANNOTATION_BYTES = 256 * 1024;

    private Markers() {}

    /** How many bytes the Job's other annotations leave for these. */
    public static int roomOn(Job job) {
        return ANNOTATION_BYTES
                - job.annotations().entrySet().stream()
                        .filter(annotation -> !ALL.contains(annotation.getKey()))
                        .mapToInt(annotation ->
                                (annotation.getKey() + annotation.getValue()).getBytes(StandardCharsets.UTF_8).length)
                        .sum();
    }
}
