package dev.rejob.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Json;
import dev.rejob.core.watch.DigestKey;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.KeySecret;
import dev.rejob.kube.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jboss.logging.Logger;

/**
 * The key of the digests in JobRuns, whose inputs hold passwords. A wrong key costs a run, and never a skip.
 *
 * <p>The Secret also tells when a replica last followed the cluster's Jobs. After an outage that has outlasted Events,
 * nobody can know what ran in it, so the key is replaced, and with it every proof.
 */
final class RunKeySecret {
    private static final Logger LOG = Logger.getLogger(RunKeySecret.class);
    private static final String NAME = "rejob-run-key";
    private static final String WATCHED = "rejob.dev/watched-v1";

    /** After the Secret is replaced, replicas disagree for no longer than this. */
    private static final Duration TRUSTED = Duration.ofSeconds(2);

    /** By default, the API server keeps an Event for an hour. */
    private static final Duration LONGEST_OUTAGE = Duration.ofHours(1);

    static final Duration HEARTBEAT = Duration.ofMinutes(5);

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
                Optional<ObjectNode> secret = read(deadline);
                if (secret.map(found -> outdated(found, deadline.now())).orElse(readOnly)) {
                    return throwaway();
                }
                held = new Held(
                        KeySecret.keyIn(secret.orElseGet(() -> create(deadline))),
                        deadline.now().plus(TRUSTED));
            } catch (ClusterException e) {
                LOG.warnf("Unchanged Jobs may run again, as the Secret %s cannot be used: %s", NAME, e.getMessage());
            }
        }
        return held.key();
    }

    /** Notes that no Job has gone unseen until now.  */
    void watched(Deadline deadline) {
        Optional<ObjectNode> secret = read(deadline);
        if (secret.isEmpty()) {
            return;
        }
        String path = ApiResource.SECRETS.one(home, NAME);
        ObjectNode body = Json.object();
        if (outdated(secret.get(), deadline.now())) {
            LOG.warn("No replica has followed Jobs for over an hour, so each when-changed Job runs one more time.");
            body.putObject("preconditions").set("resourceVersion", secret.get().at("/metadata/resourceVersion"));
            cluster.send(Call.delete(path, body), deadline).conclusive();
        } else {
            Json.objectAt(body, "metadata", "annotations")
                    .put(WATCHED, deadline.now().toString());
            cluster.send(Call.mergePatch(path, body).metadataOnly(), deadline).conclusive();
        }
    }

    private static boolean outdated(JsonNode secret, Instant now) {
        return Json.time(secret.at("/metadata/annotations").path(WATCHED))
                .filter(time -> time.plus(LONGEST_OUTAGE).isBefore(now))
                .isPresent();
    }

    private Optional<ObjectNode> read(Deadline deadline) {
        return cluster.send(Call.get(ApiResource.SECRETS.one(home, NAME)), deadline)
                .found();
    }

    private ObjectNode create(Deadline deadline) {
        ObjectNode secret = Json.object();
        secret.putObject("metadata")
                .put("name", NAME)
                .putObject("annotations")
                .put(WATCHED, deadline.now().toString());
        Reply reply = cluster.send(
                Call.post(ApiResource.SECRETS.in(home), KeySecret.fill(secret, KeySecret.newKey())), deadline);
        return reply.conflict() ? read(deadline).orElseGet(reply::orThrow) : reply.orThrow();
    }
}
