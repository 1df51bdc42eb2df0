package dev.rejob.core.policy;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The changes that do not count as a change.
 *
 * @param sources what is no input in the proof for a skip: a ConfigMap or Secret, such as {@code secret/session}; one of
 *     its keys, such as {@code secret/app/salt}; what an image's tag stands for, such as {@code image/busybox};
 *     or a {@code volume/}, {@code service/} or {@code claim/}
 */
public record IgnoreChanges(
        List<Glob> labels,
        List<Glob> annotations,
        List<Glob> sources,
        boolean envOrder,
        boolean cosmetic,
        boolean registry,
        boolean resources) {
    public static final IgnoreChanges NONE =
            new IgnoreChanges(List.of(), List.of(), List.of(), false, false, false, false);
    public static final IgnoreChanges COSMETIC =
            new IgnoreChanges(List.of(), List.of(), List.of(), false, true, false, false);

    private static final List<String> WORDS = List.of("cosmetic", "env-order", "registry", "resources");
    private static final Pattern KEY_GLOB = Pattern.compile("(labels|annotations):\\s*([\\w./*?-]{1,317})");

    private static final Pattern SOURCE_GLOB =
            Pattern.compile("(configmap|secret)/[a-z0-9.*?-]{1,253}(/[\\w.*?-]{1,253})?|image/[\\w./:*?-]{1,253}"
                    + "|(volume|service|claim)/[a-z0-9.*?-]{1,253}");

    public IgnoreChanges {
        sources = List.copyOf(sources);
        labels = List.copyOf(labels);
        annotations = List.copyOf(annotations);
    }

    /** Reads a comma-separated list. An empty one ignores nothing. */
    public static IgnoreChanges parse(String text) throws InvalidValueException {
        List<Glob> labels = new ArrayList<>();
        List<Glob> annotations = new ArrayList<>();
        List<Glob> sources = new ArrayList<>();
        Set<String> words = new HashSet<>();
        for (String part : text.split(",", -1)) {
            String item = part.strip();
            Matcher keyed = KEY_GLOB.matcher(item);
            if (keyed.matches()) {
                (keyed.group(1).equals("labels") ? labels : annotations).add(new Glob(keyed.group(2)));
            } else if (SOURCE_GLOB.matcher(item).matches()) {
                sources.add(new Glob(item));
            } else if (WORDS.contains(item)) {
                words.add(item);
            } else if (!item.isEmpty()) {
                throw new InvalidValueException(Spelling.quote(item) + " is not valid; " + advice(item));
            }
        }
        return new IgnoreChanges(
                labels,
                annotations,
                sources,
                words.contains("env-order"),
                words.contains("cosmetic"),
                words.contains("registry"),
                words.contains("resources"));
    }

    /** Without the changes that may be the cure for a Job that has failed or cannot start. */
    public IgnoreChanges withoutPossibleFixes() {
        return new IgnoreChanges(labels, annotations, sources, envOrder, cosmetic, false, false);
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

    /** Whether this change to a template label is ignored. A null value means that the label is absent. */
    public boolean coversLabel(String key, @Nullable String before, @Nullable String after) {
        return Glob.any(labels, key)
                || (cosmetic && (Cosmetic.versionLabel(key) || Cosmetic.timestamps(key, before, after)));
    }

    /** Whether this change to a template annotation is ignored. A null value means that the annotation is absent. */
    public boolean coversAnnotation(String key, @Nullable String before, @Nullable String after) {
        return Glob.any(annotations, key) || (cosmetic && Cosmetic.timestamps(key, before, after));
    }

    /** Whether something such as {@code secret/db} or {@code claim/cache} is left out of the proof. */
    public boolean coversSource(String source) {
        return Glob.any(sources, source);
    }

    public boolean coversKey(String source, String key) {
        return Glob.any(sources, source + "/" + key);
    }

    /** Whether its tag may move. Takes the image's name without the tag. */
    public boolean coversImage(String name) {
        return Glob.any(sources, "image/" + name);
    }

    /** The annotation's spelling. */
    @Override
    public String toString() {
        List<String> items = new ArrayList<>();
        if (cosmetic) {
            items.add("cosmetic");
        }
        labels.forEach(glob -> items.add("labels:" + glob));
        annotations.forEach(glob -> items.add("annotations:" + glob));
        sources.forEach(glob -> items.add(glob.pattern()));
        if (envOrder) {
            items.add("env-order");
        }
        if (registry) {
            items.add("registry");
        }
        if (resources) {
            items.add("resources");
        }
        return String.join(",", items);
    }
}
