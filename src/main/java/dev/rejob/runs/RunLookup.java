package dev.rejob.runs;

import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.PlannedEvidence;
import dev.rejob.core.decision.RunFacts;
import dev.rejob.core.decision.RunRule;
import dev.rejob.core.decision.StartRequest;
import dev.rejob.core.decision.Trigger;
import dev.rejob.core.diff.Redactor;
import dev.rejob.core.job.FreshJob;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.CurrentInstallation;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunMemory;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Lazy;
import dev.rejob.kube.Reply;
import dev.rejob.kube.Right;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The facts about the runs under one request's key, each read from the cluster once. */
final class RunLookup implements RunFacts {
    /** Other webhooks see the dry run too, and a slow one must not use up the create's time. */
    private static final Duration DRY_RUN_TIME = Duration.ofSeconds(2);

    private final RunStore store;
    private final StartRequest request;
    private final ClusterFacts facts;
    private final Deadline deadline;
    private final Supplier<InputReader> reader;
    private final Supplier<RunReader.Found> found;
    private final Supplier<CurrentInstallation> installation;
    private final boolean needsTarget;
    private final Supplier<RunInputs> inputs;
    private final Supplier<Boolean> mayCreateSecrets;

    RunLookup(RunStore store, StartRequest request, Settings settings, ClusterFacts facts, Deadline deadline) {
        this.store = store;
        this.request = request;
        this.facts = facts;
        this.deadline = deadline;
        this.reader = store.reader(request.dryRun(), deadline);
        this.found = new Lazy<>(new RunReader(store, request, settings, facts, reader, deadline)::read);
        Job job = request.fresh();
        PlannedEvidence planned = new PlannedEvidence(request.plan().orElse(DeployPlan.NOTHING), deadline.now());
        Supplier<CurrentInstallation> target = () -> installations()
                .arrivingIn(
                        job,
                        settings.ignoreChanges(),
                        () -> memory().installation().orElse(KnownInstallation.BLANK),
                        planned);
        // Under "once" no content is compared.
        boolean comparesContent =
                RunRule.remembers(job, settings) && !settings.run().once() && store.asRejob();
        this.installation = new Lazy<>(target);
        this.needsTarget = comparesContent || request.trigger() == Trigger.CREATE;
        this.mayCreateSecrets =
                new Lazy<>(() -> comparesContent && installations().mayCreateSecrets(job));
        this.inputs = new Lazy<>(() -> {
            Job stored = facts.asItWillBeStored(settings);
            if (!comparesContent) {
                return reader.get().specOf(stored);
            }
            // The search for its target reads the same ConfigMaps and Secrets.
            var unused = installation.get();
            return planned.inputs(reader.get().ofNew(stored, settings.ignoreChanges()));
        });
    }

    /** Reads the JobRun, and beside it the Job's target if the rule is bound to ask for that. */
    RunLookup begin() {
        if (needsTarget) {
            var unused = store.cluster.readAhead(installation);
        }
        found();
        return this;
    }

    RunReader.Found found() {
        return found.get();
    }

    @Override
    public Instant now() {
        return deadline.now();
    }

    @Override
    public RunMemory memory() {
        RunMemory memory = found().transaction().memory();
        return facts.onTrial()
                ? memory.installation()
                        .map(known -> memory.in(known.asIfAdmitted()))
                        .orElse(memory)
                : memory;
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
    public String digest(String text) {
        return reader.get().digest(request.job().namespace(), text);
    }

    @Override
    public boolean nameTaken() {
        return found().nameTaken();
    }

    @Override
    public Optional<String> gapSince(Instant time) {
        if (!found().watchIsCurrent()) {
            return Optional.of(store.marker.whyNotCurrent());
        }
        return store.marker.followedSince(time)
                ? Optional.empty()
                : Optional.of(
                        "Rejob has not followed Jobs without a gap since its last run, so another may have come and gone.");
    }

    @Override
    public List<EarlierRun> earlierRuns() {
        return Stream.concat(memory().open(), memory().runs().stream().limit(2))
                .distinct()
                .filter(run -> !run.uid().isEmpty())
                .filter(run -> facts.jobs
                        .stored(run)
                        .filter(job -> job.name().equals(request.job().name()))
                        .isEmpty())
                .map(run -> new EarlierRun(run, facts.jobs.stored(run), facts.jobs.pods(run)))
                .toList();
    }

    @Override
    public boolean mayDelete(String job) {
        return facts.requesterHas(
                new Right("delete", ApiResource.JOBS, request.job().namespace(), job));
    }

    @Override
    public boolean mayDeletePod(String pod) {
        return facts.requesterHas(
                new Right("delete", ApiResource.PODS, request.job().namespace(), pod));
    }

    /** Asks by a dry run. A refusal by an admission policy may be meant for Rejob's account alone, and so does not count. */
    @Override
    public Optional<Obstacle> refusalAhead() {
        Job job = FreshJob.of(request.fresh())
                .editMetadata(metadata -> Json.copyField(request.job().metadata(), metadata, "generateName"));
        Reply reply;
        try {
            reply = store.jobs.tryCreate(job, deadline.within(DRY_RUN_TIME));
        } catch (ClusterException slow) {
            return Optional.empty();
        }
        boolean invalid = reply.code() == 422 && reply.causes().findAny().isPresent();
        boolean overQuota = reply.code() == 403 && reply.message().contains("is forbidden: exceeded quota: ");
        return invalid || overQuota
                ? Optional.of(Obstacle.quoting(Obstacle::invalid, reply.objection(), new Redactor(request.job())))
                : Optional.empty();
    }

    /** Whether the Job's pods may, where a skip will depend on that. */
    boolean mayCreateSecrets() {
        return mayCreateSecrets.get();
    }

    private Installations installations() {
        return new Installations(reader.get(), store.caches::mayExist);
    }
}
