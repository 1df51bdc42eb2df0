package dev.rejob.cli.check.helm;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.cli.check.manifest.ManifestSet;
import dev.rejob.cli.check.manifest.Manifests;
import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.core.job.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Helm's record of one revision, as it prints and stores it.
 *
 * @param manifest the objects, without the hooks
 * @param applyMethod empty before Helm 4
 * @param config the values
 */
record HelmRecord(
        String name,
        String namespace,
        int version,
        Optional<Info> info,
        Optional<String> manifest,
        Optional<List<Template>> hooks,
        @JsonProperty("apply_method") Optional<String> applyMethod,
        Optional<ObjectNode> chart,
        Optional<JsonNode> config) {
    record Info(String status) {}

    record Template(String path, String manifest) {}

    /** Helm prints what it pulls and updates ahead of the record, which is one line. */
    static HelmRecord in(String output) throws InputException {
        return output.lines()
                .flatMap(line -> Json.record(Json.parse(line), HelmRecord.class).stream())
                .findFirst()
                .orElseThrow(() ->
                        new InputException("helm", "gave no record of a release. Rejob needs Helm 3.13 or later."));
    }

    boolean hasStatus(String status) {
        return info.equals(Optional.of(new Info(status)));
    }

    boolean appliedServerSide() {
        return applyMethod.orElse("").equals("ssa");
    }

    ManifestSet objects() throws InputException {
        return new ManifestSet(Manifests.read(new InputFile("release " + name, manifest.orElse(""))), namespace);
    }

    ManifestSet hookObjects() throws InputException {
        List<Manifest> objects = new ArrayList<>();
        for (Template hook : hooks.orElse(List.of())) {
            objects.addAll(Manifests.read(new InputFile(hook.path(), hook.manifest())));
        }
        return new ManifestSet(objects, namespace);
    }

    /** The objects and the hooks. */
    List<Manifest> everything() throws InputException {
        return Stream.concat(objects().all().stream(), hookObjects().all().stream())
                .toList();
    }

    /** Leaves out the manifests and the values, which may hold passwords. */
    @Override
    public String toString() {
        return name + " " + version;
    }
}
