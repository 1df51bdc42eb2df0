package dev.rejob.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Job;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request to the API server.
 *
 * @param subject what a refusal may quote, besides the body
 */
public record Call(
        String method,
        String path,
        Map<String, String> query,
        String accept,
        String contentType,
        @Nullable JsonNode body,
        @Nullable Job subject) {
    private static final String JSON = "application/json";

    static final String ANY = "*/*";

    public static Call get(String path) {
        return new Call("GET", path, Map.of(), JSON, JSON, null, null);
    }

    public static Call post(String path, JsonNode body) {
        return new Call("POST", path, Map.of(), JSON, JSON, body, null);
    }

    public static Call put(String path, JsonNode body) {
        return new Call("PUT", path, Map.of(), JSON, JSON, body, null);
    }

    public static Call delete(String path, JsonNode options) {
        return new Call("DELETE", path, Map.of(), JSON, JSON, options, null);
    }

    public static Call mergePatch(String path, JsonNode patch) {
        return new Call("PATCH", path, Map.of(), JSON, "application/merge-patch+json", patch, null);
    }

    public static Call jsonPatch(String path, JsonNode operations) {
        return new Call("PATCH", path, Map.of(), JSON, "application/json-patch+json", operations, null);
    }

    public static Call namespace(String name) {
        return get(ApiResource.NAMESPACES.one(name));
    }

    /** Lists the pods that have all of the labels. */
    public static Call pods(String namespace, Map<String, String> labels) {
        String selector = labels.entrySet().stream()
                .map(label -> label.getKey() + "=" + label.getValue())
                .collect(joining(","));
        return get(ApiResource.PODS.in(namespace)).with("labelSelector", selector);
    }

    /** With a query parameter, or without it if the value is empty. */
    public Call with(String parameter, String value) {
        Map<String, String> extended = new LinkedHashMap<>(query);
        extended.put(parameter, value);
        extended.remove(parameter, "");
        return new Call(method, path, extended, accept, contentType, body, subject);
    }

    public Call about(Job job) {
        return new Call(method, path, query, accept, contentType, body, job);
    }

    public Call dryRun() {
        return with("dryRun", "All");
    }

    /** For a reply that is not JSON. Its body is one string. */
    public Call asText() {
        return new Call(method, path, query, ANY, contentType, body, subject);
    }

    /** Asks for the metadata alone, of one object. */
    public Call metadataOnly() {
        return accepting("PartialObjectMetadata");
    }

    /** Asks for the metadata alone, of a list's items. */
    public Call itemMetadataOnly() {
        return accepting("PartialObjectMetadataList");
    }

    public String pathAndQuery() {
        return path
                + query.entrySet().stream()
                        .map(parameter -> parameter.getKey() + "=" + encode(parameter.getValue()))
                        .collect(joining("&", query.isEmpty() ? "" : "?", ""));
    }

    private Call accepting(String kind) {
        return new Call(method, path, query, JSON + ";as=" + kind + ";g=meta.k8s.io;v=v1", contentType, body, subject);
    }

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** Leaves out the body, which may hold env values. */
    @Override
    public String toString() {
        return method + " " + path;
    }
}
