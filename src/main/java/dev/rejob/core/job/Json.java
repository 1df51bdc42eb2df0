package dev.rejob.core.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Small helpers for JSON trees. */
public final class Json {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .addModules(new Jdk8Module(), new JavaTimeModule())
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_ABSENT, JsonInclude.Include.ALWAYS))
            .build();

    private Json() {}

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    /** A Kubernetes object that has nothing but its name yet. */
    public static ObjectNode named(String name) {
        return object().set("metadata", object().put("name", name));
    }

    public static ArrayNode array() {
        return JsonNodeFactory.instance.arrayNode();
    }

    /** The tree that the text holds, or a missing node if it is not JSON. */
    public static JsonNode parse(String text) {
        try {
            return MAPPER.readTree(text);
        } catch (JsonProcessingException notJson) {
            return MissingNode.getInstance();
        }
    }

    public static byte[] bytes(JsonNode node) {
        try {
            return MAPPER.writeValueAsBytes(node);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException("a JSON tree could not be written", e);
        }
    }

    /** Leaves out each component that is an empty {@code Optional}. */
    public static ObjectNode tree(Record value) {
        return MAPPER.valueToTree(value);
    }

    /** Empty unless the tree has every component of such a record, but for numbers, booleans and optional ones. */
    public static <T extends Record> Optional<T> record(JsonNode tree, Class<T> type) {
        try {
            return Optional.ofNullable(MAPPER.treeToValue(tree, type));
        } catch (JsonProcessingException other) {
            return Optional.empty();
        }
    }

    /** The text of an annotation: the version of its format as {@code v}, and then the record. */
    public static String encode(int version, Record value) {
        return object().put("v", version).setAll(tree(value)).toString();
    }

    /** Empty unless {@link #encode} has written the text, in that version. */
    public static <T extends Record> Optional<T> decode(String text, int version, Class<T> type) {
        JsonNode tree = parse(text);
        return tree.path("v").asInt() == version ? record(tree, type) : Optional.empty();
    }

    public static boolean absent(JsonNode node) {
        return node.isMissingNode() || node.isNull();
    }

    /** A string's value; empty for anything else. */
    public static String text(JsonNode node) {
        return node.isTextual() ? node.textValue() : "";
    }

    /** The items of an array; none for anything else. */
    public static Stream<JsonNode> items(JsonNode node) {
        return node.isArray() ? node.valueStream() : Stream.empty();
    }

    public static List<String> strings(JsonNode node) {
        return items(node).map(Json::text).toList();
    }

    public static Map<String, String> stringMap(JsonNode node) {
        Map<String, String> map = new LinkedHashMap<>();
        node.properties().forEach(entry -> map.put(entry.getKey(), text(entry.getValue())));
        return map;
    }

    public static Optional<Instant> time(JsonNode node) {
        try {
            return node.isTextual() ? Optional.of(Instant.parse(node.textValue())) : Optional.empty();
        } catch (DateTimeParseException notATime) {
            return Optional.empty();
        }
    }

    /** The object at the end of the path, made where it is absent or something else. */
    public static ObjectNode objectAt(ObjectNode root, String... path) {
        ObjectNode node = root;
        for (String field : path) {
            node = node.get(field) instanceof ObjectNode child ? child : node.putObject(field);
        }
        return node;
    }

    /** Gives the target a copy of the source's field, or takes the field away if the source has none. */
    public static void copyField(JsonNode source, ObjectNode target, String field) {
        if (source.has(field)) {
            target.set(field, source.get(field).deepCopy());
        } else {
            target.remove(field);
        }
    }

    public static void remove(JsonNode parent, Collection<String> fields) {
        if (parent instanceof ObjectNode object) {
            object.remove(fields);
        }
    }
}
