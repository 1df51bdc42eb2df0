package dev.rejob.core.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.IgnoreChanges;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a pod's volumes say about where its data is. */
public final class Volumes {
    /** Each starts empty, or holds what the pod's spec, an image, a ConfigMap or a Secret gives it. A newer kind may not. */
    private static final Set<String> COMPARABLE =
            Set.of("name", "emptyDir", "configMap", "secret", "downwardAPI", "image", "serviceAccountToken");

    private Volumes() {}

    /** The name of the Job's first volume whose content can change unseen, and is not ignored. */
    public static Optional<String> uncomparable(Job job, IgnoreChanges ignored) {
        return Json.items(job.podSpec().path("volumes"))
                .filter(volume -> !comparable(volume))
                .map(volume -> Json.text(volume.path("name")))
                .filter(name -> !ignored.coversSource("volume/" + name))
                .findFirst();
    }

    /** The names of the claims that the pod mounts. */
    public static Stream<String> claims(JsonNode podSpec, boolean readOnlyToo) {
        return Json.items(podSpec.path("volumes"))
                .map(volume -> volume.path("persistentVolumeClaim"))
                .filter(claim -> claim.isObject()
                        && (readOnlyToo || !claim.path("readOnly").asBoolean()))
                .map(claim -> Json.text(claim.path("claimName")));
    }

    private static boolean comparable(JsonNode volume) {
        return volume.propertyStream().allMatch(source -> switch (source.getKey()) {
            case "projected" -> Json.items(source.getValue().path("sources")).allMatch(Volumes::comparable);
            case "ephemeral" -> {
                JsonNode claim = source.getValue().at("/volumeClaimTemplate/spec");
                yield Stream.of("dataSource", "dataSourceRef", "selector", "volumeName")
                        .noneMatch(claim::hasNonNull);
            }
            default -> COMPARABLE.contains(source.getKey()) || source.getValue().isNull();
        });
    }
}
