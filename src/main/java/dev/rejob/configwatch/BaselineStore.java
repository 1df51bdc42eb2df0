package dev.rejob.configwatch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Json;
import dev.rejob.core.watch.Baseline;
import dev.rejob.core.watch.DigestKey;
import dev.rejob.core.watch.WorkloadName;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Reply;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The baselines, in Rejob's own namespace where users cannot write them. One that cannot be stored is held in memory
 * and used all the same: without it, the next change would pass for the workload's first content.
 *
 * @param unsaved outlasts the store, so that a new policy loses nothing
 */
record BaselineStore(WatchApi api, WatchSetup setup, DigestKey key, Map<WorkloadName, Unsaved> unsaved) {
    private static final String LABEL = "rejob.dev/baseline";

    /**
     * A workload's place in the store.
     *
     * @param revision empty if nothing is stored
     */
    record Slot(WorkloadName target, String revision, Optional<Baseline> baseline) {}

    /**
     * A baseline that is newer than the stored one.
     *
     * @param revision that of the stored one. If it has moved on, so has another leader.
     * @param text encoded, so that it is void under another key
     */
    record Unsaved(String revision, String text, String cause) {}

    Slot read(WorkloadName target) {
        JsonNode stored = api.find(path(target)).orElseGet(Json::object);
        String revision = revision(stored);
        Unsaved held =
                unsaved.computeIfPresent(target, (same, it) -> it.revision().equals(revision) ? it : null);
        String text = held != null ? held.text() : Json.text(stored.at("/data/baseline"));
        return new Slot(target, revision, Baseline.decode(text, key));
    }

    /** Why the workload's baseline is in memory only. */
    Optional<String> refusal(WorkloadName target) {
        return Optional.ofNullable(unsaved.get(target)).map(Unsaved::cause);
    }

    /** Fails if the slot has been written since it was read, or may have been by this call. A refusal is no failure. */
    Slot write(Slot slot, Baseline baseline) {
        WorkloadName target = slot.target();
        if (slot.baseline().equals(Optional.of(baseline)) && !unsaved.containsKey(target)) {
            return slot;
        }
        ObjectNode map = setup.owned(name(target));
        Json.objectAt(map, "metadata").put("resourceVersion", slot.revision());
        Json.objectAt(map, "metadata", "labels").put(LABEL, "v1");
        map.putObject("data")
                .put("kind", target.kind().toString())
                .put("namespace", target.namespace())
                .put("name", target.name())
                .put("baseline", baseline.encode(key));
        Call call = slot.revision().isEmpty() ? Call.post(collection(), map) : Call.put(path(target), map);
        boolean refused = false;
        try {
            Reply reply = api.send(call).conclusive();
            refused = !reply.ok() && !reply.conflict() && !reply.notFound();
            String revision = revision(reply.orThrow());
            unsaved.remove(target);
            return new Slot(target, revision, Optional.of(baseline));
        } catch (ClusterException e) {
            unsaved.put(target, new Unsaved(slot.revision(), baseline.encode(key), String.valueOf(e.getMessage())));
            if (!refused) {
                throw e;
            }
            return new Slot(target, slot.revision(), Optional.of(baseline));
        }
    }

    void delete(WorkloadName target) {
        unsaved.remove(target);
        api.send(Call.delete(path(target), Json.object())).found();
    }

    /** Visits each workload that has a baseline. */
    void targets(Consumer<WorkloadName> visitor) {
        unsaved.keySet().forEach(visitor);
        Call call = Call.get(collection()).with("labelSelector", LABEL);
        api.cluster().list(call, Deadline.after(Duration.ofMinutes(1)), map -> {
            JsonNode data = map.path("data");
            Stream.of(WorkloadName.Kind.values())
                    .filter(kind -> kind.toString().equals(Json.text(data.path("kind"))))
                    .map(kind ->
                            new WorkloadName(kind, Json.text(data.path("namespace")), Json.text(data.path("name"))))
                    .forEach(visitor);
        });
    }

    private static String revision(JsonNode object) {
        return Json.text(object.at("/metadata/resourceVersion"));
    }

    private static String name(WorkloadName target) {
        return "baseline-" + Digest.of(target.toString());
    }

    private String collection() {
        return ApiResource.CONFIG_MAPS.in(setup.options().home());
    }

    private String path(WorkloadName target) {
        return ApiResource.CONFIG_MAPS.one(setup.options().home(), name(target));
    }
}
