package dev.rejob.dist;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Trees;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/**
 * What {@code docker/Dockerfile} builds, on a base of the trimmed runtime alone, so it needs no daemon, registry or root.
 * The archive is an OCI layout that also has the manifest of {@code docker save}.
 *
 * <p>jib-core 0.27 writes one of those two formats at a time, cannot set the sticky bit of {@code /tmp}, and copies the
 * runtime's symbolic links as files.
 */
record Image(Edition edition, String repository, Instant time, Path work) {
    private static final String OCI = "application/vnd.oci.image.";
    private static final String CONFIG = """
            os: linux
            config:
              User: "65532:65532"
              Env: [PATH=/opt/java/bin, MALLOC_ARENA_MAX=1]
              WorkingDir: /opt/rejob
              ExposedPorts: {8443/tcp: {}, 9000/tcp: {}}
              Entrypoint: [java, "@/opt/rejob/jvm.options", "-XX:AOTCache=/opt/rejob/rejob.aot", -jar, /opt/rejob/quarkus-run.jar]
              Cmd: [--help]
              Labels:
                org.opencontainers.image.title: Rejob
                org.opencontainers.image.description: An admission webhook for updates to Kubernetes Jobs
            rootfs: {type: layers}
            """;

    void write(TrimmedRuntime runtime, Path app, Path file) {
        Archive base = new Archive(time).add("opt/java", runtime.home()).folder("tmp", 01777);
        runtime.systemLibraries().forEach(library -> base.add(library.toString().substring(1), library));
        var layers = new ArrayList<>(List.of(base, new Archive(time).add("opt/rejob", app)));
        runtime.record(AotCache.SERVE, app, time, work)
                .ifPresent(cache -> layers.add(new Archive(time).add("opt/rejob/" + cache.getFileName(), cache)));
        write(layers, file);
    }

    void write(List<Archive> layers, Path file) {
        String name = repository + ":" + edition.version();
        Archive layout = new Archive(time).text("oci-layout", "{\"imageLayoutVersion\":\"1.0.0\"}");
        ObjectNode config =
                Trees.yaml(CONFIG).put("architecture", edition.arch()).put("created", time.toString());
        config.withObject("/config/Labels").put("org.opencontainers.image.version", edition.version());
        ObjectNode manifest = document("manifest");
        ObjectNode saved = Trees.yaml("{}");
        for (int i = 0; i < layers.size(); i++) {
            Path tar = layers.get(i).tar(work.resolve("layer-" + i + ".tar"));
            config.withArray("/rootfs/diff_ids").add("sha256:" + Checksums.of(tar));
            ObjectNode layer = blob(layout, "layer.v1.tar+gzip", gzip(tar));
            manifest.withArray("layers").add(layer);
            saved.withArray("Layers").add(pathOf(layer));
        }
        ObjectNode configBlob = blob(layout, "config.v1+json", Io.write(work.resolve("config"), config.toString()));
        manifest.set("config", configBlob);
        saved.put("Config", pathOf(configBlob)).withArray("RepoTags").add(name);

        ObjectNode entry = blob(layout, "manifest.v1+json", Io.write(work.resolve("manifest"), manifest.toString()));
        entry.putObject("annotations")
                .put("org.opencontainers.image.ref.name", edition.version())
                .put("io.containerd.image.name", name);
        ObjectNode index = document("index");
        index.withArray("manifests").add(entry);
        layout.text("index.json", index.toString())
                .text("manifest.json", "[" + saved + "]")
                .tar(file);
    }

    private static ObjectNode document(String kind) {
        return Trees.yaml("schemaVersion: 2").put("mediaType", OCI + kind + ".v1+json");
    }

    /** Returns its descriptor. */
    private static ObjectNode blob(Archive layout, String type, Path content) {
        ObjectNode descriptor = Trees.yaml("{}")
                .put("mediaType", OCI + type)
                .put("digest", "sha256:" + Checksums.of(content))
                .put("size", Io.call(() -> Files.size(content)));
        layout.add(pathOf(descriptor), content);
        return descriptor;
    }

    private static String pathOf(ObjectNode descriptor) {
        return "blobs/" + descriptor.path("digest").asText().replace(':', '/');
    }

    private static Path gzip(Path file) {
        Path packed = Path.of(file + ".gz");
        Io.call(() -> {
            try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed), 1 << 16)) {
                return Files.copy(file, out);
            }
        });
        return packed;
    }
}
