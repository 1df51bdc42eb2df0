package dev.rejob.dist;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Trees;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/**
 * A CycloneDX bill of materials, made from the files that are shipped. Quarkus's CycloneDX extension lists twice as many
 * components as there are jars, knows neither the runtime nor the C libraries, and puts in the time of the build.
 */
final class Sbom {
    private Sbom() {}

    static String of(Edition edition, Instant time, Path app, TrimmedRuntime runtime) {
        ObjectNode bom = Trees.yaml("{bomFormat: CycloneDX, specVersion: '1.5', version: 1}");
        bom.putObject("metadata")
                .put("timestamp", time.toString())
                .set("component", artifact("application", "dev.rejob", "rejob", "", edition.version()));
        ArrayNode components = bom.putArray("components").addAll(libraries(app));
        components.add(component("platform", "openjdk")
                .put("version", runtime.version())
                .put("purl", "pkg:generic/openjdk@" + runtime.version())
                .put("description", "In the Linux archive and the image"));
        for (Path library : runtime.systemLibraries()) {
            components.add(
                    hashed(component("file", library.toString()), library).put("description", "In the image"));
        }
        return bom.toPrettyString() + "\n";
    }

    /** Fails on a jar that it cannot name, so that none is left out in silence. */
    static ArrayNode libraries(Path app) {
        Map<String, ObjectNode> byFile = new HashMap<>();
        Io.read(app.resolve("quarkus-app-dependencies.txt")).lines().forEach(line -> {
            String[] parts = line.split(":");
            String group = parts[0];
            String name = parts[1];
            String classifier = parts[2];
            String version = parts[4];
            byFile.put(
                    "%s.%s-%s%s.jar".formatted(group, name, version, classifier.isEmpty() ? "" : "-" + classifier),
                    artifact("library", group, name, classifier, version));
        });
        ArrayNode libraries = Trees.yaml("{}").arrayNode();
        for (Path jar : Archive.filesUnder(app.resolve("lib"))) {
            ObjectNode library = byFile.get(jar.getFileName().toString());
            if (library == null) {
                throw new IllegalStateException("quarkus-app-dependencies.txt does not list " + jar);
            }
            libraries.add(hashed(library, jar));
        }
        return libraries;
    }

    private static ObjectNode artifact(String type, String group, String name, String classifier, String version) {
        String qualifier = classifier.isEmpty() ? "" : "?classifier=" + classifier;
        return component(type, name)
                .put("group", group)
                .put("version", version)
                .put("purl", "pkg:maven/%s/%s@%s%s".formatted(group, name, version, qualifier));
    }

    private static ObjectNode component(String type, String name) {
        return Trees.yaml("{}").put("type", type).put("name", name);
    }

    private static ObjectNode hashed(ObjectNode component, Path file) {
        component.putArray("hashes").addObject().put("alg", "SHA-256").put("content", Checksums.of(file));
        return component;
    }
}
