package dev.rejob.core.run;

import dev.rejob.core.job.Job;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * How many Jobs were skipped.
 *
 * @param last when the newest of them was created
 * @param uids those that were created in that second, so that none is counted twice
 * @param recent the last few, newest first
 */
public record SkipCount(int count, Instant last, List<String> uids, List<RecordedSkip> recent) {
    static final SkipCount NONE = new SkipCount(0, Instant.EPOCH, List.of(), List.of());

    SkipCount plus(Job skipped) {
        Instant created = skipped.createdAt().orElse(last);
        if (created.isBefore(last) || uids.contains(skipped.uid())) {
            return this;
        }
        Stream<String> peers = created.equals(last) ? uids.stream() : Stream.empty();
        return new SkipCount(
                count + 1,
                created,
                Stream.concat(peers, Stream.of(skipped.uid())).toList(),
                Stream.concat(Stream.of(RecordedSkip.of(skipped, created)), recent.stream())
                        .limit(RunHistory.MOST_RUNS)
                        .toList());
    }
}
