package dev.rejob.cli.check;

import dev.rejob.core.decision.RunFacts;
import dev.rejob.core.diff.Outline;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Job;
import dev.rejob.core.run.JobDetails;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunMemory;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** The facts of a create when there is no cluster: the earlier Job has had its run, and nothing else has happened. */
record AssumedRun(Job earlier, Job created, Instant now) implements RunFacts {
    @Override
    public RunMemory memory() {
        return RunMemory.blank("", "")
                .withObserved(earlier, true, JobDetails.NONE, now)
                .withRequest(earlier.uid(), request -> request.withInputs(Optional.of(inputsOf(earlier))));
    }

    @Override
    public RunInputs inputs() {
        return inputsOf(created);
    }

    private static RunInputs inputsOf(Job job) {
        return new RunInputs("", Outline.of(job, Digest::of), Map.of());
    }
}
