package dev.rejob.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** Stands in for scheduler and kubelet: it writes what they would, and the real Job controller does the rest. */
public final class Kubelet {
    private final Namespace namespace;
    private final Api api;

    Kubelet(Namespace namespace) {
        this.namespace = namespace;
        this.api = namespace.api();
    }

    /** The pods of every Job that has had this name. */
    public List<JsonNode> pods(String job) {
        return api.list(namespace.path("pods") + "?labelSelector=batch.kubernetes.io/job-name%3D" + job);
    }

    /** Waits for an unfinished pod of the Job that has this name now. */
    public JsonNode awaitPod(String job) {
        return Wait.forValue("a pod of Job " + job, () -> stored(job).flatMap(this::activePod));
    }

    /** Starts a pod of the Job, and returns it. */
    public JsonNode run(String job) {
        return runPod(awaitPod(job));
    }

    /** Leaves a pod of the Job unable to pull its image. */
    public JsonNode stick(String job) {
        return stick(job, "ImagePullBackOff");
    }

    public JsonNode stick(String job, String reason) {
        return report(awaitPod(job), "Pending", Map.of("waiting", Map.of("reason", reason)));
    }

    /** Leaves a pod of the Job waiting to restart its crashed container. */
    public JsonNode crashLoop(String job) {
        return report(awaitPod(job), "Running", Map.of("waiting", Map.of("reason", "CrashLoopBackOff")));
    }

    /** Lets the Job's pods succeed, and returns once it is Complete, or has gone since. */
    public void succeed(String job) {
        finish(job, "Complete", 0, "");
    }

    /**
     * Lets the Job's pods fail, and returns once it is Failed, or has gone since. Give it {@code backoffLimit: 0}, or that
     * takes minutes.
     */
    public void fail(String job, int exitCode, String message) {
        finish(job, "Failed", exitCode, message);
    }

    public JsonNode runPod(JsonNode pod) {
        return report(pod, "Running", Map.of("running", Map.of("startedAt", now())));
    }

    public JsonNode exitPod(JsonNode pod, int exitCode, String message) {
        var terminated = Map.of(
                "exitCode",
                exitCode,
                "reason",
                exitCode == 0 ? "Completed" : "Error",
                "message",
                message,
                "startedAt",
                pod.at("/status/containerStatuses/0/state/running/startedAt").asText(now()),
                "finishedAt",
                now());
        return report(pod, exitCode == 0 ? "Succeeded" : "Failed", Map.of("terminated", terminated));
    }

    /** Stops and removes each pod of the namespace that is being deleted. Returns how many there were. */
    public int finishTerminating() {
        var terminating = api.list(namespace.path("pods")).stream()
                .filter(Kubelet::isTerminating)
                .toList();
        for (JsonNode pod : terminating) {
            if (!isFinished(pod)) {
                exitPod(pod, 143, "");
            }
            api.send("DELETE", path(pod), Api.JSON, "{\"gracePeriodSeconds\":0}");
        }
        return terminating.size();
    }

    /**
     * Once a pod has ended, its Job can go before any read shows the condition: by a swap that was waiting, a TTL or Helm.
     * So this keeps to that Job, and leaves alone one that takes its name.
     */
    private void finish(String name, String condition, int exitCode, String message) {
        AtomicReference<JsonNode> ending = new AtomicReference<>();
        Wait.until("Job " + name + " to be " + condition, () -> {
            Optional<JsonNode> job = stored(name);
            if (ending.get() != null && !job.map(Kubelet::uid).equals(Optional.of(ending.get()))) {
                return true;
            }
            job.flatMap(this::activePod)
                    .map(pod -> exitPod(pod, exitCode, message))
                    .filter(pod -> isFinished(pod) && !isTerminating(pod))
                    .ifPresent(pod -> ending.set(ownerUid(pod)));
            return job.filter(found -> hasCondition(found, condition)).isPresent();
        });
    }

    /** Empty in the middle of a swap, too. */
    private Optional<JsonNode> stored(String job) {
        Response response = api.get(namespace.jobPath(job));
        return response.status() == 404 ? Optional.empty() : Optional.of(response.orThrow());
    }

    private Optional<JsonNode> activePod(JsonNode job) {
        return pods(name(job)).stream()
                .filter(pod -> ownerUid(pod).equals(uid(job)))
                .filter(pod -> !isFinished(pod) && !isTerminating(pod))
                .findFirst();
    }

    /** Returns the pod as it is now, or as it was if it has gone meanwhile. */
    private JsonNode report(JsonNode pod, String phase, Map<String, ?> state) {
        if (!pod.path("spec").has("nodeName")) {
            var binding =
                    Map.of("metadata", Map.of("name", name(pod)), "target", Map.of("kind", "Node", "name", "node-1"));
            api.post(path(pod) + "/binding", Trees.of(binding));
        }
        boolean running = phase.equals("Running");
        var ready = Map.of("type", "Ready", "status", running ? "True" : "False");
        var status = (ObjectNode) Trees.of(Map.of("phase", phase, "startTime", now(), "conditions", List.of(ready)));
        for (JsonNode container : pod.at("/spec/containers")) {
            status.withArray("containerStatuses")
                    .add(Trees.of(Map.of(
                            "name", container.path("name"),
                            "image", container.path("image"),
                            "ready", running,
                            "started", running,
                            "state", state)));
        }
        Response response = api.patch(path(pod) + "/status", Api.MERGE_PATCH, Trees.of(Map.of("status", status)));
        return response.status() == 404 ? pod : response.orThrow();
    }

    private String path(JsonNode pod) {
        return namespace.path("pods") + "/" + name(pod);
    }

    private static String name(JsonNode object) {
        return object.at("/metadata/name").asText();
    }

    private static JsonNode uid(JsonNode job) {
        return job.at("/metadata/uid");
    }

    private static JsonNode ownerUid(JsonNode pod) {
        return pod.at("/metadata/ownerReferences/0/uid");
    }

    private static boolean hasCondition(JsonNode job, String type) {
        return Trees.list(job.at("/status/conditions")).stream()
                .anyMatch(condition -> condition.path("type").asText().equals(type)
                        && condition.path("status").asText().equals("True"));
    }

    private static boolean isFinished(JsonNode pod) {
        return pod.at("/status/phase").asText().matches("Succeeded|Failed");
    }

    private static boolean isTerminating(JsonNode pod) {
        return pod.path("metadata").has("deletionTimestamp");
    }

    private static String now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
