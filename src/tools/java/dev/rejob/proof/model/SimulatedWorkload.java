package dev.rejob.proof.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;

/**
 * A Service, and the Deployment or StatefulSet of one pod behind it. The pod follows a change only in {@link #awaitPod},
 * so a Job can arrive in the middle of a rollout. The sandbox runs no StatefulSet controller, so that pod is written here.
 */
final class SimulatedWorkload {
    enum Kind {
        Deployment,
        StatefulSet
    }

    private final Namespace namespace;
    private final String name;
    private final Kind kind;

    /** As it was sent. Null while the workload does not exist. */
    private ObjectNode manifest;

    private String uid = "";
    private boolean rolledOut;

    SimulatedWorkload(Namespace namespace, String name, Kind kind) {
        this.namespace = namespace;
        this.name = name;
        this.kind = kind;
    }

    /** The name of the claim for a volume, as a StatefulSet has it. */
    String claim(String volume) {
        return volume + "-" + name + "-0";
    }

    /** @param container further fields of the container, as YAML */
    void applyWithoutClaim(String container) {
        ObjectNode next = manifest("data", container);
        podSpec(next).withArray("volumes").add(Trees.yaml("{name: data, emptyDir: {}}"));
        apply(next);
    }

    void applyOnClaim(String volume) {
        ObjectNode next = manifest(volume, "{}");
        if (kind == Kind.Deployment) {
            podSpec(next).withArray("volumes").add(claimVolume(volume));
        } else {
            next.withArray("/spec/volumeClaimTemplates").add(Trees.yaml("""
                    {metadata: {name: %s}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
                    """.formatted(volume)));
        }
        apply(next);
    }

    /** Mounts the ConfigMap that has the workload's name. */
    void applyWithConfigMap() {
        ObjectNode next = manifest("config", "{}");
        podSpec(next).withArray("volumes").add(Trees.yaml("{name: config, configMap: {name: %s}}".formatted(name)));
        apply(next);
    }

    /** Returns once one pod runs, and has the current template. */
    void awaitPod() {
        if (rolledOut) {
            return;
        }
        if (kind == Kind.StatefulSet) {
            namespace.kubelet().runPod(createStatefulPod());
        } else {
            Wait.until("the rollout of " + name, () -> {
                List<JsonNode> pods = removeTerminatingPods();
                pods.stream().filter(pod -> !running(pod)).forEach(namespace.kubelet()::runPod);
                return pods.size() == 1 && running(pods.get(0)) && deploymentIsCurrent();
            });
        }
        rolledOut = true;
    }

    void deletePod() {
        pods().forEach(this::remove);
        rolledOut = false;
    }

    void restartContainer() {
        awaitPod();
        JsonNode pod = pods().get(0);
        ObjectNode status = (ObjectNode) pod.at("/status/containerStatuses/0");
        String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        status.put("restartCount", status.path("restartCount").asInt() + 1);
        status.set("lastState", Trees.of(Map.of("terminated", Map.of("exitCode", 137, "finishedAt", now))));
        status.withObject("/state/running").put("startedAt", now);
        var patch = Trees.of(Map.of("status", Map.of("containerStatuses", List.of(status))));
        namespace.api().patch(path(pod) + "/status", Api.MERGE_PATCH, patch).orThrow();
    }

    void delete() {
        if (manifest != null) {
            namespace.api().delete(namespace.path("services/" + name)).orThrow();
            deleteController();
        }
    }

    private void apply(ObjectNode next) {
        if (next.equals(manifest)) {
            return;
        }
        if (manifest == null) {
            namespace.apply("""
                    {apiVersion: v1, kind: Service, metadata: {name: %s}, spec: {selector: {app: %1$s}, ports: [{port: 5432}]}}
                    """.formatted(name));
        } else if (kind == Kind.StatefulSet) {
            // Its claim templates are immutable.
            deleteController();
        }
        uid = namespace.apply(next.toString()).at("/metadata/uid").asText();
        manifest = next;
        rolledOut = false;
    }

    private void deleteController() {
        namespace.api().delete(path()).orThrow();
        Wait.until(
                "the pods of " + name + " to go", () -> removeTerminatingPods().isEmpty());
        manifest = null;
    }

    private ObjectNode manifest(String volume, String container) {
        ObjectNode next = Trees.yaml("""
                apiVersion: apps/v1
                kind: %s
                metadata: {name: %s}
                spec:
                  selector: {matchLabels: {app: %2$s}}
                  template:
                    metadata: {labels: {app: %2$s}}
                    spec:
                      containers: [{name: main, image: 'server:1.0.0', volumeMounts: [{name: %s, mountPath: /mnt}]}]
                """.formatted(kind, name, volume));
        ((ObjectNode) podSpec(next).at("/containers/0")).setAll(Trees.yaml(container));
        return next;
    }

    private JsonNode createStatefulPod() {
        ObjectNode pod = manifest.withObject("/spec/template").deepCopy();
        pod.withObject("/metadata")
                .put("name", name + "-0")
                .withArray("ownerReferences")
                .add(Trees.yaml("{apiVersion: apps/v1, kind: StatefulSet, name: %s, uid: '%s', controller: true}"
                        .formatted(name, uid)));
        for (JsonNode template : manifest.at("/spec/volumeClaimTemplates")) {
            pod.withArray("/spec/volumes").add(claimVolume(SimulatedNode.name(template)));
        }
        return namespace.api().post(namespace.path("pods"), pod).orThrow();
    }

    private JsonNode claimVolume(String volume) {
        return Trees.yaml("{name: %s, persistentVolumeClaim: {claimName: %s}}".formatted(volume, claim(volume)));
    }

    private boolean deploymentIsCurrent() {
        JsonNode stored = namespace.api().get(path()).orThrow();
        JsonNode status = stored.path("status");
        return status.path("observedGeneration").equals(stored.at("/metadata/generation"))
                && List.of("replicas", "updatedReplicas", "readyReplicas").stream()
                        .allMatch(count -> status.path(count).asInt() == 1);
    }

    /** Returns the others. */
    private List<JsonNode> removeTerminatingPods() {
        List<JsonNode> pods = pods();
        pods.stream().filter(SimulatedNode::terminating).forEach(this::remove);
        return pods.stream().filter(pod -> !SimulatedNode.terminating(pod)).toList();
    }

    private void remove(JsonNode pod) {
        namespace.api().send("DELETE", path(pod), Api.JSON, "{\"gracePeriodSeconds\":0}");
    }

    private List<JsonNode> pods() {
        return namespace.api().list(namespace.path("pods?labelSelector=app%3D" + name));
    }

    private String path() {
        String resource = kind == Kind.Deployment ? "deployments" : "statefulsets";
        return "/apis/apps/v1/namespaces/%s/%s/%s".formatted(namespace.name(), resource, name);
    }

    private String path(JsonNode pod) {
        return namespace.path("pods/" + SimulatedNode.name(pod));
    }

    private static ObjectNode podSpec(ObjectNode workload) {
        return workload.withObject("/spec/template/spec");
    }

    private static boolean running(JsonNode pod) {
        return pod.at("/status/phase").asText().equals("Running");
    }
}
