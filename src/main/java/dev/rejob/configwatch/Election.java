package dev.rejob.configwatch;

import dev.rejob.core.job.Json;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Competes for the Lease. Two replicas can both believe for a moment that they hold it, so every write that follows is
 * conditional or safe to repeat.
 */
final class Election implements AutoCloseable {
    // The timings of Kubernetes' own controllers.
    private static final Duration LEASE = Duration.ofSeconds(15);
    private static final Duration RENEW_DEADLINE = Duration.ofSeconds(10);
    private static final Duration RETRY = Duration.ofSeconds(2);

    private final KubernetesClient client;
    private final String namespace;
    private volatile Round round = new Round(CompletableFuture.completedFuture(null), new AtomicBoolean());

    /** From the first attempt to take the Lease until it is lost. */
    private record Round(CompletableFuture<?> end, AtomicBoolean won) {}

    Election(KubernetesClient client, String namespace) {
        this.client = client;
        this.namespace = namespace;
    }

    boolean leading() {
        Round current = round;
        return current.won().get() && !current.end().isDone();
    }

    /** Enters the election, unless this replica is in it already. */
    void enter() {
        if (!round.end().isDone()) {
            return;
        }
        // A new name each round, or the elector could take the Lease of the last one for its own and announce nothing.
        String identity = Objects.requireNonNullElse(System.getenv("HOSTNAME"), "rejob") + "_" + UUID.randomUUID();
        AtomicBoolean won = new AtomicBoolean();
        CompletableFuture<?> end = client.leaderElector()
                .withConfig(new LeaderElectionConfigBuilder()
                        .withName(WatchApi.NAME)
                        .withLock(new LeaseLock(namespace, WatchApi.NAME, identity))
                        .withLeaseDuration(LEASE)
                        .withRenewDeadline(RENEW_DEADLINE)
                        .withRetryPeriod(RETRY)
                        .withReleaseOnCancel(true)
                        .withLeaderCallbacks(new LeaderCallbacks(
                                () -> won.set(true), () -> won.set(false), holder -> won.set(identity.equals(holder))))
                        .build())
                .build()
                .start();
        round = new Round(end, won);
    }

    /** Throws if there is no Lease and none may be made. The elector would try for ever, and keep the reason to itself. */
    void requireLease(WatchApi api) {
        if (api.find(ApiResource.LEASES.one(namespace, WatchApi.NAME)).isEmpty()) {
            Call create = Call.post(ApiResource.LEASES.in(namespace), Json.named(WatchApi.NAME));
            api.send(create.dryRun()).orThrowUnlessConflict();
        }
    }

    /** Gives up the Lease, so that another replica need not wait for it to run out. */
    @Override
    public void close() {
        round.end().cancel(true);
    }
}
