package dev.rejob.runs.swap;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.decision.Facts;
import dev.rejob.core.decision.Facts.DryRun.Result;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.RunFacts;
import dev.rejob.core.decision.Update;
import dev.rejob.core.decision.WaitingDeploy;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.FreshJob;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.Pod;
import dev.rejob.core.job.Ticket;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.RunKey;
import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Jobs;
import dev.rejob.kube.Lazy;
import dev.rejob.kube.Reply;
import dev.rejob.kube.Right;
import dev.rejob.runs.backups.RecordHeader;
import dev.rejob.runs.backups.RecordHeader.State;
import dev.rejob.runs.backups.Records;
import io.fabric8.kubernetes.api.model.Namespace;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The facts about one Job, read from the API server. Each is read once, when it is first needed or expected. */
public class ClusterFacts implements Facts {
    /** Leaves room for the suffix, and for the index that an Indexed Job adds to its pods' host names. */
    private static final int PROBE_NAME_LENGTH = 46;

    private final Cluster cluster;
    private final Jobs jobs;
    private final Records records;
    private final Update update;
    private final Deadline deadline;
    private final Map<Object, Lazy<?>> answers = new ConcurrentHashMap<>();

    private record Question(String about, Job job) {}

    public ClusterFacts(Cluster cluster, Records records, Update update, Deadline deadline) {
        this.cluster = cluster;
        this.jobs = new Jobs(cluster);
        this.records = records;
        this.update = update;
        this.deadline = deadline;
    }

    /** Other webhooks may go by the start of the name. */
    private String probeName() {
        String name = update.live().name();
        return once(
                "probe name",
                () -> name.substring(0, Math.min(name.length(), PROBE_NAME_LENGTH))
                                .replaceFirst("[.-]+$", "") + "-"
                        + UUID.randomUUID().toString().substring(0, 6));
    }

    @Override
    public Instant now() {
        return deadline.now();
    }

    @Override
    public Namespace namespace() {
        return once(
                "namespace",
                () -> Namespace.of(cluster.send(Call.namespace(update.live().namespace()), deadline)
                        .orThrow()));
    }

    @Override
    public DryRun tryUpdate(Job incoming) {
        return once(new Question("update", incoming), () -> {
            // Pinned to the Job but not to its version, which every change of status moves.
            Reply reply = jobs.tryUpdate(
                            incoming.editMetadata(metadata -> metadata.put(
                                            "uid", update.live().uid())
                                    .remove(List.of("resourceVersion", "managedFields"))),
                            deadline)
                    .conclusive();
            return reply.ok()
                    ? new DryRun(Result.ACCEPTED, "", Optional.of(new Job(reply.orThrow())))
                    : new DryRun(refusal(reply), reply.objection());
        });
    }

    /** What a swap of this Job puts on the new one. It is known before the dry run, which must create the very same. */
    public Ticket ticket() {
        // The second pass can come as late as the API server's own deadline, which is a little after this one.
        return once(
                "ticket",
                () -> new Ticket(
                        RecordHeader.newId(now()),
                        Digest.of(update.requester().name()),
                        update.harmless() ? "" : update.diff().editDigest(),
                        deadline.end().plusSeconds(2)));
    }

    /** Whether the calls are made by Rejob's service account, as opposed to a user of the command line. */
    protected boolean asRejob() {
        return true;
    }

    @Override
    public Optional<Obstacle> objectionToCreate(Job fresh) {
        return once(
                new Question("create", fresh),
                () -> new CreateCheck(cluster, asRejob(), deadline).objection(fresh, ticket(), update.live()));
    }

    @Override
    public Optional<Job> asCreated(Job fresh) {
        return once(new Question("probe", fresh), () -> {
            Reply reply = jobs.tryCreate(fresh.editMetadata(metadata -> metadata.put("name", probeName())), deadline)
                    .conclusive();
            return reply.ok() ? Optional.of(new Job(reply.orThrow())) : Optional.empty();
        });
    }

    @Override
    public Optional<String> driftFingerprint() {
        return once("drift", () -> {
            ObjectNode patch = Json.object();
            Json.objectAt(patch, "metadata", "annotations").putNull(Markers.PROBE);
            Reply reply = jobs.tryAmend(update.live(), patch, deadline).conclusive();
            return reply.ok() ? new Job(reply.orThrow()).annotation(Markers.PROBE) : Optional.empty();
        });
    }

    @Override
    public Optional<String> missingRight() {
        return Stream.of("delete", "create").filter(verb -> !requesterMay(verb)).findFirst();
    }

    private boolean requesterMay(String verb) {
        return once(verb, () -> Right.to(verb, update.live()).heldBy(update.requester(), cluster, deadline));
    }

    @Override
    public Optional<Job> settledJob() {
        return settled().stored();
    }

    @Override
    public boolean sawItExpire() {
        return settled().expired();
    }

    private Settling.Settled settled() {
        return once("job", () -> Settling.await(jobs, update.live(), deadline));
    }

    /** Never read ahead: the later the look, the less can have started since. */
    @Override
    public List<Pod> pods() {
        return once("pods", () -> jobs.pods(update.live(), deadline));
    }

    @Override
    public List<PastSwap> history() {
        return onRecord().headers().stream()
                .filter(record -> record.state() != State.INTERRUPTING)
                .map(record -> new PastSwap(
                        record.id(),
                        record.time(),
                        record.asked(),
                        record.fingerprint(),
                        record.oldUid(),
                        record.state() == State.SUPERSEDED ? "" : record.newUid()))
                .toList();
    }

    @Override
    public final RunFacts runs(Settings settings) {
        return once(List.of(RunKey.of(update.live(), settings), settings.run()), () -> lookUpRuns(settings));
    }

    /** By default, nothing is remembered. */
    protected RunFacts lookUpRuns(Settings settings) {
        return RunFacts.Given.of(update.live(), settings, now());
    }

    @Override
    public List<WaitingDeploy> waitingDeploys() {
        return onRecord().waiting();
    }

    @Override
    public boolean interruptionOnRecord() {
        return onRecord().headers().stream()
                .anyMatch(record -> record.state() == State.INTERRUPTING
                        && record.oldUid().equals(update.live().uid()));
    }

    private Records.OnRecord onRecord() {
        return once("records", () -> records.about(update.live(), deadline));
    }

    @Override
    public void expectSwap(Job fresh, Settings settings) {
        if (deadline.passed()) {
            return;
        }
        List<Supplier<?>> reads = List.of(
                () -> asCreated(FreshJob.of(update.live())),
                this::driftFingerprint,
                this::history,
                () -> requesterMay("delete"),
                () -> requesterMay("create"),
                () -> runs(settings),
                () -> tryUpdate(update.incoming()),
                () -> objectionToCreate(fresh));
        // A read that fails keeps its failure for whoever needs the answer.
        reads.forEach(cluster::readAhead);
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
