package dev.rejob.cli.check.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Json;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Marks an object that Helm or Argo CD creates on its own, instead of updating it.
 *
 * @param events when it runs, in the tool's words
 * @param deletions when the tool deletes it, in the tool's words
 */
public record Hook(String tool, List<String> events, List<String> deletions, int weight) {

    private static final String HELM = "Helm";

    public static Optional<Hook> on(JsonNode object) {
        return ofHelm(object).or(() -> of("Argo CD", "argocd.argoproj.io/hook", object));
    }

    public static Optional<Hook> ofHelm(JsonNode object) {
        return of(HELM, "helm.sh/hook", object);
    }

    private static Optional<Hook> of(String tool, String key, JsonNode object) {
        JsonNode annotations = object.at("/metadata/annotations");
        // Helm takes its words in any case.
        Function<String, List<String>> read = name -> {
            String text = Json.text(annotations.path(name));
            return words(tool.equals(HELM) ? text.toLowerCase(Locale.ROOT) : text);
        };
        List<String> events = read.apply(key);

        int weight = number(Json.text(annotations.path(key + "-weight")), 0);
        return events.isEmpty()
                ? Optional.empty()
                : Optional.of(new Hook(tool, events, read.apply(key + "-delete-policy"), weight));
    }

    public static int number(String text, int otherwise) {
        return text.matches("[-+]?[0-9]{1,9}") ? Integer.parseInt(text) : otherwise;
    }

    public static List<String> words(String list) {
        return Stream.of(list.split(","))
                .map(String::strip)
                .filter(word -> !word.isEmpty())
                .toList();
    }

    public boolean byHelm() {
        return tool.equals(HELM);
    }

    public boolean runsOnUpgrade() {
        return !byHelm() || events.stream().anyMatch(event -> event.endsWith("-upgrade"));
    }

    public boolean runsOnInstallOnly() {
        return !runsOnUpgrade() && events.stream().anyMatch(event -> event.endsWith("-install"));
    }

    /** Whether the last one is deleted to make room, which is the default. */
    public boolean deletedFirst() {
        return deletions.isEmpty() || deletions.contains(byHelm() ? "before-hook-creation" : "BeforeHookCreation");
    }

    public boolean deletedOnSuccess() {
        return deletions.contains(byHelm() ? "hook-succeeded" : "HookSucceeded");
    }

    @Override
    public String toString() {
        return Text.clip(String.join(", ", events), 200);
    }
}
