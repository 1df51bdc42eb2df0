package dev.rejob.runs.backups;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Attempts;
import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Reply;
import dev.rejob.runs.backups.RecordHeader.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The records, as Secrets in Rejob's own namespace: the Jobs in them hold env values. */
public record Records(Cluster cluster, String namespace) {
    private static final String OF_SWAPS = RecordFormat.STATE_LABEL + "!=" + State.INTERRUPTING;

    /** The swaps of one Job, newest first. */
    public List<RecordHeader> of(String jobNamespace, String job, Deadline deadline) {
        return list(OF_SWAPS + "," + RecordFormat.JOB_LABEL + "=" + RecordFormat.jobLabel(jobNamespace, job), deadline);
    }

    /** Whether Rejob has suspended this very Job, and is to resume it. */
    public boolean hasReminder(Job job, Deadline deadline) {
        String label = RecordFormat.jobLabel(job.namespace(), job.name());
        String selector = inState(State.INTERRUPTING) + "," + RecordFormat.JOB_LABEL + "=" + label;
        return list(selector, deadline).stream().map(RecordHeader::oldUid).anyMatch(job.uid()::equals);
    }

    /** The finished swaps that an earlier release made, and that are not known to be in a JobRun. */
    public List<RecordHeader> notInJobRuns(Deadline deadline) {
        return list(inState(State.DONE) + ",!" + RecordFormat.IN_JOB_RUN_LABEL, deadline);
    }

    public void markInJobRun(RecordHeader header, Deadline deadline) {
        ObjectNode patch = Json.object();
        Json.objectAt(patch, "metadata", "labels").put(RecordFormat.IN_JOB_RUN_LABEL, "true");
        patch(header, patch, deadline).found();
    }

    /** Every swap, newest first. */
    public List<RecordHeader> all(Deadline deadline) {
        return list(OF_SWAPS, deadline);
    }

    /** Those that still need attention. */
    public List<RecordHeader> open(Deadline deadline) {
        return list(inState(State.PENDING, State.UNFINISHED, State.INTERRUPTING), deadline);
    }

    public Optional<RecordHeader> header(String id, Deadline deadline) {
        return cluster.send(Call.get(path(id)).metadataOnly(), deadline).found().flatMap(RecordFormat::header);
    }

    /** Empty if the record is gone or damaged. */
    public Optional<SwapRecord> read(String id, Deadline deadline) {
        return cluster.find(path(id), deadline).flatMap(RecordFormat::record);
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
        patch(header, RecordFormat.secret(header), deadline).found();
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
        Reply reply = patch(to, patch, deadline);
        return !reply.conflict() && reply.found().isPresent();
    }

    public void discard(String id, Deadline deadline) {
        cluster.send(Call.delete(path(id), Json.object()), deadline).found();
    }

    private void create(ObjectNode secret, Deadline deadline) {
        Call call = Call.post(ApiResource.SECRETS.in(namespace), secret).metadataOnly();
        Reply reply = Attempts.untilConclusive(() -> cluster.send(call, deadline), deadline);
        // The name is new, so only an earlier attempt of this call can have taken it.
        reply.orThrowUnlessConflict();
    }

    private List<RecordHeader> list(String selector, Deadline deadline) {
        List<RecordHeader> headers = new ArrayList<>();
        Call call = Call.get(ApiResource.SECRETS.in(namespace))
                .with("labelSelector", RecordFormat.VERSION_LABEL + "=" + RecordFormat.VERSION + "," + selector)
                .itemMetadataOnly();
        cluster.list(call, deadline, secret -> RecordFormat.header(secret).ifPresent(headers::add));
        headers.sort(Comparator.comparing(RecordHeader::time).reversed());
        return headers;
    }

    private String path(String id) {
        return ApiResource.SECRETS.one(namespace, id);
    }

    private Reply patch(RecordHeader header, ObjectNode patch, Deadline deadline) {
        return cluster.send(Call.mergePatch(path(header.id()), patch).metadataOnly(), deadline);
    }

    private static String inState(State... states) {
        return RecordFormat.STATE_LABEL
                + Stream.of(states).map(State::toString).collect(Collectors.joining(",", " in (", ")"));
    }
}
