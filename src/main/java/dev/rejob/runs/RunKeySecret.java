package dev.rejob.runs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Json;
import dev.rejob.core.watch.DigestKey;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.KeySecret;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jboss.logging.Logger;

/** The key of the digests in JobRuns, whose inputs hold passwords. A wrong key costs a run, and never a skip. */
final class RunKeySecret {
    private static final Logger LOG = Logger.getLogger(RunKeySecret.class);
    private static final String NAME = "rejob-run-key";

    /** After the Secret is replaced, replicas disagree for no longer than this. */
    private static final Duration TRUSTED = Duration.ofSeconds(2);

    private record Held(DigestKey key, Instant until) {}

    private final Cluster cluster;
    private final String home;
    private volatile Held held = new Held(throwaway(), Instant.MIN);

    RunKeySecret(Cluster cluster, String home) {
        this.cluster = cluster;
        this.home = home;
    }

    static DigestKey throwaway() {
        return new DigestKey(KeySecret.newKey());
    }

    /** While none can be read or stored, the last one stands in. */
    DigestKey key(boolean readOnly, Deadline deadline) {
        if (deadline.now().isAfter(held.until())) {
            try {
                Optional<ObjectNode> secret = cluster.find(ApiResource.SECRETS.one(home, NAME), deadline);
                if (secret.isEmpty() && readOnly) {
                    return throwaway();
                }
                ObjectNode stored = secret.orElseGet(
                        () -> KeySecret.create(cluster, home, Json.named(NAME), KeySecret.newKey(), deadline));
                held = new Held(KeySecret.keyIn(stored), deadline.now().plus(TRUSTED));
            } catch (ClusterException e) {
                LOG.warnf("Unchanged Jobs may run again, as the Secret %s cannot be used: %s", NAME, e.getMessage());
            }
        }
        return held.key();
    }
}
