package dev.rejob.kube;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.Pod;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The calls that concern one Job, by namespace and name. */
public record Jobs(Cluster cluster) {
    /** The field manager of Rejob's creates. It owns a Job's fields only until they are handed back. */
    public static final String MANAGER = "rejob";

    /** All that {@link Pod} and the test of ownership may read. What makes a pod large is not among it. */
    private static final Projection POD_FIELDS = Projection.of(
            "metadata.name",
            "metadata.deletionTimestamp",
            "metadata.ownerReferences.uid",
            "spec.nodeName",
            "spec.restartPolicy",
            "spec.containers.name",
            "spec.initContainers.name",
            "spec.initContainers.restartPolicy",
            "status");

    public Optional<Job> get(String namespace, String name, Deadline deadline) {
        return cluster.find(ApiResource.JOBS.one(namespace, name), deadline).map(Job::new);
    }

    /** Whether a stored Job has this one's name. */
    public boolean exists(Job job, Deadline deadline) {
        return cluster.send(Call.get(path(job)).metadataOnly(), deadline)
                .found()
                .isPresent();
    }

    public Reply create(Job job, Deadline deadline) {
        return cluster.send(creation(job), deadline);
    }

    public Reply tryCreate(Job job, Deadline deadline) {
        return cluster.send(creation(job).dryRun(), deadline);
    }

    public Reply tryUpdate(Job job, Deadline deadline) {
        Call update = Call.put(path(job), job.json()).about(job).with("fieldManager", MANAGER);
        return cluster.send(update.dryRun(), deadline);
    }

    /** Deletes exactly this version of the Job, and its pods with it, which the API's default would orphan. */
    public Reply delete(Job job, Deadline deadline) {
        ObjectNode options = Json.object().put("propagationPolicy", "Background");
        options.putObject("preconditions").put("uid", job.uid()).put("resourceVersion", job.resourceVersion());
        return cluster.send(Call.delete(path(job), options).about(job), deadline);
    }

    /** Merges in changes to mutable fields, unless the Job has been replaced. */
    public Reply amend(Job job, ObjectNode patch, Deadline deadline) {
        return cluster.send(amendment(job, patch), deadline);
    }

    /** Sets one annotation, or removes it if the value is null. */
    public Reply annotate(Job job, String key, @Nullable String value, Deadline deadline) {
        ObjectNode patch = Json.object();
        Json.objectAt(patch, "metadata", "annotations").put(key, value);
        return amend(job, patch, deadline);
    }

    public Reply tryAmend(Job job, ObjectNode patch, Deadline deadline) {
        return cluster.send(amendment(job, patch).dryRun(), deadline);
    }

    /** Returns a {@link PodSelection} of the Job's pods. */
    public List<Pod> pods(Job job, Deadline deadline) {
        return pods(job.namespace(), Json.stringMap(job.spec().at("/selector/matchLabels")), job.uid(), deadline);
    }

    /** The same for a Job that may be gone, and may have left its pods as orphans. */
    public List<Pod> pods(String namespace, Map<String, String> labels, String uid, Deadline deadline) {
        PodSelection selection = new PodSelection();
        cluster.list(Call.pods(namespace, labels), POD_FIELDS, deadline, pod -> {
            // A selector of the user's own may match other Jobs' pods too.
            if (labels.containsValue(uid)
                    || Json.items(pod.at("/metadata/ownerReferences"))
                            .anyMatch(owner -> Json.text(owner.path("uid")).equals(uid))) {
                selection.offer(Pod.of(pod));
            }
        });
        return selection.pods();
    }

    public Reply deletePod(String namespace, String name, Deadline deadline) {
        Call delete = Call.delete(ApiResource.PODS.one(namespace, name), Json.object());
        return cluster.send(delete.metadataOnly(), deadline);
    }

    /** Visits the metadata of each Job of a namespace, or of all if none is named. */
    public void forEachMetadata(String namespace, Deadline deadline, Consumer<Job> visitor) {
        Call call = Call.get(ApiResource.JOBS.inOrAll(namespace));
        cluster.list(call.itemMetadataOnly(), deadline, item -> visitor.accept(new Job((ObjectNode) item)));
    }

    public Reply amendStatus(Job job, ObjectNode status, Deadline deadline) {
        ObjectNode patch = Json.object().set("status", status);
        patch.putObject("metadata").put("uid", job.uid());
        Call amendment = Call.mergePatch(path(job) + "/status", patch).about(job);
        return cluster.send(amendment.with("fieldManager", Markers.BOOKKEEPING), deadline);
    }

    private static Call creation(Job job) {
        return Call.post(ApiResource.JOBS.in(job.namespace()), job.json())
                .about(job)
                .with("fieldManager", MANAGER);
    }

    private static Call amendment(Job job, ObjectNode patch) {
        ObjectNode pinned = patch.deepCopy();
        Json.objectAt(pinned, "metadata").put("uid", job.uid());
        return Call.mergePatch(path(job), pinned).about(job).with("fieldManager", Markers.BOOKKEEPING);
    }

    public static String path(Job job) {
        return ApiResource.JOBS.one(job.namespace(), job.name());
    }
}
