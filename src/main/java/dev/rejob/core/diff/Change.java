package dev.rejob.core.diff;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * One difference between two Jobs. A side that has no value holds a missing node.
 *
 * @param path the way from {@code spec} to the value
 */
public record Change(Kind kind, List<Step> path, JsonNode before, JsonNode after) {
    public enum Kind {
        ADDED,
        REMOVED,
        MODIFIED,
        /** The list has the same items, or the same surviving items, in another order. */
        REORDERED
    }

    /** A step into a struct's field, a map's key, or a list's item, which goes by its name or else its index. */
    public record Step(Into into, String name) {}

    public enum Into {
        FIELD,
        KEY,
        ITEM
    }

    /** The immutable field of {@code spec} that this change lies in. */
    public String field() {
        return name(0);
    }

    /** What has changed, without its values. */
    public String subject() {
        return ChangeText.subject(field().equals("template") && path.size() > 2 ? path.subList(2, path.size()) : path);
    }

    public boolean isLabel() {
        return isTemplateMetadata("labels");
    }

    public boolean isAnnotation() {
        return isTemplateMetadata("annotations");
    }

    /** Whether it lies inside one container, as opposed to adding or removing one. */
    public boolean isInContainer() {
        return path.size() > 4 && (name(2).equals("containers") || name(2).equals("initContainers"));
    }

    boolean isPodField(String field) {
        return path.size() > 2 && name(0).equals("template") && name(1).equals("spec") && name(2).equals(field);
    }

    boolean isEnvOrder() {
        return kind == Kind.REORDERED && isInContainer() && last().equals("env");
    }

    String name(int depth) {
        return path.get(depth).name();
    }

    public String last() {
        return name(path.size() - 1);
    }

    private boolean isTemplateMetadata(String map) {
        return path.size() == 4 && name(1).equals("metadata") && name(2).equals(map);
    }

    /** Leaves out the values, which may be secret. */
    @Override
    public String toString() {
        return kind + " " + path.stream().map(Step::name).collect(joining("."));
    }
}
