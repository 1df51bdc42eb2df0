package dev.rejob.training;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** Fixed answers that lead Rejob through a swap, a create and a check, so that its classes get loaded. It proves nothing about Rejob. */
final class CannedCluster implements AutoCloseable {
    /** Dated far ahead, so that it is never due for rotation. */
    static final String SECRET_PATH = "/mutate/9999999999-" + "0".repeat(48);

    static final String MANIFEST = """
            apiVersion: batch/v1
            kind: Job
            metadata: {name: reject, namespace: shop}
            spec:
              template:
                spec:
                  restartPolicy: Never
                  containers: [{name: main, image: "shop:2", resources: {limits: {memory: 2Gi}}}]
            """;

    private static final String JOB = """
            {"apiVersion": "batch/v1", "kind": "Job",
             "metadata": {"name": "%1$s", "namespace": "shop", "uid": "1", "resourceVersion": "1",
               "creationTimestamp": "2024-01-01T00:00:00Z", "annotations": {"rejob.dev/on-change": "%1$s"},
               "managedFields": [{"manager": "kubectl-client-side-apply", "operation": "Update", "apiVersion": "batch/v1", "fieldsType": "FieldsV1",
                 "fieldsV1": {"f:spec": {"f:template": {"f:spec": {"f:restartPolicy": {}, "f:containers": {"k:{\\"name\\":\\"main\\"}":
                   {".": {}, "f:image": {}, "f:args": {}, "f:env": {}, "f:resources": {}}}}}}}}]},
             "spec": {"selector": {"matchLabels": {"batch.kubernetes.io/controller-uid": "1"}},
               "template": {"metadata": {"labels": {"batch.kubernetes.io/controller-uid": "1"}},
                 "spec": {"restartPolicy": "Never", "containers": [{"name": "main", "image": "shop:%2$d",
                   "args": ["set -e\\nmigrate %2$d\\n"], "env": [{"name": "A", "value": "%2$d"}],
                   "resources": {"limits": {"memory": "%2$dGi"}}}]}}},
             "status": {"startTime": "2024-01-01T00:00:00Z", "succeeded": 1,
               "conditions": [{"type": "Complete", "status": "True", "lastTransitionTime": "2024-01-01T00:01:00Z"}]}}
            """;

    private record Answer(int status, String body) {
        static Answer failure(int status, String reason, String message) {
            return new Answer(status, """
                    {"apiVersion": "v1", "kind": "Status", "code": %d, "reason": "%s", "message": "%3$s",
                     "details": {"causes": [{"field": "spec.template", "reason": "FieldValueInvalid", "message": "%3$s"}]}}
                    """.formatted(status, reason, message));
        }
    }

    private final HttpsServer server;
    private final SelfSigned certificate;
    private volatile Answer jobRun = Answer.failure(404, "NotFound", "none");

    CannedCluster(SelfSigned certificate) throws IOException {
        this.certificate = certificate;
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(certificate.context()));
        server.createContext("/", this::handle);
        server.start();
    }

    static String review(String mode) {
        return """
                {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1", "operation": "UPDATE",
                 "kind": {"group": "batch", "version": "v1", "kind": "Job"},
                 "resource": {"group": "batch", "version": "v1", "resource": "jobs"}, "namespace": "shop", "name": "%s",
                 "userInfo": {"username": "ci", "groups": ["ci"]}, "options": {"fieldManager": "helm"},
                 "object": %s, "oldObject": %s}}
                """.formatted(mode, JOB.formatted(mode, 2), JOB.formatted(mode, 1));
    }

    static String reviewOfCreate() {
        return review("reject").replace("UPDATE", "CREATE").replace("on-change\": \"reject", "run\": \"when-changed");
    }

    String kubeconfig() {
        return """
                apiVersion: v1
                kind: Config
                current-context: canned
                contexts: [{name: canned, context: {cluster: canned, user: canned}}]
                clusters: [{name: canned, cluster: {server: "https://127.0.0.1:%d", certificate-authority: "%s"}}]
                users: [{name: canned, user: {token: canned}}]
                """.formatted(server.getAddress().getPort(), certificate.chainFile());
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String query = String.valueOf(exchange.getRequestURI().getQuery());
            String sent = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            String path = exchange.getRequestURI().getPath();
            Answer answer = query.contains("watch=true")
                    ? watch(exchange)
                    : exchange.getRequestMethod().equals("GET")
                            ? read(path)
                            : write(exchange.getRequestMethod(), path, query.contains("dryRun"), sent);
            byte[] body = answer.body().getBytes(UTF_8);
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            exchange.sendResponseHeaders(answer.status(), body.length);
            exchange.getResponseBody().write(body);
        }
    }

    /** Rejob is ready once its watch on Jobs has opened, and this one ends at once. */
    private static Answer watch(HttpExchange exchange) {
        return exchange.getRequestURI().getPath().endsWith("/jobs")
                ? new Answer(200, "")
                : Answer.failure(503, "ServiceUnavailable", "no watches");
    }

    private Answer read(String path) {
        String name = path.substring(path.lastIndexOf('/') + 1);
        if (path.contains("/jobs/")) {
            return new Answer(200, JOB.formatted(name, 1));
        }
        if (path.contains("/jobruns/")) {
            return jobRun;
        }
        if (name.equals("rejob-run-key")) {
            return new Answer(200, "{\"data\": {\"key-v1\": \"%s\"}}".formatted("A".repeat(44)));
        }
        if (path.contains("/mutatingwebhookconfigurations/")) {
            return new Answer(200, """
                    {"webhooks": [{"name": "jobs.rejob.dev", "clientConfig": {"service": {"path": "%s"}}}]}
                    """.formatted(SECRET_PATH));
        }
        return new Answer(
                200,
                switch (name) {
                    case "namespaces" -> list("v1", "Namespace", "");
                    case "mutatingwebhookconfigurations" ->
                        list("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", """
                    , "webhooks": [{"name": "other", "clientConfig": {"service": {"name": "other"}}, "namespaceSelector": {},
                      "rules": [{"apiGroups": ["apps"], "resources": ["*"]}], "matchConditions": [{"name": "all"}]}]
                    """);
                    default -> "{\"metadata\": {}, \"items\": []}";
                });
    }

    private Answer write(String method, String path, boolean dryRun, String sent) {
        if (path.endsWith("subjectaccessreviews")) {
            return new Answer(201, "{\"status\": {\"allowed\": true}}");
        }
        if (path.endsWith("/events") && dryRun) {
            return Answer.failure(
                    403,
                    "Forbidden",
                    "admission webhook \\\"caller-address.rejob.dev\\\" denied the request: This dry run reached Rejob from 127.0.0.1");
        }
        if (path.contains("rejob-watch-marker")) {
            return Answer.failure(503, "ServiceUnavailable", "no watch would deliver it");
        }
        if (path.contains("/jobruns")) {
            jobRun = new Answer(200, sent);
            return jobRun;
        }
        if (dryRun && !method.equals("POST") && sent.contains("shop:2")) {
            return Answer.failure(422, "Invalid", "field is immutable");
        }
        if (dryRun && method.equals("POST")) {
            return Answer.failure(409, "AlreadyExists", "exists");
        }
        if (method.equals("POST")) {
            return new Answer(201, sent.replaceFirst("\"metadata\":\\{", "$0\"uid\":\"2\",\"resourceVersion\":\"2\","));
        }
        return read(path);
    }

    private static String list(String version, String kind, String fields) {
        return """
                {"apiVersion": "%s", "kind": "%sList", "metadata": {"resourceVersion": "1"},
                 "items": [{"metadata": {"name": "shop", "resourceVersion": "1", "labels": {"a": "b"}}%s}]}
                """.formatted(version, kind, fields);
    }
}
