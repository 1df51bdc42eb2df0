package dev.rejob.core.watch;

import static dev.rejob.core.watch.ConfigSource.Kind.CONFIGMAP;
import static dev.rejob.core.watch.ConfigSource.Kind.SECRET;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds what a pod takes from ConfigMaps and Secrets. */
final class References {
    private final String namespace;
    private final List<JsonNode> containers;
    private final Map<ConfigSource, Use> uses = new HashMap<>();

    private References(String namespace, JsonNode podSpec) {
        this.namespace = namespace;
        this.containers = Stream.of("initContainers", "containers")
                .flatMap(field -> Json.items(podSpec.path(field)))
                .toList();
    }

    static Map<ConfigSource, Use> in(String namespace, JsonNode podSpec) {
        References references = new References(namespace, podSpec);
        references.containers.forEach(references::environment);
        Json.items(podSpec.path("volumes")).forEach(references::volume);
        return references.uses;
    }

    private void environment(JsonNode container) {
        for (JsonNode variable : container.path("env")) {
            oneKey(CONFIGMAP, variable.at("/valueFrom/configMapKeyRef"));
            oneKey(SECRET, variable.at("/valueFrom/secretKeyRef"));
        }
        for (JsonNode variables : container.path("envFrom")) {
            files(CONFIGMAP, variables.path("configMapRef"), Set.of());
            files(SECRET, variables.path("secretRef"), Set.of());
        }
    }

    private void volume(JsonNode volume) {
        Set<String> subPaths = subPaths(volume);
        for (JsonNode holder : Stream.concat(Stream.of(volume), Json.items(volume.at("/projected/sources")))
                .toList()) {
            files(CONFIGMAP, holder.path("configMap"), subPaths);
            files(SECRET, holder.path("secret"), subPaths);
        }
    }

    /** The only paths of the volume that are mounted, or none if all may be: an injected sidecar can mount it too. */
    private Set<String> subPaths(JsonNode volume) {
        Set<String> paths = containers.stream()
                .flatMap(container -> Json.items(container.path("volumeMounts")))
                .filter(mount -> mount.path("name").equals(volume.path("name")))
                .map(mount -> cleaned(mount.path("subPath")))
                .collect(toSet());
        return paths.contains("") ? Set.of() : paths;
    }

    private void oneKey(ConfigSource.Kind kind, JsonNode reference) {
        Set<String> key = Set.of(Json.text(reference.path("key")));
        add(kind, reference, key, false, key);
    }

    private void files(ConfigSource.Kind kind, JsonNode reference, Set<String> subPaths) {
        List<JsonNode> items = Json.items(reference.path("items")).toList();
        if (items.isEmpty()) {
            add(kind, reference, subPaths, subPaths.isEmpty(), Set.of());
            return;
        }
        Stream<JsonNode> mounted = items.stream()
                .filter(item -> subPaths.isEmpty()
                        || subPaths.stream()
                                .anyMatch(path -> (cleaned(item.path("path")) + "/").startsWith(path + "/")));
        add(kind, reference, keys(mounted), false, keys(items.stream()));
    }

    private void add(ConfigSource.Kind kind, JsonNode reference, Set<String> keys, boolean whole, Set<String> needed) {
        String name = Json.text(reference.path(reference.has("secretName") ? "secretName" : "name"));
        if (!name.isEmpty()) {
            boolean required = !reference.path("optional").asBoolean();
            Use use = new Use(whole, keys, required, required ? needed : Set.of());
            uses.merge(new ConfigSource(kind, namespace, name), use, Use::and);
        }
    }

    private static Set<String> keys(Stream<JsonNode> items) {
        return items.map(item -> Json.text(item.path("key"))).collect(toSet());
    }

    private static String cleaned(JsonNode path) {
        return Stream.of(Json.text(path).split("/"))
                .filter(segment -> !segment.isEmpty() && !segment.equals("."))
                .collect(joining("/"));
    }
}
