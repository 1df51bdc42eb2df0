package dev.rejob.core.run;

import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.SkipMark;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One Job that was created and skipped.
 *
 * @param standsFor the uid of the run that made it needless
 * @param policy the setting that applied, and where that came from
 * @param note what the client was told
 * @param images empty if only the Job's metadata was seen
 * @param tokens the digests of those on the Job, if it had any
 */
public record RecordedSkip(
        String job,
        Instant time,
        String standsFor,
        String policy,
        String note,
        List<String> images,
        Optional<List<String>> tokens) {
    static RecordedSkip of(Job skipped, Instant time) {
        return new RecordedSkip(
                skipped.name(),
                time,
                SkipMark.standsFor(skipped),
                Text.clip(SkipMark.policy(skipped), 200),
                Text.clip(SkipMark.note(skipped), 1000),
                RunRequest.imagesOf(skipped),
                Optional.of(RunToken.allOn(skipped)).filter(all -> !all.isEmpty()));
    }

    /** Whether it is known to have come after that run. Times are cut to the second. */
    public boolean follows(RecordedRun run) {
        return !run.outcome().open() && (standsFor.equals(run.uid()) || time.isAfter(run.time()));
    }
}
