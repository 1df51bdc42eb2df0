package dev.rejob.runs;

import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.PlannedEvidence;
import dev.rejob.core.decision.RunFacts;
import dev.rejob.core.decision.RunVerdict;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.CurrentInstallation;
import dev.rejob.core.run.HelmRevision;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.RunContext;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunRequest;
import dev.rejob.core.run.RunResult;
import dev.rejob.core.run.RunToken;
import dev.rejob.core.run.SecretsAtEnd;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Lazy;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The facts about one Job's run, read from the cluster when they are first asked for. */
class RunLookup implements RunFacts {
    final RunStore store;
    final RunTransaction transaction;
    final Deadline deadline;
    private final Job job;
    private final Supplier<RunInputs> inputs;
    private final Supplier<CurrentInstallation> installation;

    /** The plan is {@link DeployPlan#NOTHING} unless this is a dry run of {@code rejob check}. */
    RunLookup(
            RunStore store,
            RunTransaction transaction,
            Job job,
            DeployPlan plan,
            Supplier<RunInputs> inputs,
            Deadline deadline) {
        this(
                store,
                transaction,
                job,
                plan,
                inputs,
                () -> new Installations(store.cluster).begin(job, deadline),
                deadline);
    }

    RunLookup(
            RunStore store,
            RunTransaction transaction,
            Job job,
            DeployPlan plan,
            Supplier<RunInputs> inputs,
            Supplier<Installations.Reads> installation,
            Deadline deadline) {
        PlannedEvidence planned = new PlannedEvidence(plan, deadline.now());
        this.store = store;
        this.transaction = transaction;
        this.job = job;
        this.deadline = deadline;
        this.inputs = new Lazy<>(() -> planned.inputs(inputs.get()));
        this.installation = new Lazy<>(() -> installation
                .get()
                .result(planned, transaction.memory().installation().orElse(KnownInstallation.BLANK)));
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
    public boolean mayHaveLostSecret() {
        return memory().installation()
                .flatMap(KnownInstallation::secrets)
                .filter(known -> new Installations(store.cluster)
                        .secrets(job.namespace(), deadline)
                        .filter(known::areAllIn)
                        .isEmpty())
                .isPresent();
    }

    @Override
    public List<EarlierRun> earlierRuns() {
        return Stream.concat(memory().open(), memory().runs().stream().limit(2))
                .distinct()
                .filter(run -> !run.podLabels().isEmpty())
                .map(run -> new EarlierRun(run, transaction.stored(run), transaction.pods(run)))
                .toList();
    }

    private Optional<HelmRevision> lastSeen() {
        return memory().installation().flatMap(KnownInstallation::helm);
    }

    /** Notes that the Job is about to be created, so that no other under the key is admitted beside it. */
    RunRequest admit(String id, String user, String cause, Settings settings, RunVerdict.Start start) {
        boolean makesSecrets = settings.run().remembers()
                && !settings.run().once()
                && new Installations(store.cluster).mayCreateSecrets(job, deadline);
        RunContext occasion = new RunContext(
                start.reason().text(),
                RunToken.allOn(job),
                settings.run().once(),
                start.continues(),
                start.stopped().stream().map(Job::uid).toList(),
                installation()
                        .claims()
                        .map(readable -> new KnownInstallation(Map.of(), lastSeen(), false)
                                .seenAs(installation())
                                .withSecrets(makesSecrets ? Optional.of(SecretsAtEnd.UNKNOWN) : Optional.empty())));
        RunRequest request =
                RunRequest.of(id, job, now(), user, cause, inputs(), occasion).after(memory());
        for (String uid : occasion.stopped()) {
            transaction.change(memory -> memory.withEnding(uid, RunResult.of(RunResult.State.Stopped, now())));
        }
        if (start.continues() && memory().installation().isPresent()) {
            // Rejob has seen the Job at this revision, even if it then fails.
            transaction.change(memory -> memory.seenIn(installation()));
        }
        transaction.change(memory -> memory.withAdmitted(request));
        return request;
    }
}
