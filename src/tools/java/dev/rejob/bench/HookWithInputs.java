package dev.rejob.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Trees;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** Two Helm hooks that read five Secrets and address two Services, among three volume claims. They have succeeded once. */
final class HookWithInputs {
    static final int HOOKS = 2;

    private static final int SECRETS = 5;

    private final Namespace namespace;
    private final int history;
    private final String release;
    private int revision;

    /** The release has that many revisions, of that many bytes each. */
    HookWithInputs(Namespace namespace, int history, int bytes) {
        this.namespace = namespace;
        this.history = history;
        byte[] content = new byte[bytes];
        new Random(0).nextBytes(content);
        this.release = Base64.getEncoder().encodeToString(content);
        for (int i = 0; i < SECRETS; i++) {
            namespace.apply("{apiVersion: v1, kind: Secret, metadata: {name: input-%d}, stringData: {host: store-%d}}"
                    .formatted(i, i % 2));
        }
        for (int i = 0; i < 2; i++) {
            namespace.apply(
                    "{apiVersion: v1, kind: Service, metadata: {name: store-%d}, spec: {clusterIP: None, selector: {app: store-%1$d}}}"
                            .formatted(i));
        }
        for (int i = 0; i < 3; i++) {
            namespace.apply("""
        {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-%d},
         spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
        """.formatted(i));
        }
        while (revision < history - 1) {
            addRevision("superseded");
        }
        deploy(hook -> {
            create(hook);
            namespace.kubelet().succeed(hook);
        });
    }

    Namespace namespace() {
        return namespace;
    }

    /** Notes the time of the hooks' creates alone. */
    void upgrade(Samples times) {
        var each = new Samples();
        deploy(hook -> {
            JsonNode created = each.time(() -> create(hook));
            Rig.require(created.at("/spec/completions").asInt() == 0, created);
        });
        times.add(each.sum());
    }

    static ObjectNode job(String name) {
        ObjectNode job = BenchJob.job(name, 1);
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

    private JsonNode create(String hook) {
        return namespace
                .api()
                .post(namespace.jobsPath() + "?fieldManager=helm", job(hook))
                .orThrow();
    }

    /** Writes the release's Secrets around the hooks as Helm does. */
    private void deploy(Consumer<String> send) {
        addRevision("pending-upgrade");
        if (revision > history) {
            namespace.api().delete(secret(revision - history)).orThrow();
        }
        for (int i = 0; i < HOOKS; i++) {
            send.accept("migrate-" + i);
            CreateTimings.remove(namespace, "migrate-" + i);
        }
        setStatus(revision - 1, "superseded");
        setStatus(revision, "deployed");
    }

    private void addRevision(String status) {
        ObjectNode secret = Trees.yaml(
                "metadata: {name: release-%d, labels: {owner: helm, name: shop, version: '%1$d', status: %s}}"
                        .formatted(++revision, status));
        secret.putObject("data").put("release", release);
        namespace.api().post(namespace.path("secrets"), secret).orThrow();
    }

    private void setStatus(int number, String status) {
        namespace
                .api()
                .patch(secret(number), Api.MERGE_PATCH, Trees.yaml("metadata: {labels: {status: " + status + "}}"))
                .orThrow();
    }

    private String secret(int number) {
        return namespace.path("secrets/release-" + number);
    }
}
