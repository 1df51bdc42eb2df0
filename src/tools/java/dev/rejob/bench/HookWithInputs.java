package dev.rejob.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.sandbox.Namespace;
import java.util.List;

/** A Helm hook that reads five Secrets, among three volume claims. It has succeeded once, at the install. */
final class HookWithInputs {
    private static final String NAME = "migrate";
    private static final int SECRETS = 5;
    private static final int HISTORY = 10;

    private final Namespace namespace;
    private int revision;

    HookWithInputs(Namespace namespace) {
        this.namespace = namespace;
        for (int i = 0; i < SECRETS; i++) {
            namespace.apply(
                    "{apiVersion: v1, kind: Secret, metadata: {name: input-%d}, stringData: {a: b}}".formatted(i));
        }
        for (int i = 0; i < 3; i++) {
            namespace.apply("""
                    {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-%d},
                     spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
                    """.formatted(i));
        }
        deploy("install", new Samples());
        namespace.kubelet().succeed(NAME);
        namespace.api().delete(namespace.jobPath(NAME)).orThrow();
    }

    Namespace namespace() {
        return namespace;
    }

    /** Returns the name of the skipped Job that it leaves. */
    String upgrade(Samples times) {
        JsonNode created = deploy("upgrade", times);
        Rig.require(created.at("/spec/completions").asInt() == 0, created);
        return NAME;
    }

    static ObjectNode job() {
        ObjectNode job = BenchJob.job(NAME, 1);
        job.withObject("/metadata/annotations")
                .put("rejob.dev/run", "when-changed")
                .put("helm.sh/hook", "pre-install,pre-upgrade");
        job.withObject("/spec/template/metadata/labels").put("app.kubernetes.io/instance", "shop");
        job.withObject("/metadata/labels").put("app.kubernetes.io/instance", "shop");
        job.withObject("/spec/template/spec").remove("volumes");
        ObjectNode container = BenchJob.container(job).remove(List.of("env", "volumeMounts"));
        for (int i = 0; i < SECRETS; i++) {
            container.withArray("envFrom").addObject().putObject("secretRef").put("name", "input-" + i);
        }
        return job;
    }

    /** Writes the next release Secret as Helm does, and times the hook's create alone. */
    private JsonNode deploy(String operation, Samples times) {
        revision++;
        namespace.apply("""
                apiVersion: v1
                kind: Secret
                metadata:
                  name: release-%d
                  labels: {owner: helm, name: shop, version: "%1$d", status: pending-%s}
                """.formatted(revision, operation));
        if (revision > HISTORY) {
            namespace
                    .api()
                    .delete(namespace.path("secrets/release-" + (revision - HISTORY)))
                    .orThrow();
        }
        ObjectNode job = job();
        return times.time(() -> namespace.api().post(namespace.jobsPath() + "?fieldManager=helm", job))
                .orThrow();
    }
}
