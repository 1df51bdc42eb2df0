package dev.rejob.runs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Pod;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.ForbiddenException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * What went wrong with a run: a container that failed, or else what keeps a pod from starting.
 *
 * @param pod empty if none could be created
 * @param exit its message is not masked. If nothing started, it has only Kubernetes' reason and message.
 */
record Setback(String pod, Pod.Exit exit) {
    static Optional<Setback> find(Cluster cluster, Job job, List<Pod> pods, Deadline deadline) {
        if (pods.isEmpty()) {
            return inEvents(cluster, job, "", deadline);
        }
        Optional<Pod> stuck = pods.stream().filter(Pod::cannotStart).findFirst();
        Optional<Pod> waiting = pods.stream()
                .filter(pod -> pod.activity().running().isEmpty()
                        && !pod.activity().waiting().isEmpty())
                .findFirst();
        return pods.stream()
                .flatMap(pod -> pod.exits().stream().map(exit -> new Setback(pod.name(), exit)))
                .filter(found -> found.exit.code() != 0)
                .min(Comparator.comparing(found -> found.exit.message().isBlank()))
                .or(() -> stuck.map(pod ->
                        unstarted(pod.name(), pod.reason(), pod.activity().message())))
                .or(() -> waiting.flatMap(pod -> inEvents(cluster, job, pod.name(), deadline)));
    }

    /** Only an Event tells of a quota, a missing service account or a volume that cannot be mounted. */
    private static Optional<Setback> inEvents(Cluster cluster, Job job, String pod, Deadline deadline) {
        String selector = pod.isEmpty()
                ? "involvedObject.uid=" + job.uid() + ",reason=FailedCreate"
                : "involvedObject.name=" + pod + ",type=Warning";
        Call call = Call.get(ApiResource.EVENTS.in(job.namespace())).with("fieldSelector", selector);
        List<JsonNode> events = new ArrayList<>();
        try {
            cluster.list(call, deadline, events::add);
        } catch (ForbiddenException outsideItsNamespaces) {
            return Optional.empty();
        }
        return events.stream()
                .max(Comparator.comparing(event -> Json.text(event.path("lastTimestamp"))))
                .map(event -> unstarted(pod, Json.text(event.path("reason")), Json.text(event.path("message"))));
    }

    private static Setback unstarted(String pod, String reason, String message) {
        return new Setback(pod, new Pod.Exit("", 0, Text.clip(reason, 60), message));
    }

    /** Kubernetes' word for why nothing started, if that is what went wrong. */
    Optional<String> obstacle() {
        return Optional.of(exit.reason()).filter(reason -> exit.container().isEmpty());
    }
}
