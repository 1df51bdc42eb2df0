package dev.rejob.core.decision;

import dev.rejob.core.diff.ImageName;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.Volumes;
import java.util.Optional;

/** What must hold before a create is skipped under {@code when-changed}. Each gap is the first thing that does not, in a sentence. */
public record SkipProof(Job job, Settings settings, RunFacts facts) {
    Optional<String> gapToLatest(RecordedRun run) {
        return itRan(run)
                .or(() -> sameWork(run))
                .or(() -> movingImage(job, settings.ignoreChanges()))
                .or(() -> uncomparableVolume(job, settings.ignoreChanges()))
                .or(this::sameInstallation);
    }

    /** For a revert, where the point is that the earlier image does not run again, whatever its tag. */
    Optional<String> gapToEarlier(RecordedRun run) {
        return itRan(run)
                .or(() -> sameWork(run))
                .or(() -> uncomparableVolume(job, settings.ignoreChanges()))
                .or(this::sameInstallation);
    }

    private Optional<String> itRan(RecordedRun run) {
        return switch (run.outcome()) {
            case Running, Deleting -> Optional.of("Its last run has not ended.");
            case Failed -> Optional.of("Its last run failed.");
            case Stopped -> Optional.of("Its last run was stopped before it had finished.");
            case Unknown -> Optional.of("Rejob could not see how its last run ended.");
            case Succeeded -> facts.gapSince(run.start());
        };
    }

    private Optional<String> sameWork(RecordedRun run) {
        Optional<RunInputs> given = run.request().inputs();
        if (!run.remembered() || given.isEmpty()) {
            return Optional.of("Rejob does not know what its last run was given.");
        }
        return given.get().differenceTo(facts.inputs(), settings.ignoreChanges());
    }

    /** A gap that the Job shows by itself, whatever has run before. */
    public static Optional<String> movingImage(Job job, IgnoreChanges ignored) {
        return ImageName.movingIn(job, ignored)
                .findFirst()
                .map(image -> "The image " + Text.clip(image, 100) + " has a tag that can move, and no digest.");
    }

    /** The other gap that the Job shows by itself. */
    public static Optional<String> uncomparableVolume(Job job, IgnoreChanges ignored) {
        return Volumes.uncomparable(job, ignored)
                .map(name -> "It mounts the volume " + Text.clip(name, 63) + ", whose content Rejob cannot compare.");
    }

    private Optional<String> sameInstallation() {
        return new InstallationProof(job, settings.ignoreChanges(), facts).gap();
    }
}
