package dev.rejob.runs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.decision.DecisionResult;
import dev.rejob.core.decision.Facts;
import dev.rejob.core.decision.Facts.DryRun.Result;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.RunFacts;
import dev.rejob.core.decision.StartRequest;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.FreshJob;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.Pod;
import dev.rejob.core.job.Ticket;
import dev.rejob.core.policy.OnRevert;
import dev.rejob.core.policy.Settings;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Lazy;
import dev.rejob.kube.Reply;
import dev.rejob.kube.Right;
import dev.rejob.runs.backups.RecordHeader;
import dev.rejob.runs.swap.CreateCheck;
import dev.rejob.runs.swap.Settling;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The facts about one request, read from the API server. Each is read once, when it is first needed or expected. */
public class ClusterFacts implements Facts {
    /** Leaves room for the suffix, and for the index that an Indexed Job adds to its pods' host names. */
    private static final int PROBE_NAME_LENGTH = 46;

    final JobReads jobs;
    final Deadline deadline;
    final RunStore store;
    final StartRequest request;
    final boolean onTrial;

    private final Job live;
    private final Map<Object, Lazy<?>> answers = new ConcurrentHashMap<>();

    /** The runs that the rule has asked about, as opposed to those that were only read ahead. */
    private final Map<Settings, RunLookup> consulted = new HashMap<>();

    public ClusterFacts(RunStore store, StartRequest request, Deadline deadline) {
        this(store, request, false, deadline);
    }

    /** A trial is for an audit, which is to say what enforcing would have given. */
    ClusterFacts(RunStore store, StartRequest request, boolean onTrial, Deadline deadline) {
        this.store = store;
        this.request = request;
        this.live = request.job();
        this.onTrial = onTrial;
        this.deadline = deadline;
        this.jobs = new JobReads(store, live.namespace(), request.dryRun(), deadline);
    }

    @Override
    public Instant now() {
        return deadline.now();
    }

    @Override
    public Namespace cachedNamespace() {
        Optional<Map<String, String>> cached = once("cached labels", () -> store.caches.labels(live.namespace()));
        return cached.map(labels -> new Namespace(labels, false)).orElseGet(this::namespace);
    }

    @Override
    public Namespace namespace() {
        Reply reply = once("namespace", () -> store.cluster.send(Call.namespace(live.namespace()), deadline));
        return Namespace.of(reply.found().orElseGet(Json::object));
    }

    @Override
    public boolean othersMayMutate() {
        return once("cached mutators", store.caches::othersMayMutate);
    }

    @Override
    public boolean othersMayMutateNow() {
        return once("mutators", () -> othersMayMutate() || store.caches.othersMayMutateNow(deadline));
    }

    @Override
    public boolean readOnly() {
        return store.options.readOnly();
    }

    @Override
    public DryRun tryUpdate(Job incoming) {
        // Without the right to a dry run, a change that may be legal is left to the API server.
        if (store.options.readOnly()) {
            return new DryRun(Result.DENIED, "");
        }
        return once(List.of("update", incoming), () -> {
            // Pinned to the Job but not to its version, which every change of status moves.
            Job pinned = incoming.editMetadata(
                    metadata -> metadata.put("uid", live.uid()).remove(List.of("resourceVersion", "managedFields")));
            Reply reply = store.jobs.tryUpdate(pinned, deadline).conclusive();
            return reply.ok()
                    ? new DryRun(Result.ACCEPTED, "", Optional.of(new Job(reply.orThrow())))
                    : new DryRun(refusal(reply), reply.objection());
        });
    }

    @Override
    public Optional<Obstacle> objectionToCreate(Job fresh) {
        return once(
                List.of("create", fresh),
                () -> new CreateCheck(store.cluster, store.asRejob(), deadline).objection(fresh, ticket(), live));
    }

    @Override
    public Optional<Job> asCreated(Job fresh) {
        Job probe = fresh.editMetadata(metadata -> metadata.put("name", probeName()));
        return tried(List.of("probe", fresh), () -> store.jobs.tryCreate(probe, deadline));
    }

    @Override
    public Optional<String> driftFingerprint() {
        ObjectNode patch = Json.object();
        Json.objectAt(patch, "metadata", "annotations").putNull(Markers.PROBE);
        return tried("drift", () -> store.jobs.tryAmend(live, patch, deadline))
                .flatMap(job -> job.annotation(Markers.PROBE));
    }

    @Override
    public Optional<String> missingRight() {
        return Stream.of("delete", "create")
                .filter(verb -> !requesterHas(Right.to(verb, live)))
                .findFirst();
    }

    @Override
    public Optional<Job> settledJob() {
        return request.update().isPresent() ? settled().stored() : jobs.named(live.name());
    }

    @Override
    public boolean sawItExpire() {
        return settled().expired();
    }

    /** A version that the API server no longer has is long past. */
    @Override
    public boolean onlyStatusMoved() {
        return once("earlier version", () -> {
            Call list = Call.get(ApiResource.JOBS.in(live.namespace()))
                    .with("fieldSelector", "metadata.name=" + live.name())
                    .with("resourceVersion", request.update().orElseThrow().version())
                    .with("resourceVersionMatch", "Exact");
            return store.cluster.send(list, deadline).body().at("/items/0") instanceof ObjectNode then
                    && live.sameButForStatus(new Job(then));
        });
    }

    /** Not read ahead for a Job that is at work: the later the look, the less can have started since. */
    @Override
    public List<Pod> pods() {
        return jobs.pods(live);
    }

    @Override
    public RunFacts runs(Settings settings) {
        return store.options.readOnly()
                ? RunFacts.Given.of(live, settings, now())
                : consulted.computeIfAbsent(settings, this::lookUp);
    }

    @Override
    public boolean interruptionOnRecord() {
        return once("reminder", () -> store.records.hasReminder(live, deadline));
    }

    @Override
    public void expectSwap(Settings settings) {
        if (store.options.readOnly()) {
            return;
        }
        List<Supplier<?>> reads = new ArrayList<>(List.of(
                () -> lookUp(settings),
                () -> tryUpdate(request.update().orElseThrow().incoming()),
                () -> objectionToCreate(request.fresh()),
                () -> requesterHas(Right.to("delete", live)),
                () -> requesterHas(Right.to("create", live))));
        if (othersMayMutate()) {
            reads.addAll(List.of(() -> asCreated(FreshJob.of(live)), this::driftFingerprint));
        }
        // A read that fails keeps its failure for whoever needs the answer.
        reads.forEach(store.cluster::readAhead);
    }

    /** Whether the caller may write JobRuns. */
    protected boolean mayRemember() {
        return true;
    }

    /** The runs that the result rests on, if it rests on any that it can be committed to. */
    Optional<RunLookup> runsBehind(DecisionResult result) {
        return result.verdict()
                .finding()
                .map(finding -> consulted.get(finding.settings()))
                .filter(runs -> mayRemember());
    }

    /** Names the run until its Job has a uid. A swap's backup has the same name. */
    String runId() {
        if (!request.isCreate()) {
            return request.backup().orElseGet(() -> once("id", () -> RecordHeader.newId(now())));
        }
        // A command has noted its create under its ticket, before its delete.
        Optional<String> noted = Ticket.validOn(live, now()).map(ticket -> Text.clip(ticket.record(), 100));
        return once("id", () -> noted.orElseGet(JobRuns::newId));
    }

    /** What a swap puts on the new Job. It is known before the dry run, which must create the very same. */
    Ticket ticket() {
        String edit = request.update()
                .filter(update -> !update.harmless())
                .map(update -> update.diff().editDigest())
                .orElse("");
        // The second pass can come as late as the API server's own deadline, which is a little after this one.
        return new Ticket(
                runId(),
                Digest.of(request.requester().name()),
                edit,
                deadline.end().plusSeconds(2));
    }

    /**
     * The new Job with the defaults and injected parts that the earlier ones have too. What an update sends differs from that
     * at most by a default that it has inherited, unless other webhooks are at work. Only to keep a revert needs it exactly.
     */
    Job asItWillBeStored(Settings settings) {
        if (request.update().isEmpty()) {
            return request.isCreate() ? request.fresh() : live;
        }
        return settings.onRevert() != OnRevert.KEEP && !othersMayMutate()
                ? request.update().get().incoming()
                : asCreated(request.fresh())
                        .orElseGet(request::fresh)
                        .editMetadata(metadata -> metadata.put("name", live.name()));
    }

    boolean requesterHas(Right right) {
        return once(right, () -> right.heldBy(request.requester(), store.cluster, deadline));
    }

    /** What a dry run makes of a Job. Empty if it is refused, or Rejob may make none. */
    private Optional<Job> tried(Object question, Supplier<Reply> dryRun) {
        if (store.options.readOnly()) {
            return Optional.empty();
        }
        Reply reply = once(question, dryRun).conclusive();
        return reply.ok() ? Optional.of(new Job(reply.orThrow())) : Optional.empty();
    }

    private RunLookup lookUp(Settings settings) {
        return once(settings, () -> new RunLookup(this, settings).begin());
    }

    private Settling.Settled settled() {
        return once("job", () -> Settling.await(store.jobs, live, jobs.named(live.name()), deadline));
    }

    /** Other webhooks may go by the start of the name. */
    private String probeName() {
        String start = live.name().substring(0, Math.min(live.name().length(), PROBE_NAME_LENGTH));
        return start.replaceFirst("[.-]+$", "") + "-"
                + once("probe name", JobRuns::newId).substring(0, 6);
    }

    @SuppressWarnings("unchecked") // Each question has answers of one type.
    private <T> T once(Object question, Supplier<T> read) {
        return (T)
                answers.computeIfAbsent(question, unasked -> new Lazy<>(read)).get();
    }

    private static Result refusal(Reply reply) {
        if (reply.conflict() || reply.notFound()) {
            return Result.MOVED;
        }
        if (reply.code() != 422) {
            return Result.DENIED;
        }
        return reply.immutable() ? Result.IMMUTABLE : Result.INVALID;
    }
}
