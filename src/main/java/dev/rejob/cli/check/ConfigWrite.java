package dev.rejob.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.check.manifest.FieldSet;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.watch.ConfigSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A ConfigMap or Secret that a Job's pod reads and the deploy writes, and what that does to the keys that the pod takes.
 *
 * @param stored it is there now, and may be read
 */
record ConfigWrite(ConfigSource source, Manifest manifest, boolean stored, Effect effect) {

    enum Effect {
        NONE,
        CHANGES,
        /** It is missing now, and comes back as Helm's last revision had it. */
        RESTORES,
        /** It is missing now or may not be read, so there is nothing to compare it with. */
        UNKNOWN
    }

    /** Finds the writes to what this Job or workload uses, sorted by name. */
    static List<ConfigWrite> of(Manifest reader, IgnoreChanges ignored, JobInDeploy in) {
        List<ConfigWrite> writes = new ArrayList<>();
        reader.uses().forEach((source, use) -> {
            in.deploy().manifests().find(source).ifPresent(wanted -> {
                Optional<Manifest> live = in.target().liveConfig(source);
                Predicate<String> counts = key -> use.takes(key) && !ignored.coversKey(source.toString(), key);
                writes.add(new ConfigWrite(source, wanted, live.isPresent(), effect(wanted, live, counts, in)));
            });
        });
        writes.sort(Comparator.comparing(ConfigWrite::name));
        return writes;
    }

    static String names(List<ConfigWrite> writes, String conjunction) {
        return writes.stream().map(write -> write.manifest().toString()).collect(Collectors.joining(conjunction));
    }

    /** The source's name in a {@link dev.rejob.core.decision.DeployPlan}. */
    String name() {
        return source.toString();
    }

    private static Effect effect(Manifest wanted, Optional<Manifest> live, Predicate<String> counts, JobInDeploy in) {
        Optional<Manifest> previous = in.method().lastWritten(wanted);
        Map<String, String> after = wanted.content(counts);
        if (live.isEmpty()) {
            return previous.map(last -> last.content(counts).equals(after) ? Effect.RESTORES : Effect.CHANGES)
                    .orElse(Effect.UNKNOWN);
        }
        if (!in.replaces() && !in.delivery().recreatesHook(wanted)) {
            // A patch leaves the keys that others have put there, such as a certificate that a Job filled in.
            Set<String> own = Stream.of("data", "binaryData")
                    .flatMap(field -> ownKeys(field, live.get().json(), previous, in.manager()))
                    .collect(Collectors.toSet());
            live.get().content(counts.and(key -> !own.contains(key))).forEach(after::putIfAbsent);
        }
        return live.get().content(counts).equals(after) ? Effect.NONE : Effect.CHANGES;
    }

    /** The keys that go when the manifest drops them. One that came as {@code stringData} never does. */
    private static Stream<String> ownKeys(String field, JsonNode live, Optional<Manifest> previous, String manager) {
        JsonNode metadata = live.path("metadata");
        JsonNode lastApplied = metadata.path("annotations").path(Job.LAST_APPLIED);
        // Without any of the three, it is an earlier manifest, which stands in for the live object.
        JsonNode written = live;
        if (previous.isPresent()) {
            written = previous.get().json();
        } else if (lastApplied.isTextual()) {
            written = Json.parse(lastApplied.textValue());
        } else if (metadata.has("managedFields")) {
            return Json.items(metadata.path("managedFields"))
                    .filter(entry -> Json.text(entry.path("manager")).equals(manager))
                    .flatMap(entry -> FieldSet.keys(entry, "/f:" + field));
        }
        return written.path(field).propertyStream().map(Map.Entry::getKey);
    }
}
