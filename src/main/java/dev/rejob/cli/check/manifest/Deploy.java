package dev.rejob.cli.check.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Generated;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Ownership;
import java.util.Comparator;
import java.util.List;

/** Works out the Job that the API server would put before admission, were this manifest deployed over the live Job. */
public final class Deploy {
    private static final String ASSUMED = "offline";

    private Deploy() {}

    /**
     * The live Job that an earlier manifest stands for when there is no cluster: as {@code kubectl apply} created it, and
     * Complete unless it is suspended. An export keeps its own status, and what it knows of its author.
     */
    public static Job assumedLive(Manifest earlier) {
        Job export = new Job(earlier.json());
        if (!export.uid().isEmpty() && (byKubectl(export) || !author(export).isEmpty())) {
            return export;
        }
        Job manifest = earlier.job().withoutAnnotation(Job.LAST_APPLIED);
        Job applied = manifest.withAnnotation(Job.LAST_APPLIED, manifest.json().toString());
        return ServerDefaults.apply(applied).edit(job -> {
            Json.objectAt(job, "metadata").put("uid", ASSUMED);
            Json.copyField(export.json(), job, "status");
            if (export.status().isEmpty() && !manifest.suspended()) {
                job.putObject("status")
                        .putArray("conditions")
                        .addObject()
                        .put("type", "Complete")
                        .put("status", "True");
            }
        });
    }

    /** Whether the Job is {@link #assumedLive}, and so says nothing of how it was deployed. */
    public static boolean assumed(Job live) {
        return live.uid().equals(ASSUMED);
    }

    /** The Job after a patch whose previous manifest is not at hand. It assumes the tool used last time. */
    public static Job applied(Job manifest, Job live) {
        if (!serverSide(live) && live.annotation(Job.LAST_APPLIED).isPresent()) {
            return patched(lastApplied(live), manifest, live);
        }
        return merged(new ThreeWayMerge(true), author(live).isEmpty() ? Json.object() : owned(live), manifest, live);
    }

    /** The Job after a client-side patch from this previous manifest. */
    public static Job patched(JsonNode previous, Job manifest, Job live) {
        return merged(new ThreeWayMerge(false), previous, manifest, live);
    }

    /** A manifest that drops all of its template's labels takes the generated ones along; the webhook puts them back. */
    private static Job merged(ThreeWayMerge merge, JsonNode previous, Job manifest, Job live) {
        Job wanted = manifest.withoutAnnotation(Job.LAST_APPLIED);
        Job merged = new Job(merge.merge(previous, live.json(), wanted.json()));
        return live.spec().has("selector") ? Generated.restore(merged, live) : merged;
    }

    /** The previous manifest as {@code kubectl apply} knows it. */
    public static JsonNode lastApplied(Job live) {
        JsonNode applied = Json.parse(live.annotation(Job.LAST_APPLIED).orElse(""));
        return applied.path("spec").isObject()
                ? Manifest.of("", applied).in(live.namespace()).job().json()
                : Json.object();
    }

    /** The field manager that deploys the Job; empty if none shows. */
    public static String manager(Job live) {
        return Json.text(author(live).path("manager"));
    }

    /** Whether that one applies server-side. */
    public static boolean serverSide(Job live) {
        return Json.text(author(live).path("operation")).equals("Apply");
    }

    /** Whether {@code kubectl apply} deploys it. */
    static boolean byKubectl(Job live) {
        return live.annotation(Job.LAST_APPLIED).isPresent() || manager(live).equals("kubectl");
    }

    /** The entry of the client that deploys the Job. Whoever writes a whole Job must set its restartPolicy. */
    private static JsonNode author(Job live) {
        return Json.items(live.managedFields())
                .filter(entry -> entry.at("/fieldsV1/f:spec/f:template/f:spec").has("f:restartPolicy"))
                // An apply after "kubectl create" knows of no previous manifest, and removes nothing.
                .filter(entry -> !Json.text(entry.path("manager")).equals("kubectl-create"))
                .min(Comparator.comparing(entry -> Json.text(entry.path("operation"))))
                .orElseGet(Json::object);
    }

    /** The previous manifest, as far as field ownership shows it. Helm 3's own copy is in a Secret that few may read. */
    private static JsonNode owned(Job live) {
        JsonNode entry = author(live);
        Job onlyEntry = live.editMetadata(
                metadata -> metadata.removeAll().putArray("managedFields").add(entry));
        Job owned = Ownership.in(onlyEntry).ownedPart(onlyEntry);
        if (!serverSide(live)) {
            // A create also owns the defaults that it was given. These two would not come back the same.
            Json.remove(owned.podSpec(), List.of("serviceAccount"));
            owned.containers()
                    .filter(container -> Json.text(container.path("imagePullPolicy"))
                            .equals(ServerDefaults.pullPolicy(Json.text(container.path("image")))))
                    .forEach(container -> Json.remove(container, List.of("imagePullPolicy")));
        }
        ObjectNode previous = Json.object().set("spec", owned.spec());
        for (String map : List.of("labels", "annotations")) {
            FieldSet.keys(entry, "/f:metadata/f:" + map)
                    .forEach(key -> Json.objectAt(previous, "metadata", map).put(key, ""));
        }
        return previous;
    }
}
