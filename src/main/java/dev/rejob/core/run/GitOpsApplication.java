package dev.rejob.core.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.GitOpsTool;
import dev.rejob.core.job.HookEvents;
import dev.rejob.core.job.Json;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The Application of Argo CD or the Kustomization of Flux that an object belongs to. Its own uid is out of reach, often in
 * another cluster. But its Services and ConfigMaps are deleted with it, so theirs tell one installation from the next.
 */
public record GitOpsApplication(String name) {
    /** Kustomize names a generated ConfigMap after its content, so it comes and goes within one installation. */
    private static final Pattern GENERATED = Pattern.compile(".*-[2456789bcdfghkmt]{10}");

    /** Takes an object's metadata. Before version 3, Argo CD tracked by a label that charts set too. */
    public static Optional<GitOpsApplication> of(JsonNode metadata) {
        JsonNode labels = metadata.path("labels");
        boolean byArgoCd = GitOpsTool.writtenByArgoCd(metadata);
        return Stream.of(
                        Json.text(metadata.path("annotations").path("argocd.argoproj.io/tracking-id"))
                                .replaceFirst(":.*", ""),
                        Json.text(labels.path("argocd.argoproj.io/instance")),
                        byArgoCd ? Json.text(labels.path("app.kubernetes.io/instance")) : "",
                        Json.text(labels.path("kustomize.toolkit.fluxcd.io/name")))
                .filter(name -> !name.isEmpty())
                .findFirst()
                .map(GitOpsApplication::new);
    }

    /** Whether the object is one of its own that lasts from sync to sync. */
    public boolean keeps(JsonNode metadata) {
        return of(metadata).equals(Optional.of(this))
                && !HookEvents.in(Json.stringMap(metadata.path("annotations"))).any()
                && !GENERATED.matcher(Json.text(metadata.path("name"))).matches()
                && metadata.path("ownerReferences").isEmpty();
    }
}
