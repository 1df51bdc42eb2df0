package dev.rejob.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Json;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunRequest;
import dev.rejob.core.run.RunResult;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The JobRun objects. Their {@code spec} is a {@code version} and {@link RunMemory}, name for name, so its records are a stored
 * format. They have no owner, none of the Job's labels and no status, so that nothing prunes them and a backup restores them.
 */
public record JobRuns(Cluster cluster) {

    private static final int VERSION = 3;

    private static final Duration BUSY_PAUSE = Duration.ofMillis(250);

    static final String STATE_LABEL = "rejob.dev/state";
    static final String OPEN = "open";

    /** On those whose last run failed: a label to select by, and an annotation that holds the key. */
    static final String FAILED = "rejob.dev/failed";

    /**
     * Its uid and resourceVersion are empty if there is no object yet.
     *
     * @param others what other people have put into its metadata, such as a backup's labels
     * @param laterFormat a later release of Rejob has written it, so it is left alone
     */
    public record Stored(
            RunKey key, RunMemory memory, String uid, String resourceVersion, ObjectNode others, boolean laterFormat) {
        public boolean exists() {
            return !uid.isEmpty();
        }
    }

    public Stored read(RunKey key, Deadline deadline) {
        return cluster.find(path(key), deadline)
                .map(object -> decode(key, object))
                .orElseGet(() -> new Stored(key, RunMemory.blank(key.key(), newId()), "", "", Json.object(), false));
    }

    /** Visits those of a namespace, or of all if none is named, that the selector matches. */
    public void forEach(String namespace, String labelSelector, Deadline deadline, Consumer<Stored> visitor) {
        Call call = Call.get(ApiResource.JOB_RUNS.inOrAll(namespace)).with("labelSelector", labelSelector);
        cluster.list(call, deadline, object -> {
            RunKey key = new RunKey(Json.text(object.at("/metadata/namespace")), Json.text(object.at("/spec/key")));
            visitor.accept(decode(key, object));
        });
    }

    /** Empty if it is to be read and tried again, as when someone else has written or deleted it meanwhile. */
    public Optional<Stored> write(Stored stored, RunMemory memory, Deadline deadline) {
        RunKey key = stored.key();
        if (stored.laterFormat()) {
            throw new ClusterException("the JobRun " + key + " was written by a later release of Rejob");
        }
        ObjectNode object = Json.object()
                .put("apiVersion", ApiResource.JOB_RUNS.apiVersion())
                .put("kind", "JobRun")
                .set("spec", Json.tree(memory).put("version", VERSION));
        ObjectNode metadata = stored.others().deepCopy();
        metadata.forEach(field -> Json.remove(field, List.of(FAILED)));
        if (memory.latestIs(RunResult.State.Failed)) {
            Json.objectAt(metadata, "labels").put(FAILED, "true");
            Json.objectAt(metadata, "annotations").put(FAILED, memory.key());
        }
        Json.objectAt(metadata, "labels").put(STATE_LABEL, state(memory));
        object.set("metadata", metadata.put("name", key.objectName()).put("resourceVersion", stored.resourceVersion()));
        Call call = stored.exists()
                ? Call.put(path(key), object)
                : Call.post(ApiResource.JOB_RUNS.in(key.namespace()), object);
        Reply reply = cluster.send(call.metadataOnly(), deadline);
        // A busy API server is no reason to refuse a Job, or to let one through undecided.
        if (reply.code() == 429 && Deadline.pause(BUSY_PAUSE)) {
            return Optional.empty();
        }
        if (reply.conflict() || (reply.notFound() && stored.exists())) {
            return Optional.empty();
        }
        // Its namespace is being deleted, and the memory would go with it.
        if (Json.items(reply.body().at("/details/causes"))
                .anyMatch(cause -> Json.text(cause.path("reason")).equals("NamespaceTerminating"))) {
            return Optional.of(stored);
        }
        return Optional.of(stored(key, memory, reply.orThrow().path("metadata"), false));
    }

    /** Returns whether it was deleted, and not written or deleted by someone else first. */
    public boolean delete(Stored stored, Deadline deadline) {
        return delete(stored.key(), stored.resourceVersion(), deadline);
    }

    boolean delete(RunKey key, String resourceVersion, Deadline deadline) {
        ObjectNode options = Json.object();
        options.putObject("preconditions").put("resourceVersion", resourceVersion);
        Reply reply = cluster.send(Call.delete(path(key), options), deadline);
        return !reply.conflict() && reply.found().isPresent();
    }

    static String newId() {
        return UUID.randomUUID().toString().substring(24);
    }

    /** A JobRun that cannot be decoded counts as one run of unknown outcome. */
    static Stored decode(RunKey key, JsonNode object) {
        JsonNode metadata = object.path("metadata");
        int version = object.at("/spec/version").asInt(1);
        Instant created = Json.time(metadata.path("creationTimestamp")).orElse(Instant.EPOCH);
        RunMemory memory = Json.record(JobRunMigration.toCurrent(object.path("spec"), version), RunMemory.class)
                .filter(decoded -> version <= VERSION)
                .orElseGet(() -> RunMemory.blank(key.key(), Json.text(object.at("/spec/id")))
                        .markUnknown(RunRequest.unseen("", "its JobRun could not be read", created))
                        .markOnce());
        return stored(key, memory, metadata, version > VERSION);
    }

    private static Stored stored(RunKey key, RunMemory memory, JsonNode metadata, boolean laterFormat) {
        ObjectNode others = Json.object();
        Stream.of("labels", "annotations", "finalizers", "ownerReferences")
                .forEach(field -> Json.copyField(metadata, others, field));
        String version = Json.text(metadata.path("resourceVersion"));
        return new Stored(key, memory, Json.text(metadata.path("uid")), version, others, laterFormat);
    }

    private static String state(RunMemory memory) {
        if (memory.open().findAny().isPresent() || !memory.admitted().isEmpty() || memory.awaitsEvidence()) {
            return OPEN;
        }
        return memory.success().isPresent() ? "remembered" : "history";
    }

    private static String path(RunKey key) {
        return ApiResource.JOB_RUNS.one(key.namespace(), key.objectName());
    }
}
