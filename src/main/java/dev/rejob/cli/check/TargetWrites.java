package dev.rejob.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.check.ConfigWrite.Effect;
import dev.rejob.cli.check.WriteOrder.Time;
import dev.rejob.cli.check.manifest.Deploy;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.cli.check.manifest.TargetSpec;
import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.run.ServiceName;
import dev.rejob.core.run.Volumes;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.kube.ApiResource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds what a deploy does to Services, workloads and volume claims, and when, as seen from one Job.
 *
 * @param home the Job's namespace
 * @param release Helm's, or empty
 * @param readByJob the ConfigMaps and Secrets that the Job reads itself
 */
record TargetWrites(
        Manifest job,
        String home,
        IgnoreChanges ignored,
        Set<ConfigSource> readByJob,
        Configuration deploy,
        DeployTarget target,
        WriteOrder order,
        Delivery delivery,
        String release) {
    private static final int MOST_REPLICAS = 100;
    private static final String SERVICE = "Service";
    private static final String CLAIM = "PersistentVolumeClaim";
    private static final Map<String, String> API_VERSIONS = Map.of(
            SERVICE, "v1", CLAIM, "v1", "Deployment", "apps/v1", "StatefulSet", "apps/v1", "DaemonSet", "apps/v1");

    List<TargetWrite> find() {
        List<TargetWrite> writes = new ArrayList<>();
        Stream.concat(
                        Stream.of(home),
                        deploy.manifests().stream()
                                .filter(manifest -> manifest.kind().matches("ConfigMap|Secret")
                                        || API_VERSIONS.containsKey(manifest.kind()))
                                .map(this::namespaceOf))
                .distinct()
                .forEach(namespace -> API_VERSIONS.keySet().stream()
                        .sorted()
                        .flatMap(kind -> writes(kind, namespace))
                        // Rejob knows no names in another namespace, but for those of Services.
                        .map(write -> namespace.equals(home) || write.name().endsWith("." + namespace)
                                ? write
                                : new TargetWrite(DeployPlan.ALL_IN + namespace, write.words(), write.time(), false))
                        .forEach(writes::add));
        deploy.manifests().forEach(manifest -> endpoints(manifest).ifPresent(writes::add));
        order.method().revision().stream()
                .flatMap(revision -> revision.previous().stream())
                .filter(old -> old.kind().equals("Secret")
                        && namespaceOf(old).equals(home)
                        && !HelmOwner.spares(new Job(old.json())))
                .filter(old -> deploy.find(new ConfigSource(ConfigSource.Kind.SECRET, home, old.name()))
                        .isEmpty())
                .forEach(old -> writes.add(write(nameOfRemoved(old), "removes", old, order.ofRemoval(job), true)));
        return writes.stream().distinct().toList();
    }

    /** The addresses behind a Service that has no selector. */
    private Optional<TargetWrite> endpoints(Manifest object) {
        boolean slice = object.kind().equals("EndpointSlice");
        if (!slice && !object.kind().equals("Endpoints")) {
            return Optional.empty();
        }
        ApiResource resource = slice ? ApiResource.ENDPOINT_SLICES : ApiResource.of("v1", "endpoints");
        boolean same = target.liveObjects(resource, object.kind(), namespaceOf(object)).orElse(List.of()).stream()
                .filter(old -> old.kind().equals(object.kind()) && old.name().equals(object.name()))
                .anyMatch(old -> Stream.of("addresses", "port")
                        .allMatch(field -> old.json()
                                .findValues(field)
                                .toString()
                                .equals(object.json().findValues(field).toString())));
        String service =
                slice ? Json.text(object.json().at("/metadata/labels/kubernetes.io~1service-name")) : object.name();
        String host = new ServiceName(namespaceOf(object), service).seenFrom(home);
        return same
                ? Optional.empty()
                : Optional.of(write("service/" + host, "changes", object, order.of(object, job), false));
    }

    private Stream<TargetWrite> writes(String kind, String namespace) {
        List<Manifest> wanted = among(deploy.manifests(), kind, namespace);
        Optional<List<Manifest>> listed = stored(kind, namespace);
        List<TargetWrite> writes = new ArrayList<>();
        for (Manifest object : wanted) {
            Optional<Manifest> stored = listed.flatMap(all -> named(all, object));
            boolean recreated = (delivery.replace() && delivery.force() && delivery.tool() != DeployTool.ARGO_CD)
                    || delivery.hook(object.json()).filter(Hook::deletedFirst).isPresent();
            Time time = order.of(object, job);
            if (recreated && (stored.isPresent() || listed.isEmpty())) {
                writes.add(write(nameOfRemoved(object), "replaces", object, time, stored.isPresent()));
            }
            if (stored.isEmpty()) {
                boolean known = listed.isPresent() || kind.equals(CLAIM);
                writes.add(write(nameOf(object), known ? "adds" : "changes", object, time, known));
            } else if (!kind.equals(CLAIM)) {
                change(object, stored.get(), time).ifPresent(writes::add);
            }
            if (isWorkload(kind)) {
                writes.addAll(joins(object, stored, time));
                int before = stored.map(old -> replicas(old, 1)).orElse(0);
                writes.addAll(scaling(object, before, replicas(object, stored.isPresent() ? before : 1), time));
            }
        }
        for (Manifest old : listed.orElseGet(() -> among(order.method().lastRevision(), kind, namespace))) {
            if (named(wanted, old).isEmpty() && pruned(old)) {
                boolean certain = order.method().revision().isPresent() && listed.isPresent();
                writes.add(write(nameOfRemoved(old), "removes", old, order.ofRemoval(job), certain));
                writes.addAll(isWorkload(kind) ? scaling(old, replicas(old, 1), 0, order.ofRemoval(job)) : List.of());
            }
        }
        if (isWorkload(kind)) {
            listed.orElse(List.of()).forEach(workload -> writes.addAll(configOf(workload)));
        }
        if (listed.isEmpty() && !kind.equals(CLAIM)) {
            deploy.manifests().stream()
                    .filter(object -> namespaceOf(object).equals(namespace)
                            && (object.kind().matches("ConfigMap|Secret") || isWorkload(object.kind())))
                    .forEach(object -> writes.add(new TargetWrite(
                            DeployPlan.ALL_IN, "changes pods that you may not look up", order.of(object, job), false)));
        }
        return writes.stream();
    }

    private Optional<TargetWrite> change(Manifest object, Manifest stored, Time time) {
        TargetSpec spec = new TargetSpec(object);
        if (spec.equalIn(stored)) {
            return Optional.empty();
        }
        Optional<JsonNode> previous = previous(stored);
        boolean certain = delivery.replace() || spec.changes(stored, previous.orElse(Json.object()));
        // Without the previous manifest, a field that the new one drops looks like one that someone else has added.
        return certain || previous.isEmpty()
                ? Optional.of(write(nameOf(object), "changes", object, time, certain))
                : Optional.empty();
    }

    private Optional<JsonNode> previous(Manifest stored) {
        return named(among(order.method().lastRevision(), stored.kind(), namespaceOf(stored)), stored)
                .or(() -> Optional.of(stored).filter(earlier -> !earlier.exported()))
                .<JsonNode>map(Manifest::json)
                .or(() -> new Job(stored.json())
                        .annotation(Deploy.LAST_APPLIED)
                        .filter(applied ->
                                !delivery.serverSide() && !delivery.tool().helm())
                        .map(Json::parse));
    }

    /** Rejob cannot know which Services will select a workload that is new, or has other labels. */
    private List<TargetWrite> joins(Manifest workload, Optional<Manifest> stored, Time time) {
        return stored(SERVICE, namespaceOf(workload)).orElse(List.of()).stream()
                .filter(service -> selects(service, workload)
                        && stored.filter(old -> selects(service, old)).isEmpty())
                .map(service -> write(
                        DeployPlan.BEHIND + host(service),
                        "puts other pods behind",
                        service,
                        time,
                        stored(workload.kind(), namespaceOf(workload)).isPresent()))
                .toList();
    }

    /** Claims and pods come and go some time after the write, so the Job may or may not be ahead of that. */
    private List<TargetWrite> scaling(Manifest workload, int before, int after, Time time) {
        JsonNode spec = workload.json().path("spec");
        boolean deletesClaims =
                spec.path("persistentVolumeClaimRetentionPolicy").toString().contains("\"Delete\"");
        List<TargetWrite> writes = new ArrayList<>();
        for (JsonNode template : spec.path("volumeClaimTemplates")) {
            String prefix = TargetWrite.CLAIM + Json.text(template.at("/metadata/name")) + "-" + workload.name() + "-";
            IntStream.range(Math.min(before, after), deletesClaims ? Math.max(before, after) : after)
                    .limit(MOST_REPLICAS)
                    .mapToObj(i -> (after < before ? DeployPlan.GONE : "")
                            + prefix
                            + (spec.at("/ordinals/start").asLong() + i))
                    .forEach(claim -> writes.add(write(
                            claim,
                            (after < before ? "removes" : "adds") + " a volume claim of",
                            workload,
                            time,
                            false)));
        }
        if (after < before
                && spec.path("volumeClaimTemplates").isEmpty()
                && Volumes.claims(spec.at("/template/spec"), false).findAny().isEmpty()) {
            writes.add(write(nameOf(workload), "ends a pod of", workload, time, false));
        }
        return writes;
    }

    private static int replicas(Manifest workload, int otherwise) {
        return workload.json().at("/spec/replicas").asInt(otherwise);
    }

    private List<TargetWrite> configOf(Manifest workload) {
        Job pods = new Job(workload.json()).editMetadata(metadata -> metadata.put("namespace", namespaceOf(workload)));
        return ConfigWrite.of(Configuration.workload(pods).uses(), ignored, deploy, target, order.method(), delivery)
                .stream()
                .filter(config -> config.effect() == Effect.CHANGES || config.effect() == Effect.UNKNOWN)
                .filter(config -> !ignored.coversSource(config.name()))
                .map(config -> write(
                        // Under its own name it would count as changed for the Job too, which may take other keys.
                        readByJob.contains(config.source()) ? DeployPlan.READ_BY + nameOf(workload) : config.name(),
                        "changes",
                        config.manifest(),
                        order.of(config.manifest(), job),
                        config.effect() == Effect.CHANGES))
                .toList();
    }

    /** Helm deletes what its last revision had. Of earlier manifests, any tool may. */
    private boolean pruned(Manifest old) {
        Job object = new Job(old.json());
        if (delivery.hook(old.json()).isPresent() || (delivery.tool().helm() && HelmOwner.spares(object))) {
            return false;
        }
        return order.method().revision().isPresent()
                ? named(among(order.method().lastRevision(), old.kind(), namespaceOf(old)), old)
                        .isPresent()
                : target instanceof EarlierManifests
                        || HelmOwner.of(object)
                                .filter(owner -> owner.release().equals(release))
                                .isPresent();
    }

    private Optional<List<Manifest>> stored(String kind, String namespace) {
        ApiResource resource = ApiResource.of(API_VERSIONS.getOrDefault(kind, ""), kind.toLowerCase(Locale.ROOT) + "s");
        return target.liveObjects(resource, kind, namespace).map(all -> among(all, kind, namespace));
    }

    private List<Manifest> among(List<Manifest> manifests, String kind, String namespace) {
        return manifests.stream()
                .filter(manifest -> manifest.kind().equals(kind)
                        && Json.text(manifest.json().path("apiVersion")).equals(API_VERSIONS.get(kind))
                        && namespaceOf(manifest).equals(namespace))
                .toList();
    }

    private static Optional<Manifest> named(List<Manifest> manifests, Manifest like) {
        return manifests.stream()
                .filter(manifest -> manifest.name().equals(like.name()))
                .findFirst();
    }

    private static boolean selects(Manifest service, Manifest workload) {
        Map<String, String> selector = Json.stringMap(service.json().at("/spec/selector"));
        return !selector.isEmpty()
                && Json.stringMap(workload.json().at("/spec/template/metadata/labels"))
                        .entrySet()
                        .containsAll(selector.entrySet());
    }

    private static boolean isWorkload(String kind) {
        return "apps/v1".equals(API_VERSIONS.get(kind));
    }

    private String nameOf(Manifest object) {
        return switch (object.kind()) {
            case SERVICE -> "service/" + host(object);
            case CLAIM -> TargetWrite.CLAIM + object.name();
            default -> object.kind().toLowerCase(Locale.ROOT) + "/" + object.name();
        };
    }

    private String nameOfRemoved(Manifest object) {
        return (isWorkload(object.kind()) ? "" : DeployPlan.GONE) + nameOf(object);
    }

    private String host(Manifest service) {
        return new ServiceName(namespaceOf(service), service.name()).seenFrom(home);
    }

    private String namespaceOf(Manifest object) {
        return object.namespaceOr(deploy.defaultNamespace());
    }

    private static TargetWrite write(String name, String verb, Manifest object, Time time, boolean certain) {
        return new TargetWrite(name, verb + " " + object.kind() + " " + Text.plain(object.name()), time, certain);
    }
}
