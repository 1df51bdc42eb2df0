package dev.rejob.runs;

import dev.rejob.core.decision.RunRule;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.RunSettings;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.CurrentInstallation;
import dev.rejob.core.run.HelmRelease;
import dev.rejob.core.run.InstallationDoubt;
import dev.rejob.core.run.JobDetails;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunContext;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunRequest;
import dev.rejob.core.run.Target;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Snapshot;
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
                ? transaction.jobs.inputs().of(job, ignored)
                : transaction.jobs.inputs().specOf(job);
        Optional<RunSettings> blanket =
                settings.map(Settings::run).filter(run -> run.exemptAs(RunSettings.Exemption.BLANKET_SET_UP));
        Optional<KnownInstallation> known =
                remembered ? Optional.of(KnownInstallation.ignoring(ignored)) : Optional.empty();
        RunContext occasion =
                RunContext.given(blanket.map(RunSettings::whyNeverSkipped).orElse(""), false, false, List.of(), known);
        String cause = blanket.map(RunSettings::describe).orElse("");
        return transaction.kept(RunRequest.of("", job, now, "", cause, inputs, occasion));
    }

    @Override
    public List<Pod> pods(Job job) {
        return transaction.jobs.pods(job);
    }

    @Override
    public RunRequest asCreated(RunRequest swap, Job job) {
        return store.asRejob() ? swap.withSpec(transaction.jobs.inputs().specOf(job)) : swap;
    }

    @Override
    public String versionOfSuccess(Job job) {
        return store.seenJobs.versionOfSuccess(job).orElseGet(() -> JobDetails.super.versionOfSuccess(job));
    }

    /** Adds what can be told of a run only when its Job is first seen. */
    RecordedRun noted(Job job, RecordedRun run, RunMemory before) {
        Optional<Settings> unapplied = run.request().cause().isEmpty() ? settings : Optional.empty();
        Optional<KnownInstallation> earlier =
                run.request().occasion().continues() ? Optional.empty() : before.installation();
        return run.noting(
                unapplied.map(found -> undecided(job, found)), earlier.flatMap(known -> dataLost(job, known, before)));
    }

    /** What suggests that the data of the success before this Job's run is gone. The run is recorded even if that cannot be read. */
    private Optional<String> dataLost(Job job, KnownInstallation known, RunMemory before) {
        if (before.success().isEmpty() || known.target().isEmpty()) {
            return Optional.empty();
        }
        InputReader inputs = transaction.jobs.inputs();
        // The other half is for saving the run, which a delete gives no second chance.
        Deadline whole = transaction.jobs.deadline;
        Snapshot snapshot =
                Snapshot.now(store.cluster, whole.within(whole.remaining().dividedBy(2)));
        Installations reader = store.installations(new InputReader(snapshot, inputs.key(), inputs.readings()));
        try {
            Target target = reader.target(job, known.ignoredChanges(), false);
            CurrentInstallation now = new CurrentInstallation(
                    Optional.of(target), HelmRelease.mayHaveSent(job), reader.release(job, known));
            return new InstallationDoubt(known.ignoredChanges(), before, now).find();
        } catch (ClusterException unreadable) {
            return Optional.of("Rejob could not read what that run worked on, and so has to assume that.");
        }
    }

    /** Why Rejob did not decide on the Job's create. */
    private String undecided(Job job, Settings found) {
        RunSettings run = found.run();
        if (job.controller().isPresent()) {
            return "It belongs to " + job.controller().get() + ".";
        }
        if (!run.remembers()) {
            return ("Its policy was " + run.describe() + ". " + run.whyNeverSkipped()).strip();
        }
        if (store.audits(found)) {
            return "Its policy, " + run.describe() + ", was only audited.";
        }
        if (!RunRule.remembers(job, found)) {
            return "Its annotations leave no room for Rejob's.";
        }
        return job.createdAt().filter(store.marker::followedSince).isPresent()
                ? "Rejob was up, but the create was not sent to it, as when the setting comes later."
                : "It was created before Rejob had started.";
    }
}
