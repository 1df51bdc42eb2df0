package dev.rejob.core.diff;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.diff.Change.Into;
import dev.rejob.core.diff.Change.Kind;
import dev.rejob.core.diff.Change.Step;
import dev.rejob.core.job.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts one change into words: the thing by the name its author knows it by, then the values. */
final class ChangeText {
    private static final int VALUE_WIDTH = 80;
    private static final int NAME_WIDTH = 100;
    private static final String HIDDEN = " (value hidden)";

    /** Lists and maps whose members read better with a noun than with a path. */
    private static final Map<String, String> NOUNS = Map.of(
            "containers", "container",
            "initContainers", "init container",
            "volumes", "volume",
            "volumeMounts", "mount",
            "env", "env",
            "labels", "label",
            "annotations", "annotation",
            "nodeSelector", "nodeSelector");

    private static final Set<String> UNSHOWN =
            Set.of("env", "httpHeaders", "command", "args", "options", "volumeAttributes", "annotations");

    private final Diff diff;
    private @Nullable Redactor redactor;

    ChangeText(Diff diff) {
        this.diff = diff;
    }

    /** Describes changes that are the same but for the container they lie in. */
    String describe(List<Change> repeats) {
        Change change = repeats.get(0);
        List<Step> path = change.path();
        List<String> containers = change.isInContainer()
                ? repeats.stream().map(repeat -> repeat.name(3)).distinct().toList()
                : List.of();
        String subject = containers.size() > 1
                ? several(containers) + ": " + subject(path.subList(4, path.size()))
                : change.subject();
        return sign(change.kind()) + " " + subject + values(change);
    }

    static String sign(Kind kind) {
        return switch (kind) {
            case ADDED -> "+";
            case REMOVED -> "-";
            case MODIFIED, REORDERED -> "~";
        };
    }

    private static String several(List<String> containers) {
        return containers.size() > 3
                ? containers.size() + " containers"
                : "containers " + Text.clip(String.join(", ", containers), NAME_WIDTH);
    }

    static String subject(List<Step> path) {
        StringBuilder text = new StringBuilder();
        String separator = "";
        for (int i = 0; i < path.size(); i++) {
            Step step = path.get(i);
            String noun = NOUNS.get(step.name());
            if (noun != null && step.into() == Into.FIELD && i + 1 < path.size()) {
                i++;
                text.append(separator)
                        .append(noun)
                        .append(' ')
                        .append(Text.clip(path.get(i).name(), NAME_WIDTH));
                separator = ": ";
            } else {
                String name = Text.clip(step.name(), NAME_WIDTH);
                text.append(step.into() == Into.ITEM ? "[" + name + "]" : separator + name);
                separator = ".";
            }
        }
        return text.toString();
    }

    private String values(Change change) {
        JsonNode before = change.before();
        JsonNode after = change.after();
        JsonNode only = change.kind() == Kind.REMOVED ? before : after;
        boolean key = change.path().get(change.path().size() - 1).into() == Into.KEY;
        if (change.kind() == Kind.REORDERED) {
            return " (order changed)";
        }
        if (liesIn(change, "env")) {
            return envSources(change, only);
        }
        if (liesIn(change, "httpHeaders") || (key && Credentials.isName(change.last()))) {
            return HIDDEN;
        }
        if (diff.before().argumentsHidden() && (liesIn(change, "command") || liesIn(change, "args"))) {
            return HIDDEN;
        }
        if (isLines(before) || isLines(after)) {
            return LineDiff.describe(before, after, redactor());
        }
        if (change.kind() != Kind.MODIFIED) {
            return (key ? "=" : " ") + Text.clip(value(change, only).toString(), VALUE_WIDTH);
        }
        Excerpt old = value(change, before);
        Excerpt fresh = value(change, after);
        String was = old.opposite(fresh).toString();
        String now = fresh.opposite(old).toString();
        return was.equals(now) && was.contains(Excerpt.MASK) ? HIDDEN : arrow(was, now);
    }

    private static String arrow(String was, String now) {
        return " " + Text.clipAtDifference(was, now, VALUE_WIDTH) + " -> "
                + Text.clipAtDifference(now, was, VALUE_WIDTH);
    }

    private static boolean liesIn(Change change, String field) {
        return change.path().contains(new Step(Into.FIELD, field));
    }

    private static boolean isLines(JsonNode value) {
        return value.isArray() || Json.text(value).contains("\n");
    }

    /** Where a variable comes from is no secret; what it is set to may be. */
    private static String envSources(Change change, JsonNode only) {
        if (!change.before().has("valueFrom") && !change.after().has("valueFrom")) {
            return HIDDEN;
        }
        if (change.kind() != Kind.MODIFIED) {
            return " from " + Text.clip(envSource(only), VALUE_WIDTH);
        }
        return arrow(envSource(change.before()), envSource(change.after()));
    }

    private static String envSource(JsonNode entry) {
        return entry.path("valueFrom")
                .propertyStream()
                .findFirst()
                .map(source -> source.getKey() + " " + outline(source.getValue(), 1))
                .orElse(HIDDEN.strip());
    }

    private Excerpt value(Change change, JsonNode value) {
        if (value.isObject()) {
            return value.path("image").isTextual()
                    ? Excerpt.of("(" + value.path("image").asText() + ")")
                    : redactor().line(outline(value, 3));
        }
        if (!value.isTextual()) {
            return Excerpt.of(value.asText());
        }
        // An image or a label is a name, and stays readable even if a variable such as VERSION repeats its tag.
        boolean name = change.last().equals("image") || change.isLabel();
        return value.asText().isEmpty()
                ? Excerpt.of("\"\"")
                : name ? Excerpt.of(value.asText()) : redactor().line(value.asText());
    }

    /** The top of a struct in YAML's flow style, without the parts that hold secrets or a command line. */
    private static String outline(JsonNode node, int depth) {
        if (node.isValueNode()) {
            return node.asText();
        }
        if (depth == 0 && !node.isEmpty()) {
            return "...";
        }
        if (node.isArray()) {
            return node.valueStream()
                    .limit(8)
                    .map(item -> outline(item, depth - 1))
                    .collect(joining(", ", "[", "]"));
        }
        return node.propertyStream()
                .limit(8)
                .map(field -> field.getKey() + " "
                        + (UNSHOWN.contains(field.getKey()) ? "..." : outline(field.getValue(), depth - 1)))
                .collect(joining(", ", "{", "}"));
    }

    /** Most diffs show only names, and never pay for gathering the env values. */
    private Redactor redactor() {
        if (redactor == null) {
            redactor = new Redactor(diff.before(), diff.after());
        }
        return redactor;
    }
}
