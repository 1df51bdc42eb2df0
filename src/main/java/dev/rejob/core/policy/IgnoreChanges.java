package dev.rejob.core.policy;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The changes that do not count as a change.
 *
 * @param items words such as {@code cosmetic}; globs such as {@code labels:app*}; and globs for what is no input in the
 *     proof for a skip: a ConfigMap or Secret, such as {@code secret/session}; one of its keys, such as
 *     {@code secret/app/salt}; what an image's tag stands for, such as {@code image/busybox}; or a {@code volume/},
 *     {@code service/} or {@code claim/}
 */
public record IgnoreChanges(List<String> items) {
    /** How the items are sorted, on which a policy's digest rests. The empty kind stands for every source. */
    private static final List<String> KINDS =
            List.of("cosmetic", "labels", "annotations", "", "env-order", "registry", "resources");

    public static final IgnoreChanges NONE = new IgnoreChanges(List.of());
    public static final IgnoreChanges COSMETIC = new IgnoreChanges(List.of("cosmetic"));

    private static final List<String> WORDS = List.of("cosmetic", "env-order", "registry", "resources");
    private static final Pattern KEY_GLOB = Pattern.compile("(labels|annotations):\\s*[\\w./*?-]{1,317}");

    private static final Pattern SOURCE_GLOB =
            Pattern.compile("(configmap|secret)/[a-z0-9.*?-]{1,253}(/[\\w.*?-]{1,253})?|image/[\\w./:*?-]{1,253}"
                    + "|(volume|service|claim)/[a-z0-9.*?-]{1,253}");

    public IgnoreChanges {
        items = items.stream()
                .distinct()
                .sorted(Comparator.comparingInt(IgnoreChanges::rank))
                .toList();
    }

    /** Reads a comma-separated list. An empty one ignores nothing. */
    public static IgnoreChanges parse(String text) throws InvalidValueException {
        List<String> items = new ArrayList<>();
        for (String part : text.split(",", -1)) {
            String item = part.strip();
            if (WORDS.contains(item)
                    || KEY_GLOB.matcher(item).matches()
                    || SOURCE_GLOB.matcher(item).matches()) {
                items.add(item.replaceAll("\\s", ""));
            } else if (!item.isEmpty()) {
                throw new InvalidValueException(Spelling.quote(item) + " is not valid; " + advice(item));
            }
        }
        return new IgnoreChanges(items);
    }

    /** Without the changes that may be the cure for a Job that has failed or cannot start. */
    public IgnoreChanges withoutPossibleFixes() {
        return new IgnoreChanges(items.stream()
                .filter(item -> !item.matches("registry|resources"))
                .toList());
    }

    private static int rank(String item) {
        String kind = item.split(":", -1)[0];
        return KINDS.indexOf(KINDS.contains(kind) ? kind : "");
    }

    private static String advice(String item) {
        String[] parts = item.split("[:=/]", 2);
        Optional<String> meant = parts.length == 1
                ? Spelling.close(item, WORDS)
                : Spelling.close(parts[0], List.of("labels", "annotations"))
                        .map(kind -> kind + ":" + parts[1])
                        .filter(KEY_GLOB.asMatchPredicate())
                        .or(() -> Spelling.close(parts[0], List.of("configmap", "secret", "volume", "service", "claim"))
                                .map(kind -> kind + "/" + parts[1])
                                .filter(SOURCE_GLOB.asMatchPredicate()));
        return meant.map(word -> "did you mean " + Spelling.quote(word) + "?")
                .orElse(
                        "use cosmetic, env-order, registry, resources, labels:GLOB, annotations:GLOB, configmap/NAME, secret/NAME, either with /KEY, image/NAME, volume/NAME, service/NAME or claim/GLOB, with commas between them.");
    }

    /** Whether the list has a word such as {@code registry}. */
    public boolean has(String word) {
        return items.contains(word);
    }

    /** Whether this change to a template label is ignored. A null value means that the label is absent. */
    public boolean coversLabel(String key, @Nullable String before, @Nullable String after) {
        return covers("labels:" + key)
                || (has("cosmetic") && (Cosmetic.versionLabel(key) || Cosmetic.timestamps(key, before, after)));
    }

    /** Whether this change to a template annotation is ignored. A null value means that the annotation is absent. */
    public boolean coversAnnotation(String key, @Nullable String before, @Nullable String after) {
        return covers("annotations:" + key) || (has("cosmetic") && Cosmetic.timestamps(key, before, after));
    }

    /** Whether something such as {@code secret/db} or {@code claim/cache} is left out of the proof. */
    public boolean coversSource(String source) {
        return source.contains("/") && covers(source);
    }

    public boolean coversKey(String source, String key) {
        return covers(source + "/" + key);
    }

    private boolean covers(String text) {
        return items.stream().anyMatch(item -> new Glob(item).matches(text));
    }

    /** The annotation's spelling. */
    @Override
    public String toString() {
        return String.join(",", items);
    }
}
