package dev.rejob.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.HookEvents;
import dev.rejob.core.job.Json;
import dev.rejob.core.run.ObjectRef;
import dev.rejob.core.watch.DigestKey;
import dev.rejob.core.watch.Workload;
import dev.rejob.core.watch.WorkloadName;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.ForbiddenException;
import dev.rejob.kube.Projection;
import dev.rejob.kube.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The objects of one namespace, for one decision. Volume claims, Services and Secrets are each listed at most once, and only
 * a few short fields are kept. Their result is empty if the caller may not list that kind, or there are too many.
 */
public final class NamespaceObjects {
    /** Bounds the memory of a decision to a few megabytes. */
    private static final int MOST = 20_000;

    private static final Projection FIELDS = Projection.of(
            "metadata.name",
            "metadata.uid",
            "metadata.creationTimestamp",
            "metadata.deletionTimestamp",
            "metadata.ownerReferences",
            "metadata.annotations",
            "spec");

    private static final Projection WORKLOAD_FIELDS = Projection.of(
            "metadata.name",
            "metadata.namespace",
            "metadata.uid",
            "spec.template",
            "spec.volumeClaimTemplates.metadata.name");

    /** The spec is a keyed digest. */
    record Service(ObjectRef ref, String spec, Map<String, String> selector, String externalName) {
        boolean selects(Workload workload) {
            Map<String, String> labels = Json.stringMap(workload.json().at("/spec/template/metadata/labels"));
            return !selector.isEmpty() && labels.entrySet().containsAll(selector.entrySet());
        }
    }

    private final Snapshot snapshot;
    private final String namespace;
    private final Supplier<Optional<List<ObjectRef>>> claims;
    private final Supplier<Optional<Map<String, Service>>> services;

    NamespaceObjects(Snapshot snapshot, String namespace, DigestKey key) {
        this.snapshot = snapshot;
        this.namespace = namespace;
        this.claims = snapshot.cluster().readAhead(() -> claims(snapshot, namespace));
        this.services = snapshot.cluster().readAhead(() -> services(snapshot, namespace, key));
    }

    private static Optional<Map<String, Service>> services(Snapshot snapshot, String namespace, DigestKey key) {
        Function<JsonNode, Service> slim = item -> new Service(
                ref(item),
                key.digest(List.of(item.path("spec").toString())),
                Json.stringMap(item.at("/spec/selector")),
                Json.text(item.at("/spec/externalName")));
        return list(snapshot, Call.get(ApiResource.SERVICES.in(namespace)), item -> false, slim)
                .map(all -> all.stream().collect(Collectors.toMap(found -> found.ref.name(), found -> found)));
    }

    /** Without those that live only as long as a pod. */
    public static Optional<List<ObjectRef>> claims(Snapshot snapshot, String namespace) {
        Predicate<JsonNode> ephemeral = metadata -> Json.items(metadata.path("ownerReferences"))
                .anyMatch(owner -> Json.text(owner.path("kind")).equals("Pod")
                        && owner.path("controller").asBoolean());
        Call call = Call.get(ApiResource.CLAIMS.in(namespace));
        return list(snapshot, call.itemMetadataOnly(), ephemeral, NamespaceObjects::ref);
    }

    Optional<List<ObjectRef>> claims() {
        return claims.get();
    }

    /** By name. */
    Optional<Map<String, Service>> services() {
        return services.get();
    }

    /** Begins to list the workloads that any of these Services selects. To keep all could outgrow the heap. */
    Supplier<Stream<Workload>> workloadsBehind(List<Service> fronts) {
        List<Supplier<List<Workload>>> reads = WorkloadName.Kind.LASTING.stream()
                .filter(kind -> fronts.stream().anyMatch(front -> !front.selector.isEmpty()))
                .map(kind -> snapshot.cluster().readAhead(() -> selected(kind, fronts)))
                .toList();
        return () -> reads.stream().flatMap(read -> read.get().stream());
    }

    private List<Workload> selected(WorkloadName.Kind kind, List<Service> fronts) {
        List<Workload> selected = new ArrayList<>();
        snapshot.list(Call.get(ApiResource.of(kind).in(namespace)), WORKLOAD_FIELDS, item -> {
            Workload workload = new Workload(kind, (ObjectNode) item);
            if (fronts.stream().anyMatch(front -> front.selects(workload))) {
                selected.add(workload);
            }
        });
        return selected;
    }

    /** Without Helm's own, hooks and those that have an owner, all of which come and go by themselves. */
    Optional<List<ObjectRef>> secrets() {
        Predicate<JsonNode> passing = metadata -> metadata.at("/ownerReferences/0")
                        .isObject()
                || HookEvents.in(Json.stringMap(metadata.path("annotations"))).any();
        Call call = Call.get(ApiResource.SECRETS.in(namespace)).with("labelSelector", "owner!=helm");
        return list(snapshot, call.itemMetadataOnly(), passing, NamespaceObjects::ref);
    }

    private static ObjectRef ref(JsonNode item) {
        return ObjectRef.of(item.path("metadata"));
    }

    /** An object that is being deleted counts as gone. */
    private static <T> Optional<List<T>> list(
            Snapshot snapshot, Call call, Predicate<JsonNode> leftOut, Function<JsonNode, T> slim) {
        List<T> kept = new ArrayList<>();
        try {
            snapshot.list(call, FIELDS, item -> {
                JsonNode metadata = item.path("metadata");
                if (kept.size() <= MOST && !metadata.hasNonNull("deletionTimestamp") && !leftOut.test(metadata)) {
                    kept.add(slim.apply(item));
                }
            });
        } catch (ForbiddenException noRight) {
            return Optional.empty();
        }
        return kept.size() > MOST ? Optional.empty() : Optional.of(kept);
    }
}
