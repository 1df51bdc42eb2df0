package dev.rejob.proof.forecast;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Job;
import dev.rejob.sandbox.Namespace;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Gives each pod of a namespace the fate set for its Job's name, or else success, and notes whose it was. */
final class FatedKubelet implements AutoCloseable {

    private final Namespace namespace;
    private volatile Map<String, DeployPair.Fate> fates = Map.of();
    /** The name of each Job that has had a pod, by its uid. */
    private final Map<String, String> ran = new ConcurrentHashMap<>();

    /** The uids of the Jobs whose pod runs on or is stuck. */
    private final Set<String> lingering = ConcurrentHashMap.newKeySet();

    private final Stream<JsonNode> events;
    private volatile boolean closed;

    FatedKubelet(Namespace namespace) {
        this.namespace = namespace;
        events = namespace
                .api()
                .within(Duration.ofHours(2))
                .watch(namespace.path("pods") + "?watch=true&timeoutSeconds=7200&resourceVersion=0");
        Thread thread = new Thread(() -> {
            try {
                events.forEach(event -> see(event.path("type").asText(), event.path("object")));
            } catch (UncheckedIOException e) {
                if (!closed) {
                    throw e;
                }
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    void destine(Map<String, DeployPair.Fate> jobs) {
        fates = jobs;
    }

    /** The names of the Jobs that have had a pod, by their uid. */
    Map<String, String> ran() {
        return new HashMap<>(ran);
    }

    Set<String> lingering() {
        return Set.copyOf(lingering);
    }

    boolean lingers(Job job) {
        return lingering.contains(job.uid());
    }

    private void see(String type, JsonNode pod) {
        JsonNode owner = pod.at("/metadata/ownerReferences/0");
        if (type.equals("ADDED")) {
            DeployPair.Fate fate = fates.getOrDefault(owner.path("name").asText(), DeployPair.Fate.SUCCEEDS);
            // A hook may be gone as soon as its pod has ended, so that is noted first.
            ran.put(owner.path("uid").asText(), owner.path("name").asText());
            switch (fate) {
                case SUCCEEDS -> namespace.kubelet().exitPod(pod, 0, "");
                case FAILS -> namespace.kubelet().exitPod(pod, 3, "");
                case RUNS_ON -> namespace.kubelet().runPod(pod);
                case STICKS -> namespace.kubelet().stick(owner.path("name").asText());
            }
            if (!fate.ends()) {
                lingering.add(owner.path("uid").asText());
            }
        } else if (type.equals("MODIFIED")
                && pod.path("metadata").has("deletionTimestamp")
                && pod.at("/status/phase").asText().matches("Pending|Running")) {
            namespace.kubelet().exitPod(pod, 143, "");
            lingering.remove(owner.path("uid").asText());
        } else if (type.equals("DELETED")) {
            lingering.remove(owner.path("uid").asText());
        }
    }

    @Override
    public void close() {
        closed = true;
        events.close();
    }
}
