package dev.rejob.configwatch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.watch.DigestKey;
import dev.rejob.core.watch.WorkloadName;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Events;
import dev.rejob.kube.Fabric8Cluster;
import dev.rejob.kube.KeySecret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Keeps a {@link LeaderTerm} going for as long as this replica holds the Lease. Admission depends on none of it. */
public final class ConfigWatch implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(ConfigWatch.class);

    private static final Duration READING_INTERVAL = Duration.ofSeconds(10);

    private final WatchApi api;
    private final Fabric8Cluster cluster;
    private final Election election;
    private final Supplier<Policy> policy;
    private final WatchOptions options;
    private final WatchReporter reports;

    private final Map<WorkloadName, BaselineStore.Unsaved> unsaved = new ConcurrentHashMap<>();
    private volatile @Nullable LeaderTerm term;
    private volatile boolean failing;
    private @Nullable BaselineStore store;
    private byte[] unstoredKey = KeySecret.newKey();
    private Instant readingDue = Instant.EPOCH;
    private boolean led;
    private boolean closed;

    public ConfigWatch(
            KubernetesClient client,
            Fabric8Cluster cluster,
            Events events,
            MeterRegistry meters,
            Supplier<Policy> policy,
            WatchOptions options) {
        this.api = new WatchApi(cluster);
        this.cluster = cluster;
        this.election = new Election(client, options.home());

        this.policy = policy;
        this.options = options;
        this.reports = new WatchReporter(events, meters);
        gauge(meters, "leader", "1 on the replica that watches configuration", current -> 1);
        gauge(meters, "workloads", "Workloads whose configuration this replica watches", LeaderTerm::workloads);
        gauge(meters, "streams.down", "Watches that this replica should have open and has not", LeaderTerm::feedsDown);
    }

    /** Starts, renews or ends the term, as the Lease, the policy and the installation now require. */
    public synchronized void tick() {
        if (closed) {
            return;
        }
        election.enter();
        boolean leading = election.leading();
        if (!leading) {
            endTerm();
            store = null;
        }
        try {
            if (leading != led || Instant.now().isAfter(readingDue)) {
                led = leading;
                readingDue = Instant.now().plus(READING_INTERVAL);
                if (leading) {
                    readInputs();
                } else {
                    election.requireLease(api);
                    failing = false;
                }
            }
            renewTerm();
        } catch (ClusterException e) {
            fail("Changes of configuration may not be acted on: " + e.getMessage());
        }
    }

    /** How many things are failing now, each of which can delay or lose a change. */
    public long failures() {
        LeaderTerm current = term;
        return (failing ? 1 : 0) + (current == null ? 0 : current.failures());
    }

    /** While no key can be stored, one in memory stands in, so that changes are seen. */
    private void readInputs() {
        WatchSetup setup = WatchSetup.read(api, options);
        Optional<ObjectNode> secret = api.find(ApiResource.SECRETS.one(options.home(), WatchApi.NAME));
        ObjectNode stored;
        try {
            stored = secret.orElseGet(() -> KeySecret.create(
                    cluster,
                    options.home(),
                    setup.owned(WatchApi.NAME),
                    unstoredKey,
                    Deadline.after(WatchApi.TIMEOUT)));
        } catch (ClusterException e) {
            store = new BaselineStore(api, setup, new DigestKey(unstoredKey), unsaved);
            fail("The key of the baselines is held in memory only, so a change can be missed if Rejob restarts: "
                    + e.getMessage());
            return;
        }
        store = new BaselineStore(api, setup, KeySecret.keyIn(stored), unsaved);
        // Whoever deletes the Secret wants another key, not this one again.
        unstoredKey = KeySecret.newKey();
        failing = false;
    }

    private void renewTerm() {
        BaselineStore wanted = store;
        LeaderTerm current = term;
        Policy inForce = policy.get();
        if (wanted != null && (current == null || !current.isFor(wanted, inForce))) {
            endTerm();
            // If the term cannot begin, the next attempt waits for the next reading.
            store = null;
            term = new LeaderTerm(
                    new Reconciler(api, wanted.setup(), inForce, wanted, reports), cluster, election::leading);
            store = wanted;
            LOG.info("This replica watches configuration.");
        }
    }

    private void fail(String message) {
        failing = true;
        reports.failed(options.home(), message);
    }

    @Override
    public synchronized void close() {
        closed = true;
        endTerm();
        election.close();
    }

    private void endTerm() {
        LeaderTerm ending = term;
        if (ending != null) {
            term = null;
            ending.close();
            LOG.info("This replica has stopped watching configuration.");
        }
    }

    private void gauge(MeterRegistry meters, String name, String description, ToDoubleFunction<LeaderTerm> value) {
        Gauge.builder("rejob.config.watch." + name, () -> {
                    LeaderTerm current = term;
                    return current == null ? 0 : value.applyAsDouble(current);
                })
                .description(description)
                .register(meters);
    }
}
