package dev.rejob.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/** A plain HTTP client for one server. It never repeats a write. A body is text or a JSON tree. */
public final class Api {
    public static final String JSON = "application/json";
    public static final String MERGE_PATCH = "application/merge-patch+json";
    public static final String STRATEGIC_PATCH = "application/strategic-merge-patch+json";
    public static final String JSON_PATCH = "application/json-patch+json";
    public static final String APPLY_PATCH = "application/apply-patch+yaml";

    private static final HttpClient PLAIN = builder().build();

    private final HttpClient client;
    private final String base;
    private final List<Map.Entry<String, String>> headers;
    private final Duration limit;

    private Api(HttpClient client, String base, List<Map.Entry<String, String>> headers, Duration limit) {
        this.client = client;
        this.base = base;
        this.headers = headers;
        this.limit = limit;
    }

    public static Api https(String base, SSLContext tls) {
        return new Api(builder().sslContext(tls).build(), base, List.of(), Duration.ofSeconds(90));
    }

    public static Api http(int loopbackPort) {
        return new Api(PLAIN, "http://127.0.0.1:" + loopbackPort, List.of(), Duration.ofSeconds(90));
    }

    public Api header(String name, String value) {
        var all = new ArrayList<>(headers);
        all.add(Map.entry(name, value));
        return new Api(client, base, all, limit);
    }

    /** Hangs up after this time. */
    public Api within(Duration time) {
        return new Api(client, base, headers, time);
    }

    /** Impersonates a user. */
    public Api as(String user, String... groups) {
        Api api = header("Impersonate-User", user);
        for (String group : groups) {
            api = api.header("Impersonate-Group", group);
        }
        return api;
    }

    public Response get(String path) {
        return send("GET", path, JSON, "");
    }

    /** Waits while the server fills its cache of that kind, which for a custom one it begins at the first call. */
    public List<JsonNode> list(String path) {
        Response listed = Wait.forValue(
                "the cache behind " + path, () -> Optional.of(get(path)).filter(response -> response.status() != 429));
        return Trees.list(listed.orThrow().path("items"));
    }

    public Response post(String path, Object body) {
        return send("POST", path, JSON, body);
    }

    public Response put(String path, Object body) {
        return send("PUT", path, JSON, body);
    }

    public Response patch(String path, String contentType, Object body) {
        return send("PATCH", path, contentType, body);
    }

    /** Deletes dependents too, as kubectl does. */
    public Response delete(String path) {
        return send("DELETE", path, JSON, "{\"propagationPolicy\":\"Background\"}");
    }

    public Response send(String method, String path, String contentType, Object body) {
        String text = body.toString();
        var request = request(path)
                .header("Content-Type", contentType)
                .method(method, text.isEmpty() ? BodyPublishers.noBody() : BodyPublishers.ofString(text));
        var response = Io.call(() -> client.send(request.build(), BodyHandlers.ofString()));
        return new Response(response.statusCode(), response.headers(), response.body());
    }

    /** The events of a watch as they come; the path carries {@code watch=true}. Close the stream to end it. */
    public Stream<JsonNode> watch(String path) {
        return Io.call(() -> client.send(request(path).build(), BodyHandlers.ofLines()))
                .body()
                .map(Trees::parse);
    }

    /** Whether the server is up and answers this path with success. */
    public boolean answers(String path) {
        try {
            return within(Duration.ofSeconds(5)).get(path).succeeded();
        } catch (UncheckedIOException down) {
            return false;
        }
    }

    private HttpRequest.Builder request(String path) {
        var request = HttpRequest.newBuilder(URI.create(base + path)).timeout(limit);
        headers.forEach(header -> request.header(header.getKey(), header.getValue()));
        return request;
    }

    private static HttpClient.Builder builder() {
        return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).proxy(HttpClient.Builder.NO_PROXY);
    }
}
