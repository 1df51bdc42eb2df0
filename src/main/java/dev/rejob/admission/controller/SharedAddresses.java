package dev.rejob.admission.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Json;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jboss.logging.Logger;

/**
 * The Secret in which the replicas tell each other what their probes have shown. A probe's connection may lead to any
 * replica, and so may the review that takes it next. Each key is an address, with underscores for colons, and its value
 * is the second at which a probe last showed it.
 */
public record SharedAddresses(Cluster cluster, String namespace, Clock clock) {
    private static final String NAME = "rejob-caller-addresses";
    private static final Logger LOG = Logger.getLogger(SharedAddresses.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    /** Stores what is new in this replica's addresses, and returns the others'. Without the Secret there are none. */
    public Map<String, Instant> exchange(Map<String, Instant> own) {
        try {
            return exchange(own, Deadline.after(TIMEOUT));
        } catch (ClusterException | IllegalArgumentException e) {
            LOG.warnf("The API server's addresses could not be shared through the Secret %s: %s", NAME, e.getMessage());
            return Map.of();
        }
    }

    private Map<String, Instant> exchange(Map<String, Instant> own, Deadline deadline) {
        String path = ApiResource.SECRETS.one(namespace, NAME);
        Optional<ObjectNode> secret = cluster.find(path, deadline);
        Map<String, Instant> stored = new HashMap<>();
        ObjectNode changes = Json.object();
        Json.stringMap(secret.orElseGet(Json::object).path("data")).forEach((key, value) -> {
            Instant shown = Instant.ofEpochSecond(
                    Long.parseLong(new String(Base64.getDecoder().decode(value), UTF_8)));
            if (Duration.between(shown, clock.instant()).abs().compareTo(ApiServerAddresses.LIFETIME) < 0) {
                stored.put(key.replace('_', ':'), shown);
            } else {
                changes.putNull(key);
            }
        });
        own.forEach((address, shown) -> {
            long second = shown.getEpochSecond();
            if (second > stored.getOrDefault(address, Instant.EPOCH).getEpochSecond()) {
                changes.put(address.replace(':', '_'), Long.toString(second).getBytes(UTF_8));
            }
        });
        if (!changes.isEmpty()) {
            if (secret.isEmpty()) {
                // It does not matter which replica is first.
                cluster.send(Call.post(ApiResource.SECRETS.in(namespace), Json.named(NAME)), deadline);
            }
            cluster.send(Call.mergePatch(path, Json.object().set("data", changes)), deadline)
                    .orThrow();
        }
        return stored;
    }
}
