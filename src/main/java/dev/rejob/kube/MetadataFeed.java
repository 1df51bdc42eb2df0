package dev.rejob.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Json;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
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

    private final MetadataStreams streams;
    private final Call collection;
    private final Listener listener;
    private volatile String version = "";
    private long pauseMillis;
    private @Nullable Future<?> watch;
    private boolean closed;
    private volatile boolean open;

    /**
     * Who is told what.
     *
     * @param listed whether the objects that exist at the start matter, or only changes
     * @param listing a list begins, also after one that broke off
     * @param seen takes an object's metadata, and whether it is gone
     * @param gap changes may have been missed until now
     */
    public record Listener(boolean listed, Runnable listing, BiConsumer<ObjectNode, Boolean> seen, Runnable gap) {}

    public MetadataFeed(MetadataStreams streams, Call collection, Listener listener) {
        this.streams = streams;
        this.collection = collection;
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
            listener.listing().run();
        }
        (version.isEmpty() ? list("") : CompletableFuture.<Void>completedFuture(null))
                .thenComposeAsync(listed -> watch(), streams.reader)
                .whenCompleteAsync((done, fault) -> ended(fault), streams.reader);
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
        return CompletableFuture.supplyAsync(() -> readPage(from), streams.lister)
                .thenCompose(next ->
                        next.isEmpty() ? CompletableFuture.runAsync(listener.gap(), streams.reader) : list(next));
    }

    /** Returns where the next page begins, if one is wanted. */
    private String readPage(String from) {
        Call call = collection
                .itemMetadataOnly()
                .with("limit", Integer.toString(listener.listed() ? PAGE : 1))
                .with("continue", from);
        JsonNode page = streams.cluster
                .page(call, Projection.WHOLE, Deadline.after(PAGE_TIME), item -> tell(item, false))
                .orThrow();
        version = Json.text(page.at("/metadata/resourceVersion"));
        return listener.listed() ? Json.text(page.at("/metadata/continue")) : "";
    }

    private synchronized CompletableFuture<Void> watch() {
        if (closed) {
            return new CompletableFuture<>();
        }
        CompletableFuture<Void> end = streams.watch(collection, version, () -> open = true, this::take);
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
        streams.reader.schedule(this::follow, pause, TimeUnit.MILLISECONDS);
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
