package dev.rejob.proof.faults;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.rejob.admission.controller.Admission;
import dev.rejob.admission.controller.Reporter;
import dev.rejob.admission.wire.DecisionLog;
import dev.rejob.admission.wire.Review;
import dev.rejob.admission.wire.ReviewParser;
import dev.rejob.admission.wire.ReviewWriter;
import dev.rejob.core.decision.Answer;
import dev.rejob.core.decision.Fallback;
import dev.rejob.core.decision.SwapLimits;
import dev.rejob.core.decision.Update;
import dev.rejob.core.job.Markers;
import dev.rejob.core.policy.Policy;
import dev.rejob.kube.Events;
import dev.rejob.proof.Port;
import dev.rejob.proof.ProofClient;
import dev.rejob.proof.Tally;
import dev.rejob.runs.Caches;
import dev.rejob.runs.RunStore;
import dev.rejob.runs.backups.Records;
import dev.rejob.runs.swap.Sweep;
import dev.rejob.sandbox.Daemon;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Tls;
import dev.rejob.sandbox.Wait;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The controller's classes in this JVM, with the chart's rights, as the registered webhook of a real API server. Each
 * Job has a {@link Wire} of its own.
 */
final class FaultRig implements AutoCloseable {
    static final String OLD_IMAGE = "shop:1";
    static final String NEW_IMAGE = "shop:2";

    private final Sandbox sandbox = Sandbox.builder().install();
    private final Port port = new Port(
            sandbox.cluster().asServiceAccount(Sandbox.NAMESPACE, "rejob").kubeconfig());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Events events = new Events(port.cluster(), Clock.systemUTC());
    private final Map<String, Wire> wires = new ConcurrentHashMap<>();
    private final AtomicInteger jobs = new AtomicInteger();
    private final HttpsServer webhook;

    final Namespace namespace = sandbox.namespace();
    final Records records = new Records(port.cluster(), Sandbox.NAMESPACE);

    /** An upgrade that has had its answer. */
    record Upgrade(String job, String oldUid, ProofClient.Style style, Wire wire, Response response) {}

    FaultRig() {
        var address = new InetSocketAddress(
                InetAddress.getLoopbackAddress(), sandbox.replicas().get(0).port());
        webhook = Io.call(() -> HttpsServer.create(address, 64));
        webhook.setHttpsConfigurator(new HttpsConfigurator(
                Tls.context(sandbox.authority().pem(), sandbox.authority().server())));
        webhook.setExecutor(threads);
        webhook.createContext("/", this::serve);
        webhook.start();
    }

    /** Installs a Job whose pod is still queued, which takes the most calls to replace, and changes its image. */
    Upgrade upgrade(ProofClient.Style style, Wire.Meddler meddler) {
        String job = "job-" + jobs.incrementAndGet();
        ProofClient client = new ProofClient(namespace, job, style, new Tally());
        JsonNode old = client.deploy(OLD_IMAGE, "install").orThrow();
        Wait.until("a pod of " + job, () -> namespace.job(job).path("status").has("active"));
        Wire wire = new Wire(port.cluster(), meddler);
        wires.put(job, wire);
        return new Upgrade(job, old.at("/metadata/uid").asText(), style, wire, client.deploy(NEW_IMAGE, "upgrade"));
    }

    Daemon controllerManager() {
        return sandbox.controlPlane().controllerManager();
    }

    /** A sweep, as it would run once every deadline is long past. Returns its wire. */
    Wire sweep() {
        Wire wire = new Wire(port.cluster(), Wire.Meddler.NONE);
        Clock later = Clock.offset(Clock.systemUTC(), Duration.ofMinutes(2));
        new Sweep(wire, new Records(wire, Sandbox.NAMESPACE), events, later).run();
        return wire;
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Review review =
                    Io.call(() -> ReviewParser.parse(exchange.getRequestBody().readAllBytes()));
            Update update = review.update().orElseThrow();
            byte[] body = ReviewWriter.write(
                    review,
                    review.fieldManager().equals(Markers.BOOKKEEPING) ? Fallback.bookkeeping(update) : decide(update));
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private Answer decide(Update update) {
        Wire wire = wires.get(update.live().name());
        var meters = new SimpleMeterRegistry();
        // The wire reads nothing ahead, so that the calls come in one order.
        RunStore store = new RunStore(
                wire,
                events,
                () -> Policy.NONE,
                Caches.NONE,
                RunStore.Options.of(Sandbox.NAMESPACE, SwapLimits.DEFAULT));
        Answer answer = new Admission(store, new Reporter(new DecisionLog(meters, false, false), events, meters))
                .review(update, wire.deadline());
        wire.answers.add(answer);
        return answer;
    }

    @Override
    public void close() {
        webhook.stop(0);
        threads.shutdownNow();
        events.close();
        port.close();
        sandbox.close();
    }
}
