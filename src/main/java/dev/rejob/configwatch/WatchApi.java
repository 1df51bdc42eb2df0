package dev.rejob.configwatch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.DigestKey;
import dev.rejob.core.watch.Reading;
import dev.rejob.core.watch.Use;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Reply;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Calls for which no client waits. */
record WatchApi(Cluster cluster) {
    /** The name of the Lease, the key's Secret, and the admission policy with its binding. */
    static final String NAME = "rejob-config-watch";

    static final Duration TIMEOUT = Duration.ofSeconds(10);

    Reply send(Call call) {
        return cluster.send(call, Deadline.after(TIMEOUT));
    }

    Optional<ObjectNode> find(String path) {
        return cluster.find(path, Deadline.after(TIMEOUT));
    }

    /** Reads the sources one at a time, and keeps only digests. */
    Map<ConfigSource, Reading> read(Map<ConfigSource, Use> uses, DigestKey key) {
        Map<ConfigSource, Reading> readings = new HashMap<>();
        uses.forEach(
                (source, use) -> readings.put(source, Reading.of(source, find(ApiResource.path(source)), use, key)));
        return readings;
    }
}
