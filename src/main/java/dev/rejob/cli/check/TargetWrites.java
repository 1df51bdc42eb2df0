package dev.rejob.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.check.ConfigWrite.Effect;
import dev.rejob.cli.check.WriteOrder.Time;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.cli.check.manifest.ManifestSet;
import dev.rejob.cli.check.manifest.TargetSpec;
import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.ServiceName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what a deploy does to Services, workloads and volume claims, and when, as seen from one Job. Used once. */
final class TargetWrites {
    private static final List<String> WORKLOADS = List.of("Deployment", "StatefulSet", "DaemonSet");
    private static final String CLAIM = "claim/";

    /**
     * A step that may give the Job another target.
     *
     * @param name as a {@link DeployPlan} has it, or {@code claim/NAME}
     * @param words what the deploy does, as in "changes Service db"
     * @param sure it is known to happen, and at that time
     * @param loss something goes away, which no plan can say, and which may keep any Job from being skipped
     */
    record Write(String name, String words, Time time, boolean sure, boolean loss) {}

    private final JobInDeploy in;
    private final Settings settings;
    private final WriteOrder order;
    private final List<Write> writes = new ArrayList<>();

    TargetWrites(JobInDeploy in, Settings settings) {
        this.in = in;
        this.settings = settings;
        this.order = new WriteOrder(in);
    }

    static DeployPlan added(DeployPlan plan, List<Write> writes) {
        List<String> names = writes.stream().map(Write::name).toList();
        return plan.withTarget(
                names.stream().filter(name -> !name.startsWith(CLAIM)).toList(),
                names.stream()
                        .filter(name -> name.startsWith(CLAIM))
                        .map(name -> name.substring(CLAIM.length()))
                        .toList());
    }

    List<Write> find() {
        for (String kind : List.of("PersistentVolumeClaim", "Service", "Deployment", "StatefulSet", "DaemonSet")) {
            in.deploy().manifests().ofKind(kind).forEach(this::written);
            in.deploy().dropped(kind).forEach(this::removed);
        }
        // Only Helm knows these. They count for a Job that may create Secrets, and only once they are gone.
        if (in.method().helmAsked()
                && order.ofRemoval() == Time.BEFORE
                && !settings.run().once()) {
            in.deploy().dropped("Secret").forEach(this::removed);
        }
        objects("Endpoints", "EndpointSlice").forEach(this::addresses);
        objects("ConfigMap", "Secret")
                .collect(Collectors.groupingBy(Manifest::namespace))
                .forEach(this::configuration);
        writes.removeIf(write -> settings.ignoreChanges().coversSource(write.name()));
        return writes.stream().distinct().toList();
    }

    private void written(Manifest object) {
        Optional<ManifestSet> listed = in.target().liveObjects(object.kind(), object.namespace());
        Optional<Manifest> stored = listed.flatMap(all -> all.find(object));
        boolean recreated = (in.replaces() && in.forces() && in.tool() != DeployTool.ARGO_CD)
                || in.delivery().recreatesHook(object);
        if (recreated && (stored.isPresent() || listed.isEmpty())) {
            lose("replaces", object, order.of(object));
        }
        if (WORKLOADS.contains(object.kind())) {
            pods(object, stored);
        }
        if (stored.isEmpty()) {
            boolean known = listed.isPresent() || nameOf(object).startsWith(CLAIM);
            add(nameOf(object), known ? "adds" : "changes", object, known);
        } else if (!nameOf(object).startsWith(CLAIM) && !new TargetSpec(object).equalIn(stored.get())) {
            // Without the previous manifest, a field that the new one drops looks like one that someone else has added.
            Optional<JsonNode> previous = previous(stored.get());
            boolean sure =
                    in.replaces() || new TargetSpec(object).changes(stored.get(), previous.orElse(Json.object()));
            if (sure || previous.isEmpty()) {
                add(nameOf(object), "changes", object, sure);
            }
        }
    }

    private Optional<JsonNode> previous(Manifest stored) {
        Optional<Manifest> written = in.method().lastWritten(stored);
        if (written.isPresent() || !stored.exported()) {
            return Optional.of(written.orElse(stored).json());
        }
        Optional<String> applied = new Job(stored.json()).annotation(Job.LAST_APPLIED);
        return in.serverSide() || in.tool().helm() ? Optional.empty() : applied.map(Json::parse);
    }

    /** Pods and their claims come and go some time after the write, so the Job may or may not be ahead of that. */
    private void pods(Manifest workload, Optional<Manifest> stored) {
        JsonNode spec = workload.json().path("spec");
        JsonNode old = stored.map(Manifest::json).orElseGet(Json::object).path("spec");
        if (mayJoinAService(workload, old)) {
            add(DeployPlan.ANY_SERVICE, "puts pods behind a Service with", workload, false);
        }
        int before = stored.isEmpty() ? 0 : old.path("replicas").asInt(1);
        int after = spec.path("replicas").asInt(stored.isEmpty() ? 1 : before);
        JsonNode claims = spec.path("volumeClaimTemplates");
        if (after > before) {
            long last = spec.at("/ordinals/start").asLong() + after - 1;
            claims.forEach(claim -> add(
                    CLAIM + Json.text(claim.at("/metadata/name")) + "-" + workload.name() + "-" + last,
                    "adds a volume claim of",
                    workload,
                    false));
        } else if (after < before && claims.isEmpty()) {
            add(nameOf(workload), "ends a pod of", workload, false);
        } else if (after < before && deletesClaims(workload)) {
            lose("removes a volume claim of", workload, order.of(workload));
        }
    }

    /** Rejob cannot know which Services will select a workload that is new, or has other labels. */
    private boolean mayJoinAService(Manifest workload, JsonNode oldSpec) {
        var labels = Json.stringMap(workload.json().at("/spec/template/metadata/labels"))
                .entrySet();
        var earlier = Json.stringMap(oldSpec.at("/template/metadata/labels")).entrySet();
        return in.target()
                .liveObjects("Service", workload.namespace())
                .map(all -> all.ofKind("Service").stream()
                        .map(service -> Json.stringMap(service.json().at("/spec/selector"))
                                .entrySet())
                        .anyMatch(selector -> labels.containsAll(selector) && !earlier.containsAll(selector)))
                .orElse(true);
    }

    private static boolean deletesClaims(Manifest workload) {
        return workload.json()
                .at("/spec/persistentVolumeClaimRetentionPolicy")
                .toString()
                .contains("\"Delete\"");
    }

    private void removed(Manifest old) {
        if (in.delivery().hook(old.json()).isEmpty() && !(in.tool().helm() && HelmOwner.spares(new Job(old.json())))) {
            lose("removes", old, order.ofRemoval());
        }
    }

    /** The addresses behind a Service that has no selector. */
    private void addresses(Manifest object) {
        Function<Manifest, String> addresses =
                endpoints -> endpoints.json().findValues("addresses").toString()
                        + endpoints.json().findValues("port");
        Optional<Manifest> stored =
                in.target().liveObjects(object.kind(), object.namespace()).flatMap(all -> all.find(object));
        if (!stored.map(addresses).equals(Optional.of(addresses.apply(object)))) {
            JsonNode label = object.json().at("/metadata/labels/kubernetes.io~1service-name");
            add(service(object, label.asText(object.name())), "changes", object, false);
        }
    }

    /** What the workloads of a namespace read, of the ConfigMaps and Secrets that the deploy has for it. */
    private void configuration(String namespace, List<Manifest> objects) {
        for (String kind : WORKLOADS) {
            Optional<ManifestSet> listed = in.target().liveObjects(kind, namespace);
            if (listed.isEmpty()) {
                objects.forEach(object ->
                        add(DeployPlan.ANY_SERVICE, "changes pods that you may not look up, through", object, false));
            }
            listed.stream()
                    .flatMap(all -> all.ofKind(kind).stream())
                    .flatMap(workload -> ConfigWrite.of(workload, settings.ignoreChanges(), in).stream())
                    .filter(config -> config.effect() == Effect.CHANGES || config.effect() == Effect.UNKNOWN)
                    .forEach(config ->
                            add(config.name(), "changes", config.manifest(), config.effect() == Effect.CHANGES));
        }
    }

    private void add(String name, String verb, Manifest object, boolean sure) {
        add(new Write(name, verb + " " + object, order.of(object), sure, false), object);
    }

    /** A workload that goes matters only behind a Service, unless it takes its claims along. */
    private void lose(String verb, Manifest object, Time time) {
        boolean loss = !WORKLOADS.contains(object.kind()) || deletesClaims(object);
        add(new Write(nameOf(object), verb + " " + object, time, false, loss), object);
    }

    /** Rejob knows no names in another namespace, but for those of Services. */
    private void add(Write write, Manifest object) {
        boolean local = object.namespace().equals(in.job().namespace());
        if (local || (write.name().startsWith("service/") && !write.loss())) {
            writes.add(write);
        } else {
            boolean loss = write.loss() && settings.run().once();
            writes.add(new Write(DeployPlan.ANY_SERVICE, write.words(), write.time(), false, loss));
        }
    }

    private String nameOf(Manifest object) {
        return switch (object.kind()) {
            case "Service" -> service(object, object.name());
            case "PersistentVolumeClaim" -> CLAIM + object.name();
            default -> object.kind().toLowerCase(Locale.ROOT) + "/" + object.name();
        };
    }

    private String service(Manifest object, String name) {
        return "service/"
                + new ServiceName(object.namespace(), name).seenFrom(in.job().namespace());
    }

    private Stream<Manifest> objects(String... kinds) {
        return Stream.of(kinds).flatMap(kind -> in.deploy().manifests().ofKind(kind).stream());
    }
}
