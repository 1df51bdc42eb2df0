package dev.rejob.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rejob.core.job.Json;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.vertx.core.http.HttpClosedException;
import io.vertx.core.http.StreamResetException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;

/** The port over fabric8's HTTP client, which brings credentials and TLS but leaves the documents as they are. */
public final class Fabric8Cluster implements Cluster {
    /** Other webhooks get 10 s by default. A longer silence should leave time to ask again. */
    private static final Duration LONGEST_CALL = Duration.ofSeconds(11);

    private static final int READ_RETRIES = 3;

    /** Lets the pool notice the other connections that have closed with this one. */
    private static final Duration PAUSE_AFTER_CLOSE = Duration.ofMillis(100);

    /** Enough for all the reads of one swap or one skip. */
    private static final int READERS = 10;

    private final Executor readers = new ThreadPoolExecutor(
            0, READERS, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), new ThreadPoolExecutor.DiscardPolicy());
    private final HttpClient http;
    private final String server;
    private final boolean keepAlive;

    public Fabric8Cluster(KubernetesClient client) {
        this(client, true);
    }

    /** Without {@code keepAlive} each call closes its connection, so that calls spread over several API servers. */
    public Fabric8Cluster(KubernetesClient client, boolean keepAlive) {
        this.keepAlive = keepAlive;
        Config config = client.getConfiguration();
        // The client's own retries go on for longer than a request lasts, and could create a Job after it has ended.
        this.http = client.getHttpClient()
                .newBuilder()
                .tag(new RequestConfigBuilder(config.getRequestConfig())
                        .withRequestRetryBackoffLimit(0)
                        .build())
                .build();
        this.server = config.getMasterUrl().replaceFirst("/$", "");
    }

    @Override
    public Reply send(Call call, Deadline deadline) {
        return retryingReads(
                call,
                deadline,
                () -> exchange(call, Math.min(millisLeft(call, deadline), LONGEST_CALL.toMillis()), String.class),
                response -> reply(call, response));
    }

    private static Reply reply(Call call, HttpResponse<String> response) {
        String text = Objects.requireNonNullElse(response.body(), "");
        // A warning is "299 - " and a quoted string.
        List<String> warnings = response.headers("Warning").stream()
                .map(header -> Json.text(Json.parse(header.replaceFirst("^[^\"]*", ""))))
                .toList();
        boolean plain = response.isSuccessful() && call.accept().equals(Call.ANY);
        return new Reply(call, response.code(), plain ? TextNode.valueOf(text) : Json.parse(text), warnings);
    }

    @Override
    public <T> Supplier<T> readAhead(Supplier<T> read) {
        Lazy<T> result = new Lazy<>(read);
        readers.execute(result);
        return result;
    }

    /** The stream fetches from the socket only what is read from it, so a slow visitor holds the server back. */
    @Override
    public Reply page(Call call, Projection fields, Deadline deadline, Consumer<JsonNode> visitor) {
        return retryingReads(
                call,
                deadline,
                () -> exchange(call, millisLeft(call, deadline), InputStream.class),
                response -> readPage(call, response, fields, deadline, visitor));
    }

    private static Reply readPage(
            Call call,
            HttpResponse<InputStream> response,
            Projection fields,
            Deadline deadline,
            Consumer<JsonNode> visitor) {
        AtomicBoolean visited = new AtomicBoolean();
        TimedStream body = new TimedStream(response.body(), deadline.remaining());
        boolean packed = response.headers("Content-Encoding").contains("gzip");
        try (body;
                InputStream json = packed ? new GZIPInputStream(body, 8192) : body) {
            if (!response.isSuccessful()) {
                return new Reply(call, response.code(), Json.parse(new String(json.readAllBytes(), UTF_8)));
            }
            return new Reply(call, response.code(), ListPage.read(json, fields, item -> {
                // The client may hang up long before its time is over.
                millisLeft(call, deadline);
                visited.set(true);
                visitor.accept(item);
            }));
        } catch (JsonProcessingException e) {
            // The parser's message may quote the reply.
            throw new ClusterException(call + " got a reply that is not a whole list");
        } catch (IOException e) {
            if (body.overdue()) {
                throw new ClusterException("no time was left for " + call);
            }
            String message = call + " broke off: " + Objects.requireNonNullElse(e.getCause(), e);
            // A second attempt would visit the same items again.
            throw visited.get() ? new ClusterException(message) : new ConnectionClosed(message);
        }
    }

    /** A call whose reply is consumed as it arrives, for however long. */
    CompletableFuture<HttpResponse<AsyncBody>> stream(Call call, AsyncBody.Consumer<List<ByteBuffer>> consumer) {
        return http.consumeBytes(request(call).forStreaming().build(), consumer);
    }

    private HttpRequest.Builder request(Call call) {
        HttpRequest.Builder request =
                http.newHttpRequestBuilder().uri(server + call.pathAndQuery()).header("Accept", call.accept());
        return keepAlive ? request : request.header("Connection", "close");
    }

    /**
     * Repeats a read whose connection closes, or that a busy API server tells to come back. A write may have taken effect,
     * so whoever writes decides on a repeat itself.
     */
    private static <T> Reply retryingReads(
            Call call, Deadline deadline, Supplier<HttpResponse<T>> attempt, Function<HttpResponse<T>, Reply> reader) {
        for (int retries = call.method().equals("GET") ? READ_RETRIES : 0; ; retries--) {
            try {
                HttpResponse<T> response = attempt.get();
                Reply reply = reader.apply(response);
                String seconds = String.join(",", response.headers("Retry-After"));
                boolean toldToComeBack = reply.code() == 429 && seconds.matches("[0-9]{1,4}");
                if (retries == 0 || !toldToComeBack || !waited(Duration.ofSeconds(Long.parseLong(seconds)), deadline)) {
                    return reply;
                }
            } catch (ConnectionClosed e) {
                if (retries == 0 || !waited(PAUSE_AFTER_CLOSE, deadline)) {
                    throw e;
                }
            }
        }
    }

    private static boolean waited(Duration pause, Deadline deadline) {
        return deadline.leaves(pause.multipliedBy(2)) && Deadline.pause(pause);
    }

    /**
     * The server has this long in all. A stream is returned as soon as it begins, and may come compressed: without the
     * optimising compiler, the JVM inflates many times faster than it decrypts.
     */
    private <T> HttpResponse<T> exchange(Call call, long millis, Class<T> type) {
        JsonNode body = call.body();
        String payload = body == null ? null : body.toString();
        long patience = Math.min(millis, LONGEST_CALL.toMillis());
        // The server is told too, so that it drops a write that reaches it late or is held up.
        HttpRequest request = request(call.with("timeout", millis + "ms"))
                .header("Accept-Encoding", type == InputStream.class ? "gzip" : "identity")
                .method(call.method(), call.contentType(), payload)
                .timeout(patience, TimeUnit.MILLISECONDS)
                .build();
        CompletableFuture<HttpResponse<T>> pending = http.sendAsync(request, type);
        try {
            return pending.get(patience, TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            String message = call + " got no reply: " + cause;
            throw showsClose(cause) ? new ConnectionClosed(message) : new ClusterException(message);
        } catch (TimeoutException e) {
            pending.cancel(true);
            throw new ClusterException(call + " got no reply within " + patience + " ms");
        } catch (InterruptedException e) {
            pending.cancel(true);
            Thread.currentThread().interrupt();
            throw new ClusterException(call + " was interrupted");
        }
    }

    private static long millisLeft(Call call, Deadline deadline) {
        long millis = deadline.remaining().toMillis();
        if (millis == 0) {
            throw new ClusterException("no time was left for " + call);
        }
        return millis;
    }

    /** A connection that could not be made, or timed out, does not count: another attempt would fare the same. */
    private static boolean showsClose(Throwable fault) {
        return fault instanceof HttpClosedException
                || fault instanceof StreamResetException
                || fault instanceof ClosedChannelException
                || String.valueOf(fault.getMessage()).matches(".*(Connection reset|Broken pipe).*");
    }

    private static final class ConnectionClosed extends ClusterException {
        ConnectionClosed(String message) {
            super(message);
        }
    }
}
