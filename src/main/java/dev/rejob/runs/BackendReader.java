package dev.rejob.runs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Json;
import dev.rejob.core.run.Backend;
import dev.rejob.core.run.ObjectRef;
import dev.rejob.core.run.Volumes;
import dev.rejob.core.watch.DigestKey;
import dev.rejob.core.watch.Workload;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Projection;
import dev.rejob.kube.Snapshot;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads what stands behind one Service. Throws {@link ForbiddenException} if the caller lacks a right for that.
 *
 * @param claims those of the Service's namespace that count
 * @param workloads has at least those that the Service selects
 * @param follow is shown each workload that the Service selects, and gives a digest of each ConfigMap and Secret that it reads
 */
record BackendReader(
        Snapshot snapshot,
        DigestKey key,
        String namespace,
        NamespaceObjects.Service service,
        List<ObjectRef> claims,
        Supplier<Stream<Workload>> workloads,
        Function<Workload, Map<String, String>> follow) {
    private static final Projection POD_FIELDS = Projection.of(
            "metadata.name",
            "metadata.uid",
            "metadata.creationTimestamp",
            "metadata.deletionTimestamp",
            "metadata.ownerReferences.kind",
            "spec.volumes.persistentVolumeClaim",
            "status.phase",
            "status.initContainerStatuses.restartCount",
            "status.containerStatuses.restartCount");

    Backend read() {
        if (service.selector().isEmpty()) {
            String spec = service.externalName().isEmpty() ? key.digest(endpoints()) : service.spec();
            return new Backend(service.ref().uid(), spec, "", "", List.of(), List.of(), List.of(), Set.of());
        }

        Set<ObjectRef> behind = new LinkedHashSet<>();
        List<ObjectRef> pods = new ArrayList<>();
        List<ObjectRef> ending = new ArrayList<>();
        snapshot.list(Call.pods(namespace, service.selector()), POD_FIELDS, pod -> {
            List<ObjectRef> own = claimsOf(pod.path("spec"));
            if (serves(pod)) {
                behind.addAll(own);
                if (own.isEmpty()) {
                    (pod.path("metadata").hasNonNull("deletionTimestamp") ? ending : pods).add(sinceItsRestart(pod));
                }
            }
        });
        List<String> templates = new ArrayList<>();
        Map<String, String> config = new TreeMap<>();
        Set<String> objects = new HashSet<>();
        // A post-upgrade hook can come before a changed workload has a new pod, so the pods alone would not do.
        for (Workload workload : workloads.get().filter(service::selects).toList()) {
            JsonNode template = workload.json().at("/spec/template");
            templates.add(workload.uid() + template);
            follow.apply(workload).forEach((source, digest) -> config.merge(source, digest, String::concat));
            objects.add(workload.kind().toString().toLowerCase(Locale.ROOT) + "/"
                    + workload.target().name());
            behind.addAll(claimsOf(template.path("spec")));
            claimsOfReplicas(workload).forEach(behind::add);
        }
        objects.addAll(config.keySet());
        return new Backend(
                service.ref().uid(),
                service.spec(),
                key.digest(templates),
                key.digest(List.of(config.toString())),
                List.copyOf(behind),
                pods,
                ending,
                objects);
    }

    /** The spec's digest, and the addresses that someone has put behind the Service. */
    private List<String> endpoints() {
        Set<String> addresses = new TreeSet<>(Set.of(service.spec()));
        String selector = "kubernetes.io/service-name=" + service.ref().name();
        snapshot.list(
                Call.get(ApiResource.ENDPOINT_SLICES.in(namespace)).with("labelSelector", selector),
                Projection.of("endpoints.addresses", "ports.port"),
                slice -> slice.path("endpoints")
                        .forEach(endpoint -> addresses.add(endpoint.toString() + slice.path("ports"))));
        return List.copyOf(addresses);
    }

    private List<ObjectRef> claimsOf(JsonNode podSpec) {
        Set<String> names = Volumes.claims(podSpec, false).collect(Collectors.toSet());
        return claims.stream().filter(claim -> names.contains(claim.name())).toList();
    }

    /** A StatefulSet's claims are there also while their pods are not. */
    private Stream<ObjectRef> claimsOfReplicas(Workload workload) {
        return Json.items(workload.json().at("/spec/volumeClaimTemplates"))
                .map(template -> Json.text(template.at("/metadata/name")) + "-"
                        + workload.target().name() + "-")
                .map(prefix -> Pattern.compile(Pattern.quote(prefix) + "\\d+").asMatchPredicate())
                .flatMap(named -> claims.stream().filter(claim -> named.test(claim.name())));
    }

    /** Many charts give their Jobs' pods the labels that their Service selects. */
    private static boolean serves(JsonNode pod) {
        return !Set.of("Succeeded", "Failed").contains(Json.text(pod.at("/status/phase")))
                && Json.items(pod.at("/metadata/ownerReferences"))
                        .noneMatch(owner -> Json.text(owner.path("kind")).equals("Job"));
    }

    private static ObjectRef sinceItsRestart(JsonNode pod) {
        ObjectRef ref = ObjectRef.of(pod.path("metadata"));
        int restarts = pod.path("status").findValues("restartCount").stream()
                .mapToInt(JsonNode::asInt)
                .sum();
        return new ObjectRef("", ref.uid() + "/" + restarts, ref.created());
    }
}
