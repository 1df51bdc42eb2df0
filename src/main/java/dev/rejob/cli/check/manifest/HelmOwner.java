package dev.rejob.cli.check.manifest;

import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The marks by which Helm knows an object for one of a release's. It puts none on a hook. */
public record HelmOwner(String release, String namespace) {

    public static final String LABEL = "app.kubernetes.io/managed-by";
    private static final String RELEASE = "meta.helm.sh/release-name";
    private static final String NAMESPACE = "meta.helm.sh/release-namespace";

    public static Optional<HelmOwner> of(Job live) {
        return live.annotation(RELEASE)
                .map(release ->
                        new HelmOwner(release, live.annotation(NAMESPACE).orElse("")));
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
            Json.objectAt(metadata, "annotations").put(RELEASE, release).put(NAMESPACE, namespace);
            Json.objectAt(metadata, "labels").put(LABEL, "Helm");
        });
    }

    /** Whether Helm leaves the object behind when its chart no longer has it. */
    public static boolean spares(Job live) {
        return live.annotation("helm.sh/resource-policy").filter("keep"::equals).isPresent();
    }

    /** The manifest with the live Job's marks. Helm adds them as it deploys, so {@code helm template} does not show them. */
    public static Job markedLike(Job live, Job manifest) {
        List<String> marks = List.of(RELEASE, NAMESPACE);
        if (marks.stream().noneMatch(live.annotations()::containsKey)
                || marks.stream().allMatch(manifest.annotations()::containsKey)) {
            return manifest;
        }
        return manifest.editMetadata(metadata -> {
            marks.forEach(key ->
                    Json.copyField(live.metadata().path("annotations"), Json.objectAt(metadata, "annotations"), key));
            Json.copyField(live.metadata().path("labels"), Json.objectAt(metadata, "labels"), LABEL);
        });
    }
}
