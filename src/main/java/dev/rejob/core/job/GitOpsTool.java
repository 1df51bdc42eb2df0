package dev.rejob.core.job;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A controller that applies a Job from a repository, where any lasting change to it has to be made. */
public enum GitOpsTool {
    FLUX("Flux", "kustomize.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/name"),
    ARGO_CD("Argo CD", "argocd.argoproj.io/tracking-id", "argocd.argoproj.io/instance"),
    CONFIG_SYNC("Config Sync", "configmanagement.gke.io/managed"),
    FLEET("Fleet", "objectset.rio.cattle.io/id");

    private final String title;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> keys;

    GitOpsTool(String title, String... keys) {
        this.title = title;
        this.keys = List.of(keys);
    }

    /** Recognises the tool by the label or annotation that it tracks its objects with. */
    public static Optional<GitOpsTool> of(Job job) {
        return Stream.of(values())
                .filter(tool -> tool.keys.stream()
                        .anyMatch(key -> job.labels().containsKey(key)
                                || job.annotation(key).isPresent()))
                .findFirst();
    }

    /** Whether Argo CD or a Kustomization of Flux has the Job. Before version 3, Argo CD tracked by a label that charts set too. */
    public static boolean createsMissingJobs(Job job) {
        return of(job).equals(Optional.of(ARGO_CD))
                || job.labels().containsKey(FLUX.keys.get(0))
                || writtenByArgoCd(job.metadata());
    }

    /** Whether Argo CD has written the object that has this metadata, whatever it tracks its objects with. */
    public static boolean writtenByArgoCd(JsonNode metadata) {
        return Json.items(metadata.path("managedFields"))
                .anyMatch(entry -> Json.text(entry.path("manager")).startsWith("argocd"));
    }

    @Override
    public String toString() {
        return title;
    }
}
