package dev.rejob.admission.webhook;

import dev.rejob.admission.wire.Decider;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells a controller that is paused from one that is at work, by pinging it while reviews wait for it. A paused process
 * still accepts connections, so nothing else shows the difference.
 */
final class Heartbeat {
    /** Time is counted in ticks, so that a pause of this process is not held against the controller. */
    private static final Duration TICK = Duration.ofMillis(250);

    private static final int TICKS_OF_SILENCE = 12;

    static final String SILENT =
            "it has been silent for " + TICK.multipliedBy(TICKS_OF_SILENCE).toSeconds() + " s";

    private final HttpClient client;
    private final Set<Runnable> listeners = ConcurrentHashMap.newKeySet();
    private boolean pinging;
    private volatile int ticksUnanswered;

    Heartbeat(Vertx vertx, HttpClientOptions controller) {
        client = vertx.createHttpClient(controller);
        vertx.setPeriodic(TICK.toMillis(), timer -> tick());
    }

    /** It stays so until the ping is answered, or its connection ends. */
    boolean silent() {
        return ticksUnanswered >= TICKS_OF_SILENCE;
    }

    /** Runs the listener, once, if the controller falls silent before the answer has come. */
    void watch(CompletionStage<?> answer, Runnable listener) {
        listeners.add(listener);
        answer.whenComplete((result, failure) -> listeners.remove(listener));
    }

    /** Ticks and the ends of pings run on one event loop. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    private void tick() {
        if (pinging) {
            ticksUnanswered++;
        } else if (!listeners.isEmpty()) {
            pinging = true;
            client.request(HttpMethod.GET, Decider.PATH)
                    .compose(HttpClientRequest::send)
                    .compose(HttpClientResponse::end)
                    .onComplete(ended -> {
                        pinging = false;
                        ticksUnanswered = 0;
                    });
        }
        if (silent()) {
            for (Runnable listener : Set.copyOf(listeners)) {
                listeners.remove(listener);
                listener.run();
            }
        }
    }
}
