package dev.rejob.core.decision;

import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.CurrentInstallation;
import dev.rejob.core.run.JobDetails;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunMemory;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What {@link RunRule} may ask. No question changes anything. The defaults are those of a quiet cluster. */
public interface RunFacts {
    Instant now();

    /** What is remembered under the Job's key, with all that the stored Jobs show. */
    RunMemory memory();

    /** What the Job would be given. */
    RunInputs inputs();

    default CurrentInstallation installation() {
        return CurrentInstallation.BARE;
    }

    /** One that no guess can be tested against, as a JobRun may hold. */
    default String digest(String text) {
        return Digest.of(text);
    }

    /** Whether a stored Job has the name of the one that is being created. */
    default boolean nameTaken() {
        return false;
    }

    /** Why a Job may have come and gone unseen since that time, in a sentence. */
    default Optional<String> gapSince(Instant time) {
        return Optional.empty();
    }

    /** The runs under the key whose pods may not have stopped. That of a stored Job of this name need not be among them. */
    default List<EarlierRun> earlierRuns() {
        return List.of();
    }

    /** Whether the requester may delete the Job of this name. */
    default boolean mayDelete(String job) {
        return true;
    }

    /** Whether the requester may delete the pod of this name. */
    default boolean mayDeletePod(String pod) {
        return true;
    }

    /** Why validation or a quota is bound to refuse the Job after Rejob has let it through. */
    default Optional<Obstacle> refusalAhead() {
        return Optional.empty();
    }

    /** The Job is there if it is still stored. */
    record EarlierRun(RecordedRun run, Optional<Job> job, List<Pod> pods) {
        boolean isStored(Predicate<Job> as) {
            return job.filter(as).isPresent();
        }
    }

    /** Facts that are given, and not looked up. */
    record Given(Instant now, RunMemory memory, RunInputs inputs, CurrentInstallation installation)
            implements RunFacts {
        /** The facts of an update if nothing is known but the Job that it would replace. */
        public static Given of(Job live, Settings settings, Instant now) {
            RunMemory memory =
                    RunMemory.blank("", "").withObserved(live, settings.run().remembers(), JobDetails.NONE, now);
            return new Given(now, memory, RunInputs.of("", live, Digest::of), CurrentInstallation.BARE);
        }
    }
}
