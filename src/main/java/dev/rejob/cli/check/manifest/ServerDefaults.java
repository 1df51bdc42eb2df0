package dev.rejob.cli.check.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.config.yaml.KeyRules;
import dev.rejob.core.diff.ImageName;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fills in a Job as the API server does on every write, so that a manifest compares with a live Job, and a manifest that
 * spells a default out with one that does not. A test holds it against the real server.
 */
public final class ServerDefaults {
    private static final JsonNode FIXED = fixedDefaults();
    /** The quantities that can be finer than a thousandth. */
    private static final Pattern FRACTION = Pattern.compile("(\\d{1,20}(?:\\.\\d{1,20})?(?:E-\\d)?)([num]?)");

    private static final Map<String, Integer> PLACES = Map.of("m", 3, "u", 6, "n", 9);

    private ServerDefaults() {}

    public static Job apply(Job job) {
        return job.edit(json -> {
            ZeroValues.drop(json, "");
            ObjectNode spec = Json.objectAt(json, "spec");
            jobSpec(spec);
            podSpec(Json.objectAt(spec, "template", "spec"));
            fill(spec, FIXED);
            JsonNode podLabels = spec.at("/template/metadata/labels");
            if (json.at("/metadata/labels").isEmpty() && !podLabels.isEmpty()) {
                Json.objectAt(json, "metadata").set("labels", podLabels.deepCopy());
            }
        });
    }

    static String pullPolicy(String image) {
        ImageName name = ImageName.of(image);
        boolean bare = name.tag().isEmpty() && name.digest().isEmpty() && !image.isEmpty();
        return bare || name.tag().equals("latest") ? "Always" : "IfNotPresent";
    }

    private static void jobSpec(ObjectNode spec) {
        if (!spec.has("parallelism")) {
            spec.putIfAbsent("completions", IntNode.valueOf(1));
        }
        spec.putIfAbsent("backoffLimit", IntNode.valueOf(spec.has("backoffLimitPerIndex") ? Integer.MAX_VALUE : 6));
        fill(spec, "podReplacementPolicy", spec.has("podFailurePolicy") ? "Failed" : "TerminatingOrFailed");
    }

    private static void podSpec(ObjectNode pod) {
        pod.putIfAbsent("securityContext", Json.object());
        JsonNode account = pod.has("serviceAccountName") ? pod.get("serviceAccountName") : pod.get("serviceAccount");
        if (account != null) {
            pod.set("serviceAccountName", account);
            pod.set("serviceAccount", account);
        }
        pod.path("initContainers").forEach(ServerDefaults::container);
        pod.path("containers").forEach(ServerDefaults::container);
        pod.path("volumes").forEach(ServerDefaults::volume);
    }

    private static void container(JsonNode container) {
        fill(container, "imagePullPolicy", pullPolicy(Json.text(container.path("image"))));
        container.path("resources").forEach(ServerDefaults::roundUpToMillis);
    }

    private static void roundUpToMillis(JsonNode amounts) {
        for (Map.Entry<String, JsonNode> amount : amounts.properties()) {
            Matcher fraction = FRACTION.matcher(amount.getValue().asText());
            if (fraction.matches()) {
                BigDecimal exact =
                        new BigDecimal(fraction.group(1)).movePointLeft(PLACES.getOrDefault(fraction.group(2), 0));
                BigDecimal rounded = exact.setScale(3, RoundingMode.UP);
                if (rounded.compareTo(exact) != 0) {
                    amount.setValue(TextNode.valueOf(rounded.unscaledValue() + "m"));
                }
            }
        }
    }

    private static void volume(JsonNode volume) {
        if (volume instanceof ObjectNode named && named.size() == 1) {
            named.putObject("emptyDir");
        }
        fill(volume.path("image"), "pullPolicy", pullPolicy(Json.text(volume.at("/image/reference"))));
    }

    private static void fill(JsonNode parent, String field, String value) {
        fill(parent, Json.object().put(field, value));
    }

    /** A default applies only where its parent is there, and to each item of a list. */
    private static void fill(JsonNode node, JsonNode defaults) {
        Json.items(node).forEach(item -> fill(item, defaults));
        if (node instanceof ObjectNode object) {
            defaults.forEachEntry((field, value) -> {
                if (value.isObject()) {
                    fill(object.path(field), value);
                } else {
                    object.putIfAbsent(field, value);
                }
            });
        }
    }

    private static JsonNode fixedDefaults() {
        String name = "server-defaults.yaml";
        try (InputStream in = ServerDefaults.class.getResourceAsStream(name)) {
            return InputFile.of(name, in).documents(KeyRules.STRICT).get(0).toJson();
        } catch (IOException | InputException e) {
            throw new IllegalStateException(e);
        }
    }
}
