package dev.rejob.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.sandbox.Authority;
import dev.rejob.sandbox.Chart;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.ControlPlane;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A chart that Helm itself has installed on a control plane of its own, with one pod as processes. No Service leads to
 * loopback, so the registration names a URL, except while Helm works on it. The CA is written as cert-manager would.
 */
final class HelmInstallation implements AutoCloseable {
    private static final String REGISTRATION =
            "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/zzz-rejob";

    final ControlPlane cluster = ControlPlane.builder().start();
    final Namespace home =
            cluster.namespaceNamed(Chart.NAMESPACE, Map.of("pod-security.kubernetes.io/enforce", "restricted"));

    private final Authority authority = new Authority("rejob");
    private final Command helm;
    private ChartPod pod;

    HelmInstallation(Function<Namespace, Command> client) {
        CertManager.define(cluster);
        helm = client.apply(home);
    }

    /** The pod that runs goes on serving, as it does until a rollout has replaced it. */
    void deploy(Path chart, String... helmArguments) {
        if (pod != null) {
            editClients(HelmInstallation::toService);
        }
        helm.with("upgrade", "--install", "rejob", chart.toString(), ChartPod.freePorts())
                .ok(helmArguments);
        if (pod != null) {
            route();
        }
    }

    /** Starts a pod of the installed Deployment, and stops the one before it. */
    ChartPod rollOut(Function<Container, Command> runtime) {
        ChartPod old = pod;
        pod = ChartPod.ofInstalled(cluster, chart(), authority, runtime);
        route();
        if (old != null) {
            old.close();
        }
        return pod;
    }

    Chart chart() {
        return new Chart(Trees.documents(helm.ok("get", "manifest", "rejob").stdout()));
    }

    String secretPath() {
        JsonNode client = cluster.api().get(REGISTRATION).orThrow().at("/webhooks/0/clientConfig");
        return pathOf(client);
    }

    @Override
    public void close() {
        if (pod != null) {
            pod.close();
        }
        cluster.close();
    }

    /** Returns once the API server calls the pod. */
    private void route() {
        editClients(client -> Trees.yaml("{}")
                .put("url", "https://127.0.0.1:" + pod.port + pathOf(client))
                .put("caBundle", authority.bundle()));
        Namespace probe = cluster.namespace("probe", Map.of("rejob.dev/on-change", "keep"));
        SampleJobs.create(probe, "probe", "", "");
        Wait.until(
                "the webhook to answer",
                () -> SampleJobs.tryPatch(probe, "probe", SampleJobs.NEW_IMAGE)
                        .warnings()
                        .toString()
                        .contains("would be kept"));
    }

    private void editClients(UnaryOperator<ObjectNode> edit) {
        Wait.until("the registration to be edited", () -> {
            JsonNode registration = cluster.api().get(REGISTRATION).orThrow();
            for (JsonNode webhook : registration.path("webhooks")) {
                ((ObjectNode) webhook).set("clientConfig", edit.apply((ObjectNode) webhook.get("clientConfig")));
            }
            var response = cluster.api().put(REGISTRATION + "?fieldManager=network", registration);
            return response.status() != 409 && response.orThrow().isObject();
        });
    }

    private static ObjectNode toService(ObjectNode client) {
        ObjectNode service = Trees.yaml("{name: rejob, namespace: rejob, port: 443}");
        if (!pathOf(client).isEmpty()) {
            service.put("path", pathOf(client));
        }
        client.remove("url");
        return client.set("service", service);
    }

    private static String pathOf(JsonNode client) {
        return client.has("url")
                ? URI.create(client.path("url").asText()).getPath()
                : client.at("/service/path").asText();
    }
}
