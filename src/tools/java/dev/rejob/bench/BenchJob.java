package dev.rejob.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Trees;
import java.util.Map;

/** The Jobs and reviews that are measured. */
final class BenchJob {
    static final Map<String, String> RECREATE = Map.of("rejob.dev/on-change", "recreate");

    private BenchJob() {}

    /** A migration Job as a chart would have it. */
    static ObjectNode job(String name, int version) {
        return Trees.yaml("""
                apiVersion: batch/v1
                kind: Job
                metadata:
                  name: %s
                  labels: {app.kubernetes.io/name: shop, app.kubernetes.io/component: migration}
                spec:
                  backoffLimit: 1
                  template:
                    metadata:
                      labels: {app.kubernetes.io/name: shop, app.kubernetes.io/component: migration}
                    spec:
                      restartPolicy: Never
                      containers:
                        - name: main
                          image: shop:%d
                          args: [migrate, up]
                          env:
                            - {name: DB_ENGINE, value: postgres}
                            - {name: DB_URI, valueFrom: {secretKeyRef: {name: shop, key: uri}}}
                            - {name: LOG_LEVEL, value: info}
                            - {name: TIMEOUT, value: 5m}
                          resources:
                            requests: {cpu: 100m, memory: 128Mi}
                            limits: {memory: 256Mi}
                          volumeMounts: [{name: scripts, mountPath: /scripts}]
                      volumes: [{name: scripts, configMap: {name: shop-scripts}}]
                """.formatted(name, version));
    }

    static ObjectNode container(ObjectNode job) {
        return job.withObject("/spec/template/spec/containers/0");
    }

    /** The Job with that many env entries in place of its own. */
    static ObjectNode withEnv(ObjectNode job, int entries) {
        var env = container(job).putArray("env");
        for (int i = 0; i < entries; i++) {
            env.addObject().put("name", "SETTING_" + i).put("value", "value-" + i);
        }
        return job;
    }

    /** The Job controller leaves it alone, so it costs the machine nothing more. */
    static ObjectNode idle(ObjectNode job) {
        job.withObject("/spec").put("managedBy", "rejob.dev/bench");
        return job;
    }

    /** Creates the Secret and the ConfigMap that its pod reads. */
    static void addInputs(Namespace namespace) {
        namespace.apply("{apiVersion: v1, kind: Secret, metadata: {name: shop}, stringData: {uri: postgres://db}}");
        namespace.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: shop-scripts}, data: {up.sql: select 1}}");
    }

    static int version(JsonNode job) {
        return Integer.parseInt(
                job.at("/spec/template/spec/containers/0/image").asText().substring("shop:".length()));
    }

    static Response changeImage(Namespace namespace, String job, int version) {
        String patch =
                "[{\"op\":\"replace\",\"path\":\"/spec/template/spec/containers/0/image\",\"value\":\"shop:%d\"}]";
        return namespace.api().patch(namespace.jobPath(job), Api.JSON_PATCH, patch.formatted(version));
    }

    static void createFinished(Namespace namespace, ObjectNode job) {
        namespace.api().post(namespace.jobsPath(), job).orThrow();
        namespace.kubelet().succeed(job.at("/metadata/name").asText());
    }

    /** The review of an image change, around a Job as the API server stores it. */
    static String review(ObjectNode live) {
        ObjectNode changed = live.deepCopy();
        container(changed).put("image", "shop:2");
        ObjectNode review = Trees.yaml("""
                apiVersion: admission.k8s.io/v1
                kind: AdmissionReview
                request:
                  uid: 0df28fbd-5f5f-4b62-9a3c-1f1c3e1d7a10
                  kind: {group: batch, version: v1, kind: Job}
                  resource: {group: batch, version: v1, resource: jobs}
                  operation: UPDATE
                  userInfo: {username: ci, groups: [system:authenticated]}
                  dryRun: false
                  options: {apiVersion: meta.k8s.io/v1, kind: UpdateOptions, fieldManager: helm}
                """);
        JsonNode metadata = live.get("metadata");
        review.withObject("/request")
                .setAll(Map.of(
                        "name",
                        metadata.get("name"),
                        "namespace",
                        metadata.get("namespace"),
                        "object",
                        changed,
                        "oldObject",
                        live));
        return review.toString();
    }
}
