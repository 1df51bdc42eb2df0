package dev.rejob.cli.check.manifest;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.config.yaml.InputNode;
import dev.rejob.config.yaml.KeyRules;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the Kubernetes objects in a file, a directory or standard input. */
public final class Manifests {
    public static final String STANDARD_INPUT = "-";

    private static final Pattern EXTENSION = Pattern.compile("\\.(ya?ml|json)$", Pattern.CASE_INSENSITIVE);

    /** The group of a custom resource has a dot. */
    private static final Pattern CUSTOM_API_VERSION = Pattern.compile("[a-z0-9-]+\\.[a-z0-9.-]+/[a-z0-9]+");

    private static final int MOST_REPEATED_KEYS = 5;

    private Manifests() {}

    public static List<Manifest> read(String argument, InputStream standardInput) throws InputException {
        return argument.equals(STANDARD_INPUT)
                ? read(InputFile.of("standard input", standardInput))
                : read(path(argument), System.getenv().getOrDefault("PATH", ""));
    }

    static List<Manifest> read(Path path, String searchPath) throws InputException {
        Optional<Kustomization> kustomization = Kustomization.at(path);
        if (kustomization.isPresent()) {
            return read(kustomization.get(), searchPath);
        }
        if (!Files.isDirectory(path)) {
            return read(InputFile.of(path));
        }
        List<Manifest> manifests = new ArrayList<>();
        List<Path> files = filesUnder(path);
        for (Path file : files) {
            if (Kustomization.isNamed(file)
                    && new Kustomization(file).listedFiles().isEmpty()) {
                throw new InputException(
                        file.toString(),
                        "changes the manifests when it is built. Give the folder of the kustomization that you deploy.");
            }
        }
        for (Path file : files) {
            InputFile source = InputFile.of(file);
            source.eachDocument(KeyRules.KUBECTL, document -> {
                // A directory may hold other things too, such as values files.
                if (document instanceof InputNode.Mapping map && map.fields().containsKey("kind")) {
                    collect(source.name(), document, manifests);
                }
            });
        }
        return manifests;
    }

    private static List<Manifest> read(Kustomization kustomization, String searchPath) throws InputException {
        Optional<List<Path>> listed = kustomization.listedFiles();
        if (listed.isEmpty()) {
            return read(kustomization.build(searchPath));
        }
        List<Manifest> manifests = new ArrayList<>();
        for (Path file : listed.get()) {
            manifests.addAll(read(InputFile.of(file)));
        }
        return manifests;
    }

    public static List<Manifest> read(InputFile source) throws InputException {
        HelmTranscript transcript = HelmTranscript.of(source);
        List<Manifest> manifests = new ArrayList<>();
        transcript.manifests().eachDocument(KeyRules.KUBECTL, document -> {
            if (document instanceof InputNode.Mapping map) {
                requireRendered(source.name(), map);
            }
            collect(source.name(), document, manifests);
        });
        manifests.replaceAll(manifest -> manifest.in(transcript.namespaceAt(manifest.line())));
        return manifests;
    }

    /** Either would otherwise pass for a deploy without Jobs, or be blamed for a missing key. */
    private static void requireRendered(String file, InputNode.Mapping document) throws InputException {
        if (document.text("apiVersion").startsWith("kustomize.config.k8s.io/")
                && document.text("kind").matches("Kustomization|Component")) {
            throw new InputException(file, document.line(), "a kustomization, not what it builds. Give its folder.");
        }
        if (document.text("kind").isEmpty() && document.fields().keySet().containsAll(List.of("info", "manifest"))) {
            throw new InputException(
                    file, document.line(), "Helm's record of a release. Run Helm without -o json or -o yaml.");
        }
    }

    private static void collect(String file, InputNode document, List<Manifest> manifests) throws InputException {
        if (!(document instanceof InputNode.Mapping map)) {
            throw new InputException(file, document.line(), "not a Kubernetes object: expected a map with \"kind\".");
        }
        String kind = map.text("kind");
        if (kind.isEmpty()) {
            throw new InputException(file, map.line(), "not a Kubernetes object: \"kind\" is not set.");
        }
        if (kind.endsWith("List") && map.fields().containsKey("items")) {
            collectItems(file, map, manifests);
            return;
        }
        requireOneObject(file, map);
        JobSchema schema = new JobSchema(file);
        if (kind.equals("Job") && map.text("apiVersion").equals("batch/v1")) {
            schema.check(map);
        } else if (meantAsJob(kind, map.text("apiVersion"))) {
            throw new InputException(file, map.line(), "a Job needs \"apiVersion: batch/v1\" and \"kind: Job\".");
        }
        List<String> repeated = map.allFields()
                .flatMap(field -> field
                        .repetition()
                        .map(words -> "%s, line %d: %s Only the last counts.".formatted(file, field.line(), words))
                        .stream())
                .limit(MOST_REPEATED_KEYS)
                .toList();
        Manifest.Flaws flaws = new Manifest.Flaws(repeated, schema.mistypedFields, schema.newerFields);
        manifests.add(Manifest.of(file, map.line(), map.toJson(), flaws));
    }

    /** A Job that runs into an object of another kind is lost, or has that one's fields. kubectl refuses both. */
    private static void requireOneObject(String file, InputNode.Mapping map) throws InputException {
        InputNode.Field last = requireNonNull(map.fields().get("kind"));
        Set<String> kinds = Stream.iterate(
                        last, Objects::nonNull, field -> field.overridden().orElse(null))
                .map(field -> field.value().toJson().asText())
                .collect(Collectors.toSet());
        if (kinds.size() > 1 && kinds.contains("Job")) {
            throw new InputException(
                    file, last.line(), last.repetition().orElseThrow() + " Put a line of \"---\" between two objects.");
        }
    }

    /** A typo must not make a Job pass for some other kind, which would not be checked. */
    private static boolean meantAsJob(String kind, String apiVersion) {
        String letters = Normalizer.normalize(kind, Normalizer.Form.NFKC).replaceAll("[^A-Za-z]", "");
        if (letters.equalsIgnoreCase("Job")) {
            return !CUSTOM_API_VERSION.matcher(apiVersion).matches();
        }
        return apiVersion.equals("batch/v1") && !kind.equals("CronJob");
    }

    private static void collectItems(String file, InputNode.Mapping list, List<Manifest> manifests)
            throws InputException {
        InputNode items = list.get("items");
        if (items instanceof InputNode.Sequence sequence) {
            for (InputNode item : sequence.items()) {
                collect(file, typed(item, list), manifests);
            }
        } else if (!items.isNull()) {
            throw new InputException(file, items.line(), "\"items\" must be a list.");
        }
    }

    /** The API server leaves kind and version out of the items of a typed list, such as a JobList. */
    private static InputNode typed(InputNode item, InputNode.Mapping list) {
        if (!(item instanceof InputNode.Mapping map) || map.fields().containsKey("kind")) {
            return item;
        }
        Map<String, InputNode.Field> fields = new LinkedHashMap<>(map.fields());
        for (String key : List.of("kind", "apiVersion")) {
            String value = list.text(key).replaceFirst("List$", "");
            InputNode word = new InputNode.Scalar(map.line(), value, TextNode.valueOf(value));
            fields.put(key, new InputNode.Field(map.line(), key, word, Optional.empty()));
        }
        return new InputNode.Mapping(map.line(), fields);
    }

    private static Path path(String argument) throws InputException {
        try {
            return Path.of(argument);
        } catch (InvalidPathException e) {
            throw new InputException(argument, "is not a valid path in this locale.");
        }
    }

    /** With subdirectories, as {@code helm template --output-dir} writes them, but for hidden ones. */
    private static List<Path> filesUnder(Path directory) throws InputException {
        try (Stream<Path> files = Files.walk(directory, FileVisitOption.FOLLOW_LINKS)) {
            return files.filter(file -> (EXTENSION.matcher(file.toString()).find() || Kustomization.isNamed(file))
                            && Files.isRegularFile(file))
                    .filter(file -> !(File.separator + directory.relativize(file)).contains(File.separator + "."))
                    .sorted()
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            throw new InputException(directory.toString(), "cannot be listed: " + e.getMessage());
        }
    }
}
