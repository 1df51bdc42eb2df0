package dev.rejob.cli.check.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Generated;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.job.SpecFields;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.Use;
import dev.rejob.core.watch.Workload;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One Kubernetes object, of a user's file or of a cluster.
 *
 * @param namespace empty when the file leaves it to the deploy
 * @param name empty for an object that has only a {@code generateName}
 * @param text its JSON, which takes a sixth of the room of a tree
 */
public record Manifest(
        String file,
        int line,
        String apiVersion,
        String kind,
        String namespace,
        String name,
        String text,
        Flaws flaws) {
    /**
     * What some tools or clusters take and others refuse.
     *
     * @param repeatedKeys a sentence for each
     * @param mistypedFields those that no Kubernetes has, as in {@code unknown field "spec.paralelism"}
     * @param newerFields those that a later Kubernetes may have
     */
    public record Flaws(List<String> repeatedKeys, List<String> mistypedFields, List<String> newerFields) {
        static final Flaws NONE = new Flaws(List.of(), List.of(), List.of());
    }

    public static Manifest of(String file, JsonNode json) {
        return of(file, 0, json, Flaws.NONE);
    }

    static Manifest of(String file, int line, JsonNode json, Flaws flaws) {
        return new Manifest(
                file,
                line,
                Json.text(json.path("apiVersion")),
                Json.text(json.path("kind")),
                Json.text(json.at("/metadata/namespace")),
                Json.text(json.at("/metadata/name")),
                json.toString(),
                flaws);
    }

    /** As it is deployed where that namespace is the default. */
    public Manifest in(String defaultNamespace) {
        return namespace.isEmpty()
                ? new Manifest(file, line, apiVersion, kind, defaultNamespace, name, text, flaws)
                : this;
    }

    /** A new tree each time. */
    public ObjectNode json() {
        ObjectNode json = (ObjectNode) Json.parse(text);
        if (!namespace.isEmpty()) {
            Json.objectAt(json, "metadata").put("namespace", namespace);
        }
        return json;
    }

    /** Other groups have a kind of that name too, such as Volcano. */
    public boolean isJob() {
        return kind.equals("Job") && apiVersion.equals("batch/v1");
    }

    /** The group of a custom resource has a dot, and does not end as those of Kubernetes do. */
    boolean builtIn() {
        return !apiVersion.contains(".") || apiVersion.contains(".k8s.io/");
    }

    /** Whether it carries what only an API server writes, as the output of {@code kubectl get} does. */
    public boolean exported() {
        JsonNode metadata = json().path("metadata");
        return metadata.has("uid") || metadata.has("resourceVersion");
    }

    /** The ConfigMaps and Secrets that the pods of this Job or workload read. */
    public Map<ConfigSource, Use> uses() {
        return Workload.of(new Job(json())).uses();
    }

    /** The keys of a ConfigMap or Secret that count, with their values as the API server stores them. */
    public Map<String, String> content(Predicate<String> counts) {
        JsonNode object = json();
        Map<String, String> content = Json.stringMap(object.path("data"));
        content.putAll(Json.stringMap(object.path("binaryData")));
        Json.stringMap(object.path("stringData"))
                .forEach((key, plain) -> content.put(key, Base64.getEncoder().encodeToString(plain.getBytes(UTF_8))));
        content.keySet().removeIf(counts.negate());
        return content;
    }

    /** The Job that its author asks for: without status, and without what a server generated before an export. */
    public Job job() {
        Job whole = SkipMark.undo(new Job(json()));
        ObjectNode job = Json.object().put("apiVersion", "batch/v1").put("kind", "Job");
        ObjectNode metadata = job.putObject("metadata");
        Stream.of("namespace", "name", "generateName", "labels", "annotations", "ownerReferences", "finalizers")
                .forEach(field -> Json.copyField(whole.metadata(), metadata, field));
        Json.remove(metadata.path("annotations"), Markers.ALL);
        Json.remove(metadata.path("labels"), Generated.LABELS);
        ObjectNode spec = whole.spec().deepCopy();
        spec.retain(SpecFields.MUTABLE);
        spec.setAll(Generated.immutableFields(whole).deepCopy());
        job.set("spec", spec);
        return new Job(job);
    }

    /** Leaves out the document, which holds env values. */
    @Override
    public String toString() {
        return kind + " " + Text.plain(name);
    }
}
