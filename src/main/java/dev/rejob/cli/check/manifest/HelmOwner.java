package dev.rejob.cli.check.manifest;

import static dev.rejob.core.run.HelmRelease.NAMESPACE_ANNOTATION;
import static dev.rejob.core.run.HelmRelease.NAME_ANNOTATION;

import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import java.util.Map;
import java.util.Optional;

/** The marks by which Helm knows an object for one of a release's. It puts none on a hook. */
public record HelmOwner(String release, String namespace) {

    public static final String LABEL = "app.kubernetes.io/managed-by";

    public static Optional<HelmOwner> of(Job live) {
        return live.annotation(NAME_ANNOTATION)
                .map(release -> new HelmOwner(
                        release, live.annotation(NAMESPACE_ANNOTATION).orElse("")));
    }

    /** By the labels that most charts give their objects. */
    public static Optional<HelmOwner> byLabels(Manifest manifest, String namespace) {
        Map<String, String> labels = new Job(manifest.json()).labels();
        return Optional.ofNullable(labels.get("app.kubernetes.io/instance"))
                .filter(name -> "Helm".equals(labels.get(LABEL)))
                .map(name -> new HelmOwner(name, namespace));
    }

    public Job mark(Job job) {
        return job.editMetadata(metadata -> {
            Json.objectAt(metadata, "annotations").put(NAME_ANNOTATION, release).put(NAMESPACE_ANNOTATION, namespace);
            Json.objectAt(metadata, "labels").put(LABEL, "Helm");
        });
    }

    /** Whether Helm leaves the object behind when its chart no longer has it. */
    public static boolean spares(Job live) {
        return live.annotation("helm.sh/resource-policy").filter("keep"::equals).isPresent();
    }
}
