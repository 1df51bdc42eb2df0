package dev.rejob.runs;

import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.RunSettings;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.JobDetails;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.RunContext;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunRequest;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Looks up in the cluster what the memory asks about a stored Job. */
record StoredJobDetails(RunStore store, RunTransaction transaction, boolean remembered, Optional<Settings> settings)
        implements JobDetails {

    /** What a Job that has succeeded read is part of the evidence, which is gathered once the success is saved. */
    @Override
    public RunRequest request(Job job, Instant now) {
        IgnoreChanges ignored = settings.map(Settings::ignoreChanges).orElse(IgnoreChanges.NONE);
        RunInputs inputs = remembered && store.asRejob() && !job.phase().finished()
                ? transaction.inputs().of(job, ignored)
                : transaction.inputs().specOf(job);
        Optional<Settings> blanket =
                settings.filter(found -> found.run().exemptAs(RunSettings.Exemption.BLANKET_SET_UP));
        RunContext occasion = new RunContext(
                blanket.map(found -> found.run().whyNeverSkipped()).orElse(""),
                List.of(),
                false,
                false,
                List.of(),
                remembered ? Optional.of(KnownInstallation.ignoring(ignored)) : Optional.empty());
        String cause = blanket.map(found -> found.run().describe()).orElse("");
        return store.request("", job, now, "", cause, inputs, occasion).after(transaction.memory());
    }

    @Override
    public List<Pod> pods(Job job) {
        return transaction.jobs.pods(job);
    }

    @Override
    public Optional<RunInputs> spec(Job job) {
        return store.asRejob() ? Optional.of(transaction.inputs().specOf(job)) : Optional.empty();
    }

    @Override
    public String versionOfSuccess(Job job) {
        return store.seenJobs.versionOfSuccess(job).orElseGet(() -> JobDetails.super.versionOfSuccess(job));
    }
}
