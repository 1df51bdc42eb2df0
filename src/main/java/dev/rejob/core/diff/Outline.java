package dev.rejob.core.diff;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Generated;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.IgnoreChanges;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;

/**
 * A Job's immutable fields, with a digest in place of every value but images, labels and timestamps. It is safe to store
 * where the Job's readers can see it, and still tells what differs from a later Job, and whether that is to be ignored.
 */
public record Outline(ObjectNode spec) {
    private static final String OWN_NAME = "(the Job's name)";
    private static final int MOST_CHARACTERS = 64 * 1024;
    private static final int MOST_ENV_ENTRIES = 200;

    /** The digest must be keyed, since the values may be passwords. */
    public static Outline of(Job job, UnaryOperator<String> digest) {
        ObjectNode fields = Generated.immutableFields(job);
        ObjectNode spec = hidden(fields, GoType.PLAIN, digest);
        ObjectNode template = spec.putObject("template");
        template.set("metadata", metadata(fields.at("/template/metadata"), job.name(), digest));
        JsonNode pod = fields.at("/template/spec");
        ObjectNode podOutline = hidden(pod, GoType.SPEC, digest);
        for (String list : List.of("initContainers", "containers")) {
            ArrayNode containers = podOutline.putArray(list);
            Json.items(pod.path(list)).forEach(container -> containers.add(container(container, digest)));
        }
        template.set("spec", podOutline);
        String whole = GoType.PLAIN.canonical(template);
        return new Outline(whole.length() > MOST_CHARACTERS ? spec.put("template", digest.apply(whole)) : spec);
    }

    public Diff to(Outline later) {
        return new Diff(asJob(), later.asJob(), Differ.compare(spec, later.spec));
    }

    /** With the other's count of completions, which can change while an Indexed Job runs. */
    public Outline withCompletionsOf(Outline other) {
        ObjectNode changed = Json.object().setAll(spec);
        Json.copyField(other.spec, changed, "completions");
        return new Outline(changed);
    }

    /** Returns an outline that differs from that of every Job. */
    public Outline withUnknownCompletions() {
        return withCompletionsOf(new Outline(Json.object().put("completions", "unknown")));
    }

    /** A line for each change that is not ignored, with its values where they are no digests. */
    public List<String> describeChangesTo(Outline later, IgnoreChanges ignored) {
        Diff diff = to(later).without(ignored);
        ChangeText words = new ChangeText(diff);
        return diff.changes().stream()
                .map(change -> change.isLabel() || change.last().equals("image")
                        ? words.describe(List.of(change))
                        : ChangeText.sign(change.kind()) + " " + change.subject())
                .toList();
    }

    private Job asJob() {
        return new Job(Json.object().set("spec", spec));
    }

    private static ObjectNode metadata(JsonNode metadata, String name, UnaryOperator<String> digest) {
        UnaryOperator<String> anonymous = value -> !name.isEmpty() && value.equals(name) ? OWN_NAME : value;
        ObjectNode outline = hidden(metadata, GoType.EMBEDDED, digest);
        if (Json.text(metadata.path("name")).equals(name)) {
            outline.remove("name");
        }
        ObjectNode labels = outline.putObject("labels");
        Json.stringMap(metadata.path("labels")).forEach((key, value) -> labels.put(key, anonymous.apply(value)));
        ObjectNode annotations = outline.putObject("annotations");
        Json.stringMap(metadata.path("annotations"))
                .forEach((key, value) -> annotations.put(
                        key,
                        IgnoreChanges.COSMETIC.coversAnnotation(key, value, value)
                                ? value
                                : digest.apply(anonymous.apply(value))));
        return outline;
    }

    private static ObjectNode container(JsonNode container, UnaryOperator<String> digest) {
        ObjectNode outline = hidden(container, GoType.PLAIN, digest);
        Json.copyField(container, outline, "name");
        Json.copyField(container, outline, "image");
        JsonNode env = container.path("env");
        if (env.size() <= MOST_ENV_ENTRIES) {
            Set<String> names =
                    Json.items(env).map(entry -> Json.text(entry.path("name"))).collect(toSet());
            ArrayNode entries = outline.putArray("env");
            for (JsonNode entry : env) {
                // Whether another order gives other values depends on the references.
                String references = Ignoring.REFERENCE
                        .matcher(Json.text(entry.path("value")))
                        .results()
                        .filter(reference -> names.contains(reference.group(1)))
                        .map(MatchResult::group)
                        .collect(joining());
                entries.addObject()
                        .put("name", Json.text(entry.path("name")))
                        .put("value", digest.apply(GoType.PLAIN.canonical(entry)) + references);
            }
        }
        return outline;
    }

    private static ObjectNode hidden(JsonNode struct, GoType type, UnaryOperator<String> digest) {
        ObjectNode outline = Json.object();
        struct.properties().forEach(field -> {
            GoType fieldType = type.of(field.getKey());
            if (!fieldType.isNothing(field.getValue())) {
                outline.put(field.getKey(), digest.apply(fieldType.canonical(field.getValue())));
            }
        });
        return outline;
    }
}
