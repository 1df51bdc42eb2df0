package dev.rejob.proof;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.LongTier;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Server;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * The shipped heap against lists that do not fit into it. A JVM that runs out of memory exits. It comes last,
 * since these objects would slow every later test down.
 */
@Isolated
@Order(Integer.MAX_VALUE)
@LongTier
class HeapIT {
    private static final String METADATA = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1";
    private static final int AT_ONCE = Integer.getInteger("rejob.heap.atOnce", 4);

    private final Sandbox sandbox = Sandbox.shared();

    @AfterEach
    void nothingRanOutOfMemory() {
        assertThat(sandbox.logs()).doesNotContain("OutOfMemoryError");
        assertThat(sandbox.servers()).allMatch(Server::isAlive);
    }

    @Test
    void aJobWithManyLargePodsIsJudgedBySeveralRequestsAtOnceAndReplaced() {
        Namespace namespace = sandbox.namespace();
        ProofClient client = new ProofClient(namespace, "migrate", ProofClient.Style.STRATEGIC_PATCH, new Tally());
        client.deploy("shop:1", "first").orThrow();
        namespace.kubelet().succeed("migrate");
        String uid = namespace.uid("migrate");
        ObjectNode pod = largePodLike(namespace.kubelet().pods("migrate").get(0));
        Api api = namespace.api().header("Accept", METADATA);
        for (int i = 0; i < 250; i++) {
            pod.withObject("/metadata").put("name", "done-" + i);
            api.post(namespace.path("pods"), pod).orThrow();
            api.patch(
                            namespace.path("pods/done-" + i + "/status"),
                            Api.MERGE_PATCH,
                            Trees.yaml("status: {phase: Succeeded}"))
                    .orThrow();
        }

        ExecutorService senders = Executors.newCachedThreadPool();
        JsonNode change = Trees.yaml("spec: {template: {spec: {containers: [{name: migrate, image: 'shop:2'}]}}}");
        List<CompletableFuture<Response>> dryRuns = IntStream.range(0, AT_ONCE)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> namespace
                                .api()
                                .patch(namespace.jobPath("migrate") + "?dryRun=All", Api.STRATEGIC_PATCH, change),
                        senders))
                .toList();
        senders.shutdown();
        assertThat(dryRuns.stream().map(CompletableFuture::join))
                .allSatisfy(response -> assertThat(response.text()).contains("rejob.dev/would-recreate"));

        // Its name puts it on the second page.
        pod.withObject("/metadata").put("name", "straggler");
        JsonNode straggler = namespace
                .kubelet()
                .runPod(namespace.api().post(namespace.path("pods"), pod).orThrow());
        Response held = namespace.api().patch(namespace.jobPath("migrate"), Api.STRATEGIC_PATCH, change);
        assertThat(held.status()).isEqualTo(429);
        assertThat(held.message()).contains("straggler");

        namespace.kubelet().exitPod(straggler, 0, "");
        client.deploy("shop:2", "second").orThrow();
        assertThat(namespace.uid("migrate")).isNotEqualTo(uid);
    }

    @Test
    void objectsThatAJobDoesNotReadCostNeitherItsSuccessNorItsSkip() {
        Namespace namespace = sandbox.namespace();
        Api api = namespace.api().header("Accept", METADATA);
        namespace.grant("system:serviceaccount:" + namespace.name() + ":default", "secrets", "create");
        for (String resource : List.of("configmaps", "secrets", "services")) {
            ObjectNode object =
                    Trees.yaml("{metadata: {generateName: large-, labels: {kustomize.toolkit.fluxcd.io/name: shop}}}");
            object.withObject("/metadata/annotations")
                    .put("kubectl.kubernetes.io/last-applied-configuration", "x".repeat(200_000));
            if (resource.equals("services")) {
                object.putObject("spec").put("clusterIP", "None");
            }
            IntStream.range(0, 300)
                    .forEach(i -> api.post(namespace.path(resource), object).orThrow());
        }
        JobBuilder job = JobBuilder.job()
                .setting("run", "when-changed")
                .metadata("{labels: {kustomize.toolkit.fluxcd.io/name: shop}}");
        String jobRun = "/apis/rejob.dev/v1/namespaces/" + namespace.name() + "/jobruns/migrate";
        namespace.api().post(namespace.jobsPath(), job.json()).orThrow();
        namespace.kubelet().succeed("migrate");
        Wait.until(
                "the evidence",
                () -> namespace
                        .api()
                        .get(jobRun)
                        .json()
                        .at("/spec/installation/basis")
                        .asText()
                        .equals("Success"));
        namespace.api().delete(namespace.jobPath("migrate")).orThrow();

        assertThat(namespace.api().post(namespace.jobsPath(), job.json()).warnings())
                .anyMatch(warning -> warning.contains("was skipped"));
    }

    @Test
    void theControllerStartsAmongManyLargeNamespaces() {
        Api api = sandbox.api().header("Accept", METADATA);
        ObjectNode namespace = Trees.yaml("metadata: {generateName: large-}");
        namespace.withObject("/metadata/annotations").put("notes", "x".repeat(250_000));
        IntStream.range(0, 200)
                .forEach(i -> api.post("/api/v1/namespaces", namespace).orThrow());

        double before = namespaceWatches();
        sandbox.controller().kill();
        Wait.until("the old watch to end", () -> namespaceWatches() < before);
        sandbox.start();

        Wait.until("the controller to have listed them", () -> {
            sandbox.controller().requireAlive();
            return namespaceWatches() >= before;
        });
    }

    private double namespaceWatches() {
        return sandbox.controlPlane()
                .metrics()
                .sum("apiserver_longrunning_requests", "resource=namespaces", "verb=WATCH");
    }

    private static ObjectNode largePodLike(JsonNode original) {
        ObjectNode pod = Trees.yaml("spec: {restartPolicy: Never, containers: [{name: migrate, image: 'shop:1'}]}");
        pod.withObject("/spec/containers/0").putArray("args").add("x".repeat(150_000));
        for (String field : List.of("labels", "ownerReferences")) {
            pod.withObject("/metadata").set(field, original.path("metadata").path(field));
        }
        return pod;
    }
}
