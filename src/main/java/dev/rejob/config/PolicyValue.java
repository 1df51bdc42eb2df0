package dev.rejob.config;

import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputNode;
import dev.rejob.core.policy.InvalidValueException;
import dev.rejob.core.policy.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A node of the policy file that insists on its shape.
 *
 * @param what names it in an error
 */
record PolicyValue(String file, int line, String what, InputNode node) {

    interface Parser<T> {
        T parse(String text) throws InvalidValueException;
    }

    InputException error(String cause) {
        return new InputException(file, line, cause);
    }

    /** The fields of a map, whatever their keys. */
    Map<String, PolicyValue> fields() throws InputException {
        if (!(node instanceof InputNode.Mapping map)) {
            throw misshapen("a map of keys and values");
        }
        Map<String, PolicyValue> fields = new LinkedHashMap<>();
        map.fields()
                .forEach((key, field) ->
                        fields.put(key, new PolicyValue(file, field.line(), Spelling.quote(key), field.value())));
        return fields;
    }

    /** The sections are some of the known keys, each with the keys that stand under it. */
    Map<String, PolicyValue> fields(List<String> known, Map<String, List<String>> sections) throws InputException {
        Map<String, PolicyValue> fields = fields();
        for (Map.Entry<String, PolicyValue> field : fields.entrySet()) {
            String key = field.getKey();
            if (!known.contains(key)) {
                String advice = known.stream()
                        .filter(section ->
                                sections.getOrDefault(section, List.of()).contains(key))
                        .findFirst()
                        .map(section -> "indent it under " + Spelling.quote(section) + ".")
                        .orElseGet(() -> Spelling.advice(key, known));
                throw field.getValue().error("unknown key " + Spelling.quote(key) + " in " + what + "; " + advice);
            }
        }
        return fields;
    }

    /** For a map whose keys would belong beside it if they are among those of its parent. */
    Map<String, PolicyValue> fields(List<String> known, List<String> ofParent) throws InputException {
        for (Map.Entry<String, PolicyValue> field : fields().entrySet()) {
            if (!known.contains(field.getKey()) && ofParent.contains(field.getKey())) {
                throw field.getValue()
                        .error(field.getValue().what() + " is indented too far; it stands beside " + what
                                + ", not under it.");
            }
        }
        return fields(known, Map.of());
    }

    List<PolicyValue> items(String whatEach) throws InputException {
        if (!(node instanceof InputNode.Sequence list)) {
            throw misshapen("a list, with \"- \" before each entry");
        }
        return list.items().stream()
                .map(item -> new PolicyValue(file, item.line(), whatEach, item))
                .toList();
    }

    /** A single value counts as a list of one. */
    List<PolicyValue> oneOrMany() throws InputException {
        return node instanceof InputNode.Sequence ? items(what) : List.of(this);
    }

    /** As typed, so that a namespace may be called {@code no} and a version {@code 1.10}. */
    String text() throws InputException {
        if (!(node instanceof InputNode.Scalar scalar) || scalar.isNull()) {
            throw misshapen("a single value");
        }
        return scalar.text();
    }

    String text(Pattern valid, String advice) throws InputException {
        String text = text();
        if (!valid.matcher(text).matches()) {
            throw error(what + ": " + Spelling.quote(text) + " is not valid; " + advice);
        }
        return text;
    }

    /** Like {@link #text()}, with each of YAML's booleans spelled {@code true} or {@code false}. */
    String word() throws InputException {
        String text = text();
        return node.toJson().isBoolean() ? node.toJson().asText() : text;
    }

    <T> T parse(String text, Parser<T> parser) throws InputException {
        try {
            return parser.parse(text);
        } catch (InvalidValueException e) {
            throw error(what + ": " + e.getMessage());
        }
    }

    private InputException misshapen(String expected) {
        return error(what + (node.isNull() ? " has no value; it must be " : " must be ") + expected + ".");
    }
}
