package dev.rejob.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.JobPatch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;

/** Somebody else's mutating webhook, for one namespace. */
public final class Mutator implements AutoCloseable {
    private static final Authority AUTHORITY = new Authority("mutator");
    private static final Identity IDENTITY = AUTHORITY.server();

    private final String name;
    private final Namespace namespace;
    private final HttpsServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final BiConsumer<ObjectNode, JsonNode> mutation;
    private final AtomicBoolean called = new AtomicBoolean();

    /** Returns once the API server calls it. The mutation is given the Job, and the request that it came in. */
    public Mutator(Namespace namespace, String operations, BiConsumer<ObjectNode, JsonNode> mutation) {
        this(namespace.name(), namespace, operations, mutation);
    }

    /** One that the API server calls after Rejob, as it goes by the order of their names. */
    public static Mutator afterRejob(
            Namespace namespace, String operations, BiConsumer<ObjectNode, JsonNode> mutation) {
        return new Mutator("zzzz-" + namespace.name(), namespace, operations, mutation);
    }

    private Mutator(String name, Namespace namespace, String operations, BiConsumer<ObjectNode, JsonNode> mutation) {
        this.name = name;
        this.namespace = namespace;
        this.mutation = mutation;
        server = Io.call(() -> HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0));
        server.setHttpsConfigurator(new HttpsConfigurator(Tls.context(AUTHORITY.pem(), IDENTITY)));
        server.setExecutor(threads);
        server.createContext("/", this::handle);
        server.start();
        namespace.cluster().apply(Trees.yaml("""
                apiVersion: admissionregistration.k8s.io/v1
                kind: MutatingWebhookConfiguration
                metadata: {name: %s}
                webhooks:
                  - name: mutator.example.com
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}
                    clientConfig: {url: "https://127.0.0.1:%d/", caBundle: %s}
                    rules:
                      - {apiGroups: [batch], apiVersions: [v1], resources: [jobs], operations: [%s]}
                      - {apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}
                """.formatted(
                        name, namespace.name(), server.getAddress().getPort(), AUTHORITY.bundle(), operations)));
        Wait.until("the webhook to be called", () -> {
            namespace.api().post(namespace.path("configmaps?dryRun=All"), "{\"metadata\":{\"name\":\"probe\"}}");
            return called.get();
        });
    }

    private void handle(HttpExchange exchange) throws IOException {
        JsonNode request = Trees.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8))
                .path("request");
        ObjectNode review =
                Trees.yaml("{apiVersion: admission.k8s.io/v1, kind: AdmissionReview, response: {allowed: true}}");
        ObjectNode response =
                review.withObject("/response").put("uid", request.path("uid").asText());
        if (request.at("/kind/kind").asText().equals("Job")) {
            Job job = new Job((ObjectNode) request.path("object"));
            String patch = JobPatch.between(job, job.edit(json -> mutation.accept(json, request)))
                    .toString();
            response.put("patchType", "JSONPatch")
                    .put("patch", Base64.getEncoder().encodeToString(patch.getBytes(UTF_8)));
        }
        called.set(true);
        try (exchange) {
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(review.toString().getBytes(UTF_8));
        }
    }

    @Override
    public void close() {
        namespace.api().delete("/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/" + name);
        server.stop(0);
        threads.shutdownNow();
    }
}
