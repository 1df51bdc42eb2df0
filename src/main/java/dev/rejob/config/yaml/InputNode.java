package dev.rejob.config.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A value in a user's file, with the line on which it starts. */
public sealed interface InputNode {
    int line();

    /** The JSON that kubectl would send for it. */
    JsonNode toJson();

    /**
     * A string, number, boolean or null.
     *
     * @param text as typed, for readers to whom {@code 1.10} or {@code no} is a name
     */
    record Scalar(int line, String text, JsonNode toJson) implements InputNode {}

    /** A list. */
    record Sequence(int line, List<InputNode> items) implements InputNode {
        @Override
        public ArrayNode toJson() {
            return Json.array().addAll(items.stream().map(InputNode::toJson).toList());
        }
    }

    /** A map, in the order of the file. */
    record Mapping(int line, Map<String, Field> fields) implements InputNode {
        /** A key that is not there has a null. */
        public InputNode get(String key) {
            Field field = fields.get(key);
            return field == null ? new Scalar(line, "", NullNode.getInstance()) : field.value();
        }

        /** Empty unless the value is a string. */
        public String text(String key) {
            return Json.text(get(key).toJson());
        }

        @Override
        public ObjectNode toJson() {
            ObjectNode json = Json.object();
            fields.forEach((key, field) -> json.set(key, field.value().toJson()));
            return json;
        }
    }

    /**
     * An entry of a map, with the line of its key.
     *
     * @param overridden the last entry before it that has the same key
     */
    record Field(int line, String key, InputNode value, Optional<Field> overridden) {
        /** Says so if the key is given twice. */
        public Optional<String> repetition() {
            return overridden.map(earlier -> Spelling.quote(key) + " is already set on line " + earlier.line() + ".");
        }
    }

    /** The entries of this map, and of every map below. */
    default Stream<Field> allFields() {
        if (this instanceof Mapping map) {
            return map.fields().values().stream()
                    .flatMap(field ->
                            Stream.concat(Stream.of(field), field.value().allFields()));
        }
        return this instanceof Sequence list ? list.items().stream().flatMap(InputNode::allFields) : Stream.empty();
    }

    default boolean isNull() {
        return this instanceof Scalar scalar && scalar.toJson().isNull();
    }
}
