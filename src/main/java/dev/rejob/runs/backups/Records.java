package dev.rejob.runs.backups;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.decision.WaitingDeploy;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Attempts;
import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Reply;
import dev.rejob.runs.backups.RecordHeader.State;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The records, as Secrets in Rejob's own namespace: the Jobs in them hold env values. */
public final class Records {
    private static final String OF_SWAPS = RecordFormat.STATE_LABEL + "!=" + State.INTERRUPTING;

    private static final Comparator<RecordHeader> NEWEST_FIRST =
            Comparator.comparing(RecordHeader::time).reversed();

    private final Cluster cluster;
    private final String namespace;

    public Records(Cluster cluster, String namespace) {
        this.cluster = cluster;
        this.namespace = namespace;
    }

    /** The swaps of one Job, newest first. */
    public List<RecordHeader> of(String jobNamespace, String job, Deadline deadline) {
        return list(OF_SWAPS + "," + RecordFormat.JOB_LABEL + "=" + RecordFormat.jobLabel(jobNamespace, job), deadline);
    }

    /** The headers, newest first and reminders included, and the waiting deploys of one Job. */
    public record OnRecord(List<RecordHeader> headers, List<WaitingDeploy> waiting) {}

    public OnRecord about(Job job, Deadline deadline) {
        OnRecord found = new OnRecord(new ArrayList<>(), new ArrayList<>());
        cluster.list(
                secrets(RecordFormat.JOB_LABEL + "=" + RecordFormat.jobLabel(job.namespace(), job.name())),
                deadline,
                secret -> {
                    RecordFormat.header(secret).ifPresent(found.headers()::add);
                    WaitingFormat.deploy(secret).ifPresent(found.waiting()::add);
                });
        found.headers().sort(NEWEST_FIRST);
        return found;
    }

    public void note(Job job, WaitingDeploy deploy, Deadline deadline) {
        ObjectNode secret = WaitingFormat.secret(job, deploy);
        if (cluster.send(
                        Call.mergePatch(path(WaitingFormat.name(job, deploy)), secret)
                                .metadataOnly(),
                        deadline)
                .found()
                .isEmpty()) {
            create(secret, deadline);
        }
    }

    public void forget(Job job, WaitingDeploy deploy, Deadline deadline) {
        delete(WaitingFormat.name(job, deploy), deadline);
    }

    /** Drops the notes of deploys that never came back. */
    public void forgetExpired(Instant now, Deadline deadline) {
        List<String> expired = new ArrayList<>();
        cluster.list(
                secrets(WaitingFormat.VERSION_LABEL + "=" + WaitingFormat.VERSION),
                deadline,
                secret -> WaitingFormat.deploy(secret)
                        .filter(deploy -> deploy.expires().isBefore(now))
                        .ifPresent(deploy -> expired.add(Json.text(secret.at("/metadata/name")))));
        expired.forEach(name -> delete(name, deadline));
    }

    /** Every swap, newest first. */
    public List<RecordHeader> all(Deadline deadline) {
        return list(OF_SWAPS, deadline);
    }

    /** Those that still need attention. */
    public List<RecordHeader> open(Deadline deadline) {
        return list(
                "%s in (%s,%s,%s)"
                        .formatted(RecordFormat.STATE_LABEL, State.PENDING, State.UNFINISHED, State.INTERRUPTING),
                deadline);
    }

    /** Empty if the record is gone or damaged. */
    public Optional<SwapRecord> read(String id, Deadline deadline) {
        return cluster.send(Call.get(path(id)), deadline).found().flatMap(RecordFormat::record);
    }

    /** Returns false if the record is too large to store. */
    public boolean store(SwapRecord record, Deadline deadline) {
        Optional<ObjectNode> secret = RecordFormat.secret(record);
        secret.ifPresent(fitting -> create(fitting, deadline));
        return secret.isPresent();
    }

    public void store(RecordHeader reminder, Deadline deadline) {
        create(RecordFormat.secret(reminder), deadline);
    }

    public void update(RecordHeader header, Deadline deadline) {
        cluster.send(
                        Call.mergePatch(path(header.id()), RecordFormat.secret(header))
                                .metadataOnly(),
                        deadline)
                .found();
    }

    /** Updates a header unless someone else has since it was read, and returns whether it did. */
    public boolean move(RecordHeader from, RecordHeader to, Deadline deadline) {
        Optional<ObjectNode> stored = cluster.send(Call.get(path(from.id())).metadataOnly(), deadline)
                .found()
                .filter(secret -> RecordFormat.header(secret).equals(Optional.of(from)));
        if (stored.isEmpty()) {
            return false;
        }
        ObjectNode patch = RecordFormat.secret(to);
        Json.copyField(stored.get().path("metadata"), Json.objectAt(patch, "metadata"), "resourceVersion");
        Reply reply = cluster.send(Call.mergePatch(path(to.id()), patch).metadataOnly(), deadline);
        return !reply.conflict() && reply.found().isPresent();
    }

    public void discard(RecordHeader header, Deadline deadline) {
        delete(header.id(), deadline);
    }

    private void delete(String name, Deadline deadline) {
        cluster.send(Call.delete(path(name), Json.object()), deadline).found();
    }

    private void create(ObjectNode secret, Deadline deadline) {
        Call call = Call.post(collection(), secret).metadataOnly();
        Reply reply = Attempts.untilConclusive(() -> cluster.send(call, deadline), deadline);
        // The name is new, so only an earlier attempt of this call can have taken it.
        if (!reply.conflict()) {
            reply.orThrow();
        }
    }

    private List<RecordHeader> list(String selector, Deadline deadline) {
        List<RecordHeader> headers = new ArrayList<>();
        Call call = secrets(RecordFormat.VERSION_LABEL + "=" + RecordFormat.VERSION + "," + selector);
        cluster.list(call, deadline, secret -> RecordFormat.header(secret).ifPresent(headers::add));
        headers.sort(NEWEST_FIRST);
        return headers;
    }

    private Call secrets(String selector) {
        return Call.get(collection()).with("labelSelector", selector).itemMetadataOnly();
    }

    private String collection() {
        return ApiResource.SECRETS.in(namespace);
    }

    private String path(String id) {
        return ApiResource.SECRETS.one(namespace, id);
    }
}
