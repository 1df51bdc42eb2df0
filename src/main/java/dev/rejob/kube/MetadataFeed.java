package dev.rejob.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Json;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Follows the metadata of one collection, and keeps none of it. It has no thread of its own. */
public final class MetadataFeed implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(MetadataFeed.class);

    /** Annotations can take 256 KiB an object, so a page takes 8 MiB at most, which arrives in time. */
    private static final int PAGE = 32;

    private static final Duration PAGE_TIME = Duration.ofSeconds(10);

    private static final long SHORTEST_PAUSE_MILLIS = 250;
    private static final long LONGEST_PAUSE_MILLIS = 16_000;

    private final Shared shared;
    private final Call collection;
    private final Listener listener;
    private volatile String version = "";
    private long pauseMillis;
    private @Nullable Future<?> watch;
    private boolean closed;
    private volatile boolean open;

    /**
     * Two threads serve every feed, however many namespaces there are.
     *
     * @param lister waits for one page at a time
     * @param reader takes in events, and never waits
     */
    public record Shared(
            Cluster cluster, MetadataStreams streams, ExecutorService lister, ScheduledExecutorService reader)
            implements AutoCloseable {
        public Shared(Cluster cluster, MetadataStreams streams, String threadName) {
            this(cluster, streams, thread(threadName + "-list"), thread(threadName + "-read"));
        }

        private static ScheduledExecutorService thread(String name) {
            return new ScheduledThreadPoolExecutor(
                    1, work -> new Thread(work, name), new ThreadPoolExecutor.DiscardPolicy());
        }

        @Override
        public void close() {
            reader.shutdownNow();
            lister.shutdownNow();
        }
    }

    /**
     * Who is told what.
     *
     * @param listed whether the objects that exist at the start matter, or only changes
     * @param seen takes an object's metadata, and whether it is gone
     * @param gap changes may have been missed until now
     */
    public record Listener(boolean listed, BiConsumer<ObjectNode, Boolean> seen, Runnable gap) {}

    /** @param labelSelector empty for every object. One that stops matching it is reported as gone. */
    public MetadataFeed(Shared shared, String path, String labelSelector, Listener listener) {
        this.shared = shared;
        this.collection = Call.get(path).with("labelSelector", labelSelector);
        this.listener = listener;
    }

    /** Whether objects come from a watch, and so in the order in which they were written. */
    public boolean open() {
        return open;
    }

    /** Goes on until the feed is closed. */
    @SuppressWarnings("FutureReturnValueIgnored") // The last stage reports every fault.
    public void follow() {
        if (version.isEmpty()) {
            open = false;
        }
        (version.isEmpty() ? list("") : CompletableFuture.<Void>completedFuture(null))
                .thenComposeAsync(listed -> watch(), shared.reader())
                .whenCompleteAsync((done, fault) -> ended(fault), shared.reader());
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (watch != null) {
            watch.cancel(false);
        }
    }

    /** A page a turn, so that a long list does not hold up the other feeds. */
    private CompletableFuture<Void> list(String from) {
        return CompletableFuture.supplyAsync(() -> readPage(from), shared.lister())
                .thenCompose(next ->
                        next.isEmpty() ? CompletableFuture.runAsync(listener.gap(), shared.reader()) : list(next));
    }

    /** Returns where the next page begins, if one is wanted. */
    private String readPage(String from) {
        Call call = collection
                .itemMetadataOnly()
                .with("limit", Integer.toString(listener.listed() ? PAGE : 1))
                .with("continue", from);
        JsonNode page = shared.cluster()
                .page(call, Projection.WHOLE, Deadline.after(PAGE_TIME), item -> tell(item, false))
                .orThrow();
        version = Json.text(page.at("/metadata/resourceVersion"));
        return listener.listed() ? Json.text(page.at("/metadata/continue")) : "";
    }

    private synchronized CompletableFuture<Void> watch() {
        if (closed) {
            return new CompletableFuture<>();
        }
        CompletableFuture<Void> end =
                shared.streams().watch(collection, version, shared.reader(), () -> open = true, this::take);
        watch = end;
        return end;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own faults.
    private synchronized void ended(@Nullable Throwable fault) {
        if (closed) {
            return;
        }
        pauseMillis = fault == null ? SHORTEST_PAUSE_MILLIS : Math.min(2 * pauseMillis + 500, LONGEST_PAUSE_MILLIS);
        if (fault != null) {
            if (fault.getCause() instanceof ClusterException cause) {
                LOG.warnf("A watch will be tried again: %s", cause.getMessage());
            } else {
                LOG.errorf(fault, "The watch of %s will be tried again", collection.path());
            }
            // The server may have lost its history, and can refuse the old version in more than one way.
            version = "";
            open = false;
        }
        long pause = ThreadLocalRandom.current().nextLong(pauseMillis / 2, pauseMillis);
        shared.reader().schedule(this::follow, pause, TimeUnit.MILLISECONDS);
    }

    private void take(JsonNode event) {
        String type = Json.text(event.path("type"));
        JsonNode object = event.path("object");
        // Empty after an error, such as a version that is too old. The server then ends the watch.
        version = Json.text(object.at("/metadata/resourceVersion"));
        if (!version.isEmpty() && !type.equals("BOOKMARK")) {
            tell(object, type.equals("DELETED"));
        }
    }

    private void tell(JsonNode item, boolean gone) {
        if (item instanceof ObjectNode object) {
            listener.seen().accept(object, gone);
        }
    }
}
