package dev.rejob.proof.forecast;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.sandbox.Trees;
import java.util.Base64;
import java.util.Locale;

/**
 * A ConfigMap or Secret that a Job reads, with the keys {@code used} and {@code spare}.
 *
 * @param field {@code data} or {@code stringData}
 * @param change what the last deploy does to it
 */
record DrawnConfig(String kind, String name, String field, Reading reading, Place place, Change change) {

    enum Reading {
        ONE_KEY,
        ALL_KEYS,
        ONE_FILE
    }

    enum Place {
        /** Among the manifests, ahead of the Job. */
        AHEAD,
        BEHIND,
        /** Not among the manifests: someone else writes it. */
        APART,
        LIGHT_HOOK,
        HEAVY_HOOK,
        /** Of the Job's own weight, so that their names decide. */
        EQUAL_HOOK,
        /** Helm deletes it after each deploy. */
        PASSING_HOOK;

        boolean hook() {
            return name().endsWith("HOOK");
        }
    }

    enum Change {
        NONE,
        USED_KEY,
        SPARE_KEY,
        SPARE_KEY_DROPPED
    }

    static DrawnConfig draw(Dice dice, String job, Pipeline pipeline) {
        boolean secret = dice.chance(50);
        Place place = pipeline.helm() && dice.chance(55)
                ? dice.any(Place.LIGHT_HOOK, Place.LIGHT_HOOK, Place.HEAVY_HOOK, Place.EQUAL_HOOK, Place.PASSING_HOOK)
                : dice.any(Place.AHEAD, Place.AHEAD, Place.BEHIND, Place.APART);
        return new DrawnConfig(
                secret ? "Secret" : "ConfigMap",
                dice.any("a-", "z-") + job,
                secret && dice.chance(50) ? "stringData" : "data",
                dice.any(Reading.values()),
                place,
                dice.chance(30) ? Change.USED_KEY : dice.any(Change.values()));
    }

    /** As {@code ignore-changes} names it. */
    String word() {
        return kind.toLowerCase(Locale.ROOT) + "/" + name;
    }

    ObjectNode manifest(boolean changed, String events) {
        ObjectNode object = Trees.yaml("{apiVersion: v1, kind: %s, metadata: {name: %s}}".formatted(kind, name));
        Change made = changed ? change : Change.NONE;
        ObjectNode data = object.putObject(field).put("used", value(made == Change.USED_KEY ? "new" : "old"));
        if (made != Change.SPARE_KEY_DROPPED) {
            data.put("spare", value(made == Change.SPARE_KEY ? "new" : "old"));
        }
        if (place.hook()) {
            object.withObject("/metadata/annotations")
                    .put("helm.sh/hook", events)
                    .put(
                            "helm.sh/hook-weight",
                            place == Place.HEAVY_HOOK ? "9" : place == Place.EQUAL_HOOK ? "0" : "-9")
                    .put(
                            "helm.sh/hook-delete-policy",
                            place == Place.PASSING_HOOK
                                    ? "before-hook-creation,hook-succeeded"
                                    : "before-hook-creation");
        }
        return object;
    }

    private String value(String text) {
        return kind.equals("Secret") && field.equals("data")
                ? Base64.getEncoder().encodeToString(text.getBytes(UTF_8))
                : text;
    }

    void readBy(ObjectNode job) {
        ObjectNode pod = job.withObject("/spec/template/spec");
        ObjectNode container = pod.withObject("/containers/0");
        boolean secret = kind.equals("Secret");
        String stem = secret ? "secret" : "configMap";
        switch (reading) {
            case ONE_KEY ->
                container
                        .withArray("env")
                        .add(Trees.yaml(
                                "{name: USED, valueFrom: {%sKeyRef: {name: %s, key: used}}}".formatted(stem, name)));
            case ALL_KEYS ->
                container.withArray("envFrom").add(Trees.yaml("{%sRef: {name: %s}}".formatted(stem, name)));
            case ONE_FILE ->
                pod.withArray("volumes")
                        .add(Trees.yaml("{name: config, %s: {%s: %s, items: [{key: used, path: used}]}}"
                                .formatted(stem, secret ? "secretName" : "name", name)));
        }
    }
}
