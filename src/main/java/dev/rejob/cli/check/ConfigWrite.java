package dev.rejob.cli.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.check.manifest.Deploy;
import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.watch.ConfigSource;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A ConfigMap or Secret that a Job's pod reads and the deploy writes, and what that does to the keys that the pod takes.
 *
 * @param stored it is there now, and may be read
 */
record ConfigWrite(ConfigSource source, Manifest manifest, boolean stored, Effect effect) {
    private static final List<String> STORED_FIELDS = List.of("data", "binaryData");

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
        reader.uses()
                .forEach((source, use) -> in.deploy().manifests().find(source).ifPresent(wanted -> {
                    Optional<JsonNode> previous =
                            in.deploy().lastWritten(wanted).map(Manifest::json);
                    Optional<JsonNode> live = in.target().liveConfig(source);
                    Predicate<String> counts = key -> use.takes(key) && !ignored.coversKey(source.toString(), key);
                    writes.add(new ConfigWrite(
                            source,
                            wanted,
                            live.isPresent(),
                            effect(wanted.json(), live, previous, counts, in.delivery())));
                }));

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

    private static Effect effect(
            JsonNode wanted,
            Optional<JsonNode> live,
            Optional<JsonNode> previous,
            Predicate<String> use,
            Delivery delivery) {
        if (live.isEmpty()) {
            if (previous.isEmpty()) {
                return Effect.UNKNOWN;
            }
            return taken(previous.get(), use).equals(taken(wanted, use)) ? Effect.RESTORES : Effect.CHANGES;
        }
        Map<String, String> before = taken(live.get(), use);
        Map<String, String> after = taken(wanted, use);
        if (!replaces(wanted, delivery)) {
            // A patch leaves the keys that others have put there, such as a certificate that a Job filled in.
            Set<String> own = ownKeys(live.get(), previous, delivery.manager());
            before.forEach((key, value) -> {
                if (!own.contains(key)) {
                    after.putIfAbsent(key, value);
                }
            });
        }
        return before.equals(after) ? Effect.NONE : Effect.CHANGES;
    }

    private static boolean replaces(JsonNode wanted, Delivery delivery) {
        return delivery.replace()
                || delivery.hook(wanted).filter(Hook::deletedFirst).isPresent();
    }

    /** The keys that go when the manifest drops them. One that came as {@code stringData} never does. */
    private static Set<String> ownKeys(JsonNode live, Optional<JsonNode> previous, String manager) {
        JsonNode metadata = live.path("metadata");
        JsonNode lastApplied = metadata.path("annotations").path(Deploy.LAST_APPLIED);
        Set<String> keys = new HashSet<>();
        for (String field : STORED_FIELDS) {
            if (previous.isPresent()) {
                previous.get().path(field).fieldNames().forEachRemaining(keys::add);
            } else if (lastApplied.isTextual()) {
                Json.parse(lastApplied.textValue()).path(field).fieldNames().forEachRemaining(keys::add);
            } else if (metadata.has("managedFields")) {
                Json.items(metadata.path("managedFields"))
                        .filter(entry -> Json.text(entry.path("manager")).equals(manager))
                        .forEach(entry -> entry.at("/fieldsV1/f:" + field)
                                .fieldNames()
                                .forEachRemaining(key -> keys.add(key.replaceFirst("^f:", ""))));
            } else {
                // An earlier manifest, which stands in for the live object.
                live.path(field).fieldNames().forEachRemaining(keys::add);
            }
        }
        return keys;
    }

    /** The keys that the pod uses, with their values as the API server stores them. */
    private static Map<String, String> taken(JsonNode object, Predicate<String> use) {
        Map<String, String> content = Json.stringMap(object.path("data"));
        content.putAll(Json.stringMap(object.path("binaryData")));
        Json.stringMap(object.path("stringData"))
                .forEach((key, text) -> content.put(key, Base64.getEncoder().encodeToString(text.getBytes(UTF_8))));
        content.keySet().removeIf(use.negate());
        return content;
    }
}
