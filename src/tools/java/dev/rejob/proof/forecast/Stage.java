package dev.rejob.proof.forecast;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Job;
import dev.rejob.proof.forecast.DeployPair.Step;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.KubeCluster;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The namespace of one pair, and the clients that act in it. Volume claims and Helm's releases count for a whole namespace. */
record Stage(DeployPair pair, Namespace namespace, FatedKubelet kubelet, Path chart) {
    private static final String FILLER = "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}}";

    /** A step may fail, as when a hook does. That is one of the states to start from. */
    void playHistory() {
        kubelet.destine(pair.fates());
        boolean first = true;
        for (Step step : pair.history()) {
            switch (step.kind()) {
                case DEPLOY -> {
                    if (first && !pair.pipeline().helm()) {
                        step.objects().forEach(this::createAsKubectl);
                    } else {
                        deploy(step.objects(), List.of());
                    }
                    first = false;
                }
                case APPLY -> step.objects().forEach(object -> apply(placed(object), "someone&force=true"));
                case DELETE ->
                    step.objects()
                            .forEach(object -> namespace
                                    .api()
                                    .delete(KubeCluster.pathOf(placed(object)) + "?propagationPolicy=Background"));
                case HELM_ROLLBACK -> helm(List.of("rollback", pair.name(), "1"));
                case HELM_TEST -> helm(List.of("test", pair.name()));
                case HELM_UNINSTALL -> helm(List.of("uninstall", pair.name()));
            }
            settle();
        }
        kubelet.destine(Map.of());
    }

    Result deploy(List<ObjectNode> manifests, List<String> flags) {
        if (pair.pipeline().helm()) {
            return helm(helmCommand(manifests, flags));
        }
        List<String> words = pair.pipeline().command();
        return thrifty(namespace.kubectl())
                .stdin(text(manifests))
                .with(words)
                .with(words.contains("apply") ? List.of("--openapi-patch=false") : List.of())
                .run("--validate=false", "--filename=-");
    }

    /** Writes the chart that the command names. */
    List<String> helmCommand(List<ObjectNode> manifests, List<String> flags) {
        Io.write(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: shop, version: 1.0.0}");
        Io.write(
                chart.resolve("templates/all.yaml"),
                "# Not a Job\n" + FILLER.formatted(pair.name()) + "\n" + text(manifests));
        List<String> words = new ArrayList<>(pair.pipeline().command());
        words.addAll(List.of(pair.name(), chart.toString(), "--timeout=2m", "--disable-openapi-validation"));
        words.addAll(flags);
        words.addAll(flags.contains("--wait-for-jobs") ? List.of("--wait") : List.of());
        return words;
    }

    List<Job> jobs() {
        return namespace.api().list(namespace.jobsPath()).stream()
                .map(job -> new Job((ObjectNode) job))
                .toList();
    }

    /** Waits until each Job and pod has got as far as it will, and lets deleted claims go, as their controller would. */
    void settle() {
        Wait.until("the Jobs of " + pair.name() + " to settle", () -> {
            List<Job> jobs = jobs();
            return jobs.stream()
                            .allMatch(job -> job.finishedAt().isPresent() || job.suspended() || kubelet.lingers(job))
                    && kubelet.lingering().stream()
                            .allMatch(uid ->
                                    jobs.stream().anyMatch(job -> job.uid().equals(uid) && !job.suspended()));
        });
        for (JsonNode claim : namespace.api().list(namespace.path("persistentvolumeclaims"))) {
            if (claim.path("metadata").has("deletionTimestamp")) {
                String path = namespace.path("persistentvolumeclaims") + "/"
                        + claim.at("/metadata/name").asText();
                namespace
                        .api()
                        .patch(path, Api.MERGE_PATCH, "{\"metadata\":{\"finalizers\":null}}")
                        .orThrow();
            }
        }
    }

    /** The request that kubectl would send, without the cost of starting it. */
    private void createAsKubectl(ObjectNode manifest) {
        ObjectNode object = placed(manifest);
        if (pair.pipeline() == Pipeline.SERVER_SIDE) {
            apply(object, "kubectl").orThrow();
            return;
        }
        String applied = object.toString();
        object.withObject("/metadata/annotations").put(Job.LAST_APPLIED, applied);
        String collection = KubeCluster.pathOf(object).replaceFirst("/[^/]*$", "");
        patiently(() -> namespace.api().post(collection + "?fieldManager=kubectl-client-side-apply", object))
                .orThrow();
    }

    private Response apply(ObjectNode object, String manager) {
        String path = KubeCluster.pathOf(object) + "?fieldManager=" + manager;
        return patiently(() -> namespace.api().patch(path, Api.APPLY_PATCH, object));
    }

    private static Response patiently(Supplier<Response> request) {
        return Wait.forValue(
                "room for a request", () -> Optional.of(request.get()).filter(answer -> answer.status() != 429));
    }

    private ObjectNode placed(ObjectNode manifest) {
        ObjectNode object = manifest.deepCopy();
        object.withObject("/metadata").put("namespace", namespace.name());
        return object;
    }

    private Result helm(List<String> words) {
        return thrifty(pair.pipeline().helm4() ? namespace.helm4() : namespace.helm3())
                .with(words)
                .run();
    }

    /** A client that lives for a moment need not collect its garbage. */
    static Command thrifty(Command client) {
        return client.env("GOGC", "off");
    }

    static String text(List<ObjectNode> manifests) {
        return manifests.stream().map(Trees::toYaml).collect(Collectors.joining());
    }
}
