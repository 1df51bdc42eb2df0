package dev.rejob.configwatch;

import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Reply;
import java.time.Duration;

/** Calls for which no client waits. */
record WatchApi(Cluster cluster) {
    /** The name of the Lease, the key's Secret, and the admission policy with its binding. */
    static final String NAME = "rejob-config-watch";

    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    Reply send(Call call) {
        return cluster.send(call, Deadline.after(TIMEOUT));
    }
}
