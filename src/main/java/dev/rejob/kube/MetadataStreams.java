package dev.rejob.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Json;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Watches that carry metadata alone. fabric8's own ask for whole objects, and its informers keep an entry for each. */
public final class MetadataStreams implements AutoCloseable {
    /** The server ends each watch after this time. One that outlasts it has lost its connection unnoticed. */
    private static final Duration LENGTH = Duration.ofMinutes(2);

    private static final Duration SLACK = Duration.ofSeconds(15);

    final Fabric8Cluster cluster;

    /** Waits for one page at a time. It and the reader serve every feed, however many namespaces there are. */
    final ExecutorService lister;

    /** Takes in events, one at a time and in order, and never waits. */
    final ScheduledExecutorService reader;

    public MetadataStreams(Fabric8Cluster cluster, String threadName) {
        this.cluster = cluster;
        this.lister = WorkQueue.threads(threadName + "-list", 1);
        this.reader = WorkQueue.threads(threadName + "-read", 1);
    }

    @Override
    public void close() {
        reader.shutdownNow();
        lister.shutdownNow();
    }

    /**
     * Hands over each event after that resourceVersion. No thread waits meanwhile.
     *
     * @return completes when the server ends the watch. To cancel it ends the watch too.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // Every fault ends up in the result.
    CompletableFuture<Void> watch(Call collection, String version, Runnable opened, Consumer<JsonNode> events) {
        Call call = collection
                .metadataOnly()
                .with("watch", "true")
                .with("allowWatchBookmarks", "true")
                .with("resourceVersion", version)
                .with("timeoutSeconds", Long.toString(LENGTH.toSeconds()));

        Reception reception = new Reception(call, opened, events);
        cluster.stream(call, (bytes, body) -> reader.execute(() -> reception.read(bytes, body)))
                .orTimeout(SLACK.toSeconds(), TimeUnit.SECONDS)
                .whenComplete(reception::begin);
        return reception.end.orTimeout(LENGTH.plus(SLACK).toSeconds(), TimeUnit.SECONDS);
    }

    /** One response, a JSON document to a line. More is asked for only when what has come is dealt with. */
    private final class Reception {
        final CompletableFuture<Void> end = new CompletableFuture<>();

        private final Call call;

        private final Runnable opened;
        private final Consumer<JsonNode> events;
        private ByteArrayOutputStream line = new ByteArrayOutputStream();
        private volatile int code;

        Reception(Call call, Runnable opened, Consumer<JsonNode> events) {
            this.call = call;

            this.opened = opened;
            this.events = events;
        }

        @SuppressWarnings("FutureReturnValueIgnored") // Neither callback can fail.
        void begin(@Nullable HttpResponse<AsyncBody> response, @Nullable Throwable fault) {
            if (response == null) {
                fail("got no reply: " + fault);
                return;
            }
            code = response.code();
            AsyncBody body = response.body();
            end.whenComplete((done, cause) -> {
                if (!body.done().isDone()) {
                    body.cancel();
                }
            });
            if (response.isSuccessful()) {
                reader.execute(opened);
            }
            body.done()
                    .whenCompleteAsync(
                            (done, cause) -> {
                                if (cause != null) {
                                    fail("broke off: " + cause);
                                } else if (response.isSuccessful()) {
                                    end.complete(null);
                                } else {
                                    end.completeExceptionally(document().failure());
                                }
                            },
                            reader);
            body.consume();
        }

        void read(List<ByteBuffer> buffers, AsyncBody body) {
            try {
                for (ByteBuffer buffer : buffers) {
                    while (buffer.hasRemaining() && !end.isDone()) {
                        take(buffer.get());
                    }
                }
                if (!body.done().isDone()) {
                    body.consume();
                }
            } catch (RuntimeException e) {
                end.completeExceptionally(e);
            }
        }

        private void take(byte next) {
            // A refusal is one document, of any number of lines.
            if (next != '\n' || code / 100 != 2) {
                line.write(next);
                return;
            }
            Reply reply = document();
            // A buffer that is reused stays as large as its longest line.
            line = new ByteArrayOutputStream();
            events.accept(reply.orThrow());
        }

        private Reply document() {
            return new Reply(call, code, Json.parse(line.toString(UTF_8)));
        }

        private void fail(String how) {
            end.completeExceptionally(new ClusterException(call + " " + how));
        }
    }
}
