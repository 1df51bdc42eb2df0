package dev.rejob.cli.check.manifest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Generated;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.job.SpecFields;
import java.util.stream.Stream;

/** One Kubernetes object in a user's file. */
public record Manifest(String file, int line, ObjectNode json) {

    public String kind() {
        return Json.text(json.path("kind"));
    }

    /** Empty for an object that has only a {@code generateName}. */
    public String name() {
        return Json.text(json.at("/metadata/name"));
    }

    /** Empty when the file leaves it to the deploy. */
    public String namespace() {
        return Json.text(json.at("/metadata/namespace"));
    }

    public String namespaceOr(String fallback) {
        return namespace().isEmpty() ? fallback : namespace();
    }

    /** Other groups have a kind of that name too, such as Volcano. */
    public boolean isJob() {
        return kind().equals("Job") && Json.text(json.path("apiVersion")).equals("batch/v1");
    }

    public String where() {
        return file + ", line " + line;
    }

    /** Whether it carries what only an API server writes, as the output of {@code kubectl get} does. */
    public boolean exported() {
        return json.path("metadata").has("uid") || json.path("metadata").has("resourceVersion");
    }

    /** The Job that its author asks for: without status, and without what a server generated before an export. */
    public Job job(String defaultNamespace) {
        Job whole = SkipMark.undo(new Job(json));
        ObjectNode job = Json.object().put("apiVersion", "batch/v1").put("kind", "Job");
        ObjectNode metadata = job.putObject("metadata").put("namespace", namespaceOr(defaultNamespace));
        Stream.of("name", "generateName", "labels", "annotations", "ownerReferences", "finalizers")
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
        return kind() + " " + name() + " (" + where() + ")";
    }
}
