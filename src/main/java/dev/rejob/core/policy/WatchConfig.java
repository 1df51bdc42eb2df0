package dev.rejob.core.policy;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * The configuration whose change counts as a change of the workload.
 *
 * @param allConfigMaps every ConfigMap that the pod uses. Secrets count only when named.
 * @param named such as {@code secret/db}
 */
public record WatchConfig(boolean allConfigMaps, Set<String> named) {
    public static final WatchConfig OFF = new WatchConfig(false, Set.of());

    private static final Pattern REFERENCE = Pattern.compile("(configmap|secret)/[a-z0-9][a-z0-9.-]{0,252}");

    public WatchConfig {
        named = Collections.unmodifiableSet(new TreeSet<>(named));
    }

    /** Reads {@code false}, or a comma-separated list of {@code true}, {@code configmap/NAME} and {@code secret/NAME}. */
    public static WatchConfig parse(String text) throws InvalidValueException {
        if (text.strip().equals("false")) {
            return OFF;
        }
        boolean all = false;
        Set<String> named = new TreeSet<>();
        for (String part : text.split(",", -1)) {
            String item = part.strip();
            if (REFERENCE.matcher(item).matches()) {
                named.add(item);
            } else if (item.equals("true")) {
                all = true;
            } else if (!item.isEmpty()) {
                throw new InvalidValueException(Spelling.quote(item) + " is not valid; " + advice(item));
            }
        }
        return new WatchConfig(all, named);
    }

    private static String advice(String item) {
        String[] parts = item.split("[/:]", 2);
        Optional<String> meant = parts.length == 1
                ? Spelling.close(item, List.of("true", "false"))
                : Spelling.close(parts[0], List.of("configmap", "secret"))
                        .map(kind -> kind + "/" + parts[1])
                        .filter(REFERENCE.asMatchPredicate());
        return meant.filter(word -> !word.equals(item))
                .map(word -> "did you mean " + Spelling.quote(word) + "?")
                .orElse("use true, false, or a list such as configmap/a,secret/b.");
    }

    public boolean enabled() {
        return allConfigMaps || !named.isEmpty();
    }

    public List<String> secrets() {
        return named.stream().filter(source -> source.startsWith("secret/")).toList();
    }

    /** The annotation's spelling. */
    @Override
    public String toString() {
        String list = String.join(",", named);
        return named.isEmpty() ? String.valueOf(allConfigMaps) : (allConfigMaps ? "true," : "") + list;
    }
}
