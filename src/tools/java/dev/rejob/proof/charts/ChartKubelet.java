package dev.rejob.proof.charts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Job;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Keeps the pods of a namespace's workloads running, lets every other pod succeed at once, and notes which Jobs had one. */
final class ChartKubelet implements AutoCloseable {
    /** A rollout that has not moved for so long waits for something that the trial lacks. */
    private static final Duration STALLED = Duration.ofSeconds(15);

    record Run(String job, boolean hook) {}

    private final Namespace namespace;
    private final Stream<JsonNode> events;
    private final CompletableFuture<Void> following;
    private final List<Run> runs = new CopyOnWriteArrayList<>();
    private volatile Instant lastEvent = Instant.now();

    ChartKubelet(Namespace namespace) {
        this.namespace = namespace;
        events = namespace
                .api()
                .within(Duration.ofHours(1))
                .watch(namespace.path("pods") + "?watch=true&resourceVersion=0&timeoutSeconds=3600");
        following = CompletableFuture.runAsync(() -> events.forEach(this::handle), task -> new Thread(task).start());
    }

    List<Run> runs() {
        return List.copyOf(runs);
    }

    /** Returns once every Job has ended that can, and every workload has its pods. */
    void settle(boolean deployed) {
        Instant start = Instant.now();
        Wait.until("the Jobs and rollouts of " + namespace.name() + " to end", () -> {
            Wait.sleep(Duration.ofSeconds(1));
            if (following.isDone()) {
                following.join();
                throw new IllegalStateException("The watch of the pods of " + namespace.name() + " has ended.");
            }
            Instant stalledSince = Instant.now().minus(STALLED);
            return lastEvent.isBefore(Instant.now().minusSeconds(1))
                    && jobsEnded(deployed)
                    && (rolledOut() || (start.isBefore(stalledSince) && lastEvent.isBefore(stalledSince)));
        });
    }

    private boolean jobsEnded(boolean deployed) {
        return namespace.api().list(namespace.jobsPath()).stream()
                .allMatch(job -> new Job((ObjectNode) job).phase().finished()
                        || (!deployed && job.at("/status/active").asInt() == 0));
    }

    private boolean rolledOut() {
        return Stream.of("deployments", "statefulsets")
                .flatMap(kind ->
                        namespace.api().list("/apis/apps/v1/namespaces/" + namespace.name() + "/" + kind).stream())
                .allMatch(workload -> workload.at("/status/observedGeneration").asInt()
                                == workload.at("/metadata/generation").asInt()
                        && Stream.of("replicas", "updatedReplicas", "readyReplicas")
                                .allMatch(count ->
                                        workload.path("status").path(count).asInt()
                                                == workload.at("/spec/replicas").asInt()));
    }

    private void handle(JsonNode event) {
        JsonNode pod = event.path("object");
        String type = event.path("type").asText();
        if (type.equals("ADDED") && pod.at("/status/phase").asText().equals("Pending")) {
            start(pod);
        } else if (type.equals("MODIFIED")
                && pod.at("/metadata/deletionGracePeriodSeconds").asInt() > 0) {
            // A StatefulSet's next pod has the same name.
            namespace
                    .api()
                    .send(
                            "DELETE",
                            namespace.path("pods/" + pod.at("/metadata/name").asText()),
                            Api.JSON,
                            "{\"gracePeriodSeconds\":0,\"preconditions\":{\"uid\":%s}}"
                                    .formatted(pod.at("/metadata/uid")));
        }
        lastEvent = Instant.now();
    }

    private void start(JsonNode pod) {
        if (pod.at("/spec/restartPolicy").asText().equals("Always")) {
            namespace.kubelet().runPod(pod);
            return;
        }
        String job = pod.at("/metadata/labels/job-name").asText();
        if (!job.isEmpty()) {
            JsonNode annotations =
                    namespace.api().get(namespace.jobPath(job)).json().at("/metadata/annotations");
            runs.add(new Run(job, annotations.has("helm.sh/hook")));
        }
        namespace.kubelet().exitPod(pod, 0, "");
    }

    @Override
    public void close() {
        events.close();
    }
}
