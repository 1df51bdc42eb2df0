package dev.rejob.proof.charts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.util.List;
import java.util.function.Predicate;

/** What a scenario's namespace has beside the release, and what happens to it between deploys. */
record Surroundings(ChartScenario scenario, Namespace namespace) {
    void supply() {
        namespace.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: kube-root-ca.crt}, data: {ca.crt: trial}}");
        scenario.secrets().properties().forEach(secret -> {
            ObjectNode object = Trees.yaml("{apiVersion: v1, kind: Secret}");
            object.putObject("metadata").put("name", secret.getKey());
            secret.getValue().forEach(key -> object.withObject("/stringData").put(key.asText(), "trial"));
            namespace.apply(object.toString());
        });
        if (scenario.steps().contains(TrialStep.ALIAS)) {
            pointAlias("first.example.com");
        }
        if (scenario.steps().contains(TrialStep.NEW_CLAIM)) {
            List.of("data-1", "data-2").forEach(claim -> namespace.apply("""
                    {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %s},
                     spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
                    """.formatted(claim)));
        }
    }

    void pointAlias(String host) {
        namespace.apply(
                "{apiVersion: v1, kind: Service, metadata: {name: %s}, spec: {type: ExternalName, externalName: %s}}"
                        .formatted(scenario.subject(TrialStep.ALIAS), host));
    }

    void evictStore() {
        replacePods(pod -> pod.at("/metadata/name").asText().startsWith(scenario.subject(TrialStep.EVICTION)));
    }

    /** Its StatefulSet then makes an empty one. */
    void loseClaim() {
        String claim = scenario.subject(TrialStep.LOST_CLAIM);
        String path = namespace.path("persistentvolumeclaims/" + claim);
        namespace.api().delete(path).orThrow();
        releaseDeletedClaims();
        replacePods(pod -> pod.at("/spec/volumes").findValuesAsText("claimName").contains(claim));
    }

    /** Deploys are taken to be an hour apart, so that no result depends on how fast the trial runs. */
    void letAnHourPass() {
        for (JsonNode job : namespace.api().list(namespace.jobsPath())) {
            if (job.at("/spec/ttlSecondsAfterFinished").asInt(Integer.MAX_VALUE) <= 3600) {
                namespace
                        .api()
                        .delete(namespace.jobPath(job.at("/metadata/name").asText()) + "?propagationPolicy=Background");
            }
        }
        releaseDeletedClaims();
    }

    /** The controller that would is not running. */
    private void releaseDeletedClaims() {
        for (JsonNode claim : namespace.api().list(namespace.path("persistentvolumeclaims"))) {
            if (claim.path("metadata").has("deletionTimestamp")) {
                namespace
                        .api()
                        .patch(
                                namespace.path("persistentvolumeclaims/"
                                        + claim.at("/metadata/name").asText()),
                                Api.MERGE_PATCH,
                                "{\"metadata\":{\"finalizers\":null}}");
            }
        }
    }

    private void replacePods(Predicate<JsonNode> chosen) {
        List<JsonNode> old = running(chosen);
        if (old.isEmpty()) {
            throw new IllegalStateException("The store of " + scenario.name() + " has no pod to replace.");
        }
        List<JsonNode> uids = old.stream().map(pod -> pod.at("/metadata/uid")).toList();
        old.forEach(pod -> namespace
                .api()
                .delete(namespace.path("pods/" + pod.at("/metadata/name").asText())));
        Wait.until(
                "new pods for the store of " + scenario.name(),
                () -> running(chosen.and(pod -> !uids.contains(pod.at("/metadata/uid"))))
                                .size()
                        == old.size());
    }

    private List<JsonNode> running(Predicate<JsonNode> chosen) {
        return namespace.api().list(namespace.path("pods") + "?fieldSelector=status.phase%3DRunning").stream()
                .filter(chosen)
                .toList();
    }
}
