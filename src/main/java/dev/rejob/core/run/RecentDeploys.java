package dev.rejob.core.run;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * What keeps the deploys under one key in order, and out of a loop.
 *
 * @param swaps when Rejob last replaced its Jobs, newest first
 */
public record RecentDeploys(List<WaitingDeploy> waiting, List<Instant> swaps) {
    public static final RecentDeploys NONE = new RecentDeploys(List.of(), List.of());

    private static final int MOST_WAITING = 20;

    /** The note that this arrival is a retry of, or else the arrival itself. */
    public WaitingDeploy firstTryOf(WaitingDeploy arrival) {
        return waiting.stream()
                .filter(note -> note.retriedBy(arrival))
                .min(Comparator.comparing(WaitingDeploy::since))
                .orElse(arrival);
    }

    /** Without the deploy's note, and those of deploys that never came back. */
    public RecentDeploys without(WaitingDeploy deploy, Instant now) {
        Stream<WaitingDeploy> others = waiting.stream()
                .filter(note -> !note.equals(deploy) && note.expires().isAfter(now));
        return new RecentDeploys(others.toList(), swaps);
    }

    public RecentDeploys with(WaitingDeploy note) {
        Stream<WaitingDeploy> newestFirst = Stream.concat(Stream.of(note), waiting.stream());
        return new RecentDeploys(newestFirst.limit(MOST_WAITING).toList(), swaps);
    }

    /** It keeps only as many as the loop limit counts. */
    public RecentDeploys withSwap(Instant time, int most) {
        Stream<Instant> newestFirst =
                Stream.concat(Stream.of(time), swaps.stream()).distinct().sorted(Comparator.reverseOrder());
        return new RecentDeploys(waiting, newestFirst.limit(most).toList());
    }

    public RecentDeploys withoutSwap(Instant time) {
        return new RecentDeploys(
                waiting, swaps.stream().filter(other -> !other.equals(time)).toList());
    }
}
