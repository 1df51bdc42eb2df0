package dev.rejob.runs;

import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.PlannedEvidence;
import dev.rejob.core.decision.RunFacts;
import dev.rejob.core.decision.RunVerdict;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.CurrentInstallation;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.RunContext;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunRequest;
import dev.rejob.core.run.RunResult;
import dev.rejob.core.run.RunToken;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Lazy;
import dev.rejob.kube.Snapshot;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The facts about one Job's run, read from the cluster when they are first asked for. */
class RunLookup implements RunFacts {
    final RunStore store;
    final RunTransaction transaction;
    final Deadline deadline;
    final Settings settings;
    private final Job job;
    private final Installations installations;
    private final Supplier<RunInputs> inputs;
    private final Supplier<CurrentInstallation> installation;

    /** The plan is {@link DeployPlan#NOTHING} unless this is a dry run of {@code rejob check}. */
    RunLookup(
            RunStore store,
            RunTransaction transaction,
            Job job,
            Settings settings,
            DeployPlan plan,
            Supplier<RunInputs> inputs,
            Deadline deadline) {
        PlannedEvidence planned = new PlannedEvidence(plan, deadline.now());
        this.store = store;
        this.transaction = transaction;
        this.job = job;
        this.settings = settings;
        this.deadline = deadline;
        this.installations = store.installations(Snapshot.now(store.cluster, deadline));
        this.inputs = new Lazy<>(() -> planned.inputs(inputs.get()));
        this.installation = new Lazy<>(() -> installations.arrivingIn(
                job,
                settings.ignoreChanges(),
                transaction.memory().installation().orElse(KnownInstallation.BLANK),
                transaction.inputs().key(),
                planned));
    }

    @Override
    public Instant now() {
        return deadline.now();
    }

    @Override
    public RunMemory memory() {
        return transaction.memory();
    }

    @Override
    public RunInputs inputs() {
        return inputs.get();
    }

    @Override
    public CurrentInstallation installation() {
        return installation.get();
    }

    @Override
    public List<EarlierRun> earlierRuns() {
        return Stream.concat(memory().open(), memory().runs().stream().limit(2))
                .distinct()
                .filter(run -> !run.uid().isEmpty())
                .map(run -> new EarlierRun(run, transaction.stored(run), transaction.pods(run)))
                .toList();
    }

    /** Notes that the Job is about to be created, so that no other under the key is admitted beside it. */
    RunRequest admit(String id, String user, String cause, RunVerdict.Start start) {
        boolean once = settings.run().once();
        KnownInstallation atStart = KnownInstallation.atStart(
                installation(), settings.ignoreChanges(), !once && installations.mayCreateSecrets(job));
        RunContext occasion = new RunContext(
                start.reason().text(),
                RunToken.allOn(job),
                once,
                start.continues(),
                start.stopped().stream().map(Job::uid).toList(),
                Optional.of(atStart));
        RunRequest request =
                RunRequest.of(id, job, now(), user, cause, inputs(), occasion).after(memory());
        for (String uid : occasion.stopped()) {
            transaction.change(memory -> memory.withEnding(uid, RunResult.of(RunResult.State.Stopped, now())));
        }
        if (start.continues()) {
            // Rejob has seen the Job at this revision, even if it then fails.
            transaction.change(memory -> memory.seenIn(installation()));
        }
        transaction.change(memory -> (once ? memory.markOnce() : memory).withAdmitted(request));
        return request;
    }
}
