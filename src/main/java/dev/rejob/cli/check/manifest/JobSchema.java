package dev.rejob.cli.check.manifest;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputNode;
import dev.rejob.config.yaml.InputNode.Mapping;
import dev.rejob.config.yaml.InputNode.Scalar;
import dev.rejob.config.yaml.InputNode.Sequence;
import dev.rejob.core.diff.Text;
import dev.rejob.core.policy.Spelling;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Holds a Job's manifest against the types of Kubernetes' API. It refuses what no API server would decode, or what leaves
 * nothing to compare, and notes the fields that those types lack. The rest of validation is the server's.
 */
final class JobSchema {
    /** A Job's name also becomes the value of a label, which has 63 characters at most. */
    private static final Pattern NAME = Pattern.compile("[a-z0-9]([a-z0-9.-]{0,61}[a-z0-9])?");

    private static final Pattern QUANTITY =
            Pattern.compile("\\s*[+-]?(\\d++\\.?\\d*+|\\.\\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\\d+)?\\s*");
    /** A command or an env value may well hold a template for the pod to fill in. */
    private static final Pattern NEVER_A_TEMPLATE = Pattern.compile("(?!.*\\.env\\[).*\\.(name|namespace|image)");

    private static final Class<?> JOB = io.fabric8.kubernetes.api.model.batch.v1.Job.class;
    /** These only hold the parts that a new Kubernetes adds to. */
    private static final Set<Class<?>> COMPLETE = Set.of(JOB, ObjectMeta.class, PodTemplateSpec.class);
    /** What only a server writes. */
    private static final Set<String> UNCHECKED = Set.of("status", "metadata.managedFields");

    private static final Map<Class<?>, Map<String, Type>> FIELDS = new ConcurrentHashMap<>();

    final List<String> mistypedFields = new ArrayList<>();
    final List<String> newerFields = new ArrayList<>();
    private final String file;

    JobSchema(String file) {
        this.file = file;
    }

    void check(Mapping job) throws InputException {
        struct(job, JOB, "");
        Mapping metadata = required(job, "metadata");
        require(!(metadata.text("name") + metadata.text("generateName")).isEmpty(), metadata, "the Job has no name.");
        for (String key : List.of("name", "namespace")) {
            require(
                    metadata.text(key).isEmpty()
                            || NAME.matcher(metadata.text(key)).matches(),
                    metadata.get(key),
                    "\"" + key
                            + "\" must be at most 63 of a-z, 0-9, \"-\" and \".\", and start and end with a letter or digit.");
        }
        Mapping pod = required(required(required(job, "spec"), "template"), "spec");
        require(
                pod.get("containers") instanceof Sequence list && !list.items().isEmpty(),
                pod,
                "the Job has no containers.");
    }

    private void struct(Mapping map, Class<?> type, String prefix) throws InputException {
        Map<String, Type> known = FIELDS.computeIfAbsent(type, JobSchema::fieldsOf);
        for (InputNode.Field field : map.fields().values()) {
            String path = prefix + field.key();
            Type fieldType = known.get(field.key());
            if (fieldType == null) {
                Optional<String> meant = Spelling.nearlySame(field.key(), List.copyOf(known.keySet()));
                String hint = meant.map("; did you mean \"%s\"?"::formatted).orElse("");
                (meant.isPresent() || COMPLETE.contains(type) ? mistypedFields : newerFields)
                        .add("unknown field \"%s\" (line %d%s)".formatted(Text.clip(path, 150), field.line(), hint));
            } else if (!UNCHECKED.contains(path)) {
                value(field.value(), fieldType, path, Spelling.quote(field.key()));
                boolean unrendered = field.value() instanceof Scalar word
                        && word.text().contains("{{")
                        && NEVER_A_TEMPLATE.matcher(path).matches();
                require(!unrendered, field.value(), "\"" + field.key() + "\" holds a {{ template }}. Render it first.");
            }
        }
    }

    private void value(InputNode node, Type type, String path, String what) throws InputException {
        if (node.isNull()) {
            return;
        }
        if (type instanceof ParameterizedType list && list.getRawType() == List.class) {
            require(node instanceof Sequence, node, what + " must be a list.");
            List<InputNode> items = ((Sequence) node).items();
            for (int i = 0; i < items.size(); i++) {
                value(items.get(i), list.getActualTypeArguments()[0], path + "[" + i + "]", "each item of " + what);
            }
        } else if (type == String.class) {
            require(node.toJson().isTextual(), node, what + " must be text. Put it in quotes.");
        } else if (type == Integer.class || type == Long.class) {
            require(node.toJson().isIntegralNumber(), node, what + " must be a whole number, without quotes.");
        } else if (type == Boolean.class) {
            require(node.toJson().isBoolean(), node, what + " must be true or false, without quotes.");
        } else if (type == Quantity.class) {
            require(
                    QUANTITY.matcher(node.toJson().asText()).matches(),
                    node,
                    what + " must be a quantity, such as 500m, 2 or 512Mi.");
        } else if (type != IntOrString.class) {
            require(node instanceof Mapping, node, what + " must be a map.");
            if (type instanceof ParameterizedType map) {
                for (InputNode.Field entry : ((Mapping) node).fields().values()) {
                    value(entry.value(), map.getActualTypeArguments()[1], path, Spelling.quote(entry.key()));
                }
            } else {
                struct((Mapping) node, (Class<?>) type, path + ".");
            }
        }
    }

    private static Map<String, Type> fieldsOf(Class<?> type) {
        return Stream.of(type.getDeclaredFields())
                .filter(field -> field.isAnnotationPresent(JsonProperty.class))
                .collect(Collectors.toMap(
                        field -> field.getAnnotation(JsonProperty.class).value(), field -> field.getGenericType()));
    }

    private Mapping required(Mapping parent, String key) throws InputException {
        require(!parent.get(key).isNull(), parent, "the Job lacks \"" + key + "\" here.");
        return (Mapping) parent.get(key);
    }

    private void require(boolean holds, InputNode node, String fault) throws InputException {
        if (!holds) {
            throw new InputException(file, node.line(), fault);
        }
    }
}
