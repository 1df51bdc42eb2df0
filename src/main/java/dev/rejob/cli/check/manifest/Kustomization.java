package dev.rejob.cli.check.manifest;

import dev.rejob.cli.access.Program;
import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.config.yaml.InputNode;
import dev.rejob.config.yaml.KeyRules;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Json;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A folder whose manifests are what kustomize makes of it, not what its files say. */
record Kustomization(Path file) {
    private static final List<String> FILE_NAMES = List.of("kustomization.yaml", "kustomization.yml", "Kustomization");

    private static final Set<String> INERT = Set.of("apiVersion", "kind", "metadata", "resources");
    private static final List<List<String>> BUILDERS =
            List.of(List.of("kustomize", "build"), List.of("kubectl", "kustomize"));

    /** Deeper than this is a cycle, which kustomize reports. */
    private static final int MOST_DEPTH = 20;

    static boolean isNamed(Path file) {
        return FILE_NAMES.contains(String.valueOf(file.getFileName()));
    }

    /** The one that is this file, or is in this folder. */
    static Optional<Kustomization> at(Path path) {
        Stream<Path> files = Files.isDirectory(path) ? FILE_NAMES.stream().map(path::resolve) : Stream.of(path);
        return files.filter(file -> isNamed(file) && Files.isRegularFile(file))
                .findFirst()
                .map(Kustomization::new);
    }

    private Path folder() {
        return Objects.requireNonNullElse(file.getParent(), Path.of("."));
    }

    /** Its files, if it and those that it includes do nothing but list local ones. */
    Optional<List<Path>> listedFiles() throws InputException {
        List<Path> files = new ArrayList<>();
        return addListed(files, 0) ? Optional.of(files) : Optional.empty();
    }

    private boolean addListed(List<Path> files, int depth) throws InputException {
        List<InputNode> documents = InputFile.of(file).documents(KeyRules.KUBECTL);
        if (depth > MOST_DEPTH
                || documents.size() != 1
                || !(documents.get(0) instanceof InputNode.Mapping map)
                || !INERT.containsAll(map.fields().keySet())) {
            return false;
        }
        for (String resource : Json.strings(map.get("resources").toJson())) {
            File listed = new File(folder().toFile(), resource);
            if (listed.isFile()) {
                files.add(listed.toPath());
                continue;
            }
            Optional<Kustomization> included = listed.isDirectory() ? at(listed.toPath()) : Optional.empty();
            if (included.isEmpty() || !included.get().addListed(files, depth + 1)) {
                return false;
            }
        }
        return true;
    }

    /** Runs the first builder on the search path, whose complaints go to standard error. */
    InputFile build(String searchPath) throws InputException {
        for (List<String> builder : BUILDERS) {
            Optional<File> program = Stream.of(searchPath.split(File.pathSeparator, -1))
                    .map(entry -> new File(entry, builder.get(0)))
                    .filter(found -> found.isAbsolute() && found.isFile() && found.canExecute())
                    .findFirst();
            if (program.isPresent()) {
                return run(program.get(), builder);
            }
        }
        throw new InputException(
                file.toString(),
                "must be built, and neither kustomize nor kubectl is on the PATH. Build it, and give \"-\" for the folder:  "
                        + command(BUILDERS.get(0)) + " | rejob check -");
    }

    private InputFile run(File program, List<String> builder) throws InputException {
        String command = command(builder);
        var process = new ProcessBuilder(
                program.toString(), builder.get(1), folder().toAbsolutePath().toString());
        try {
            Program built = Program.run(process.redirectError(Redirect.INHERIT), new byte[0]);
            if (built.exit() != 0) {
                throw new InputException(
                        command,
                        "failed with exit status " + built.exit()
                                + ". If it needs options, run it yourself and pipe it to:  rejob check -");
            }
            return InputFile.of(command, new ByteArrayInputStream(built.out()));
        } catch (IOException e) {
            throw new InputException(command, "cannot be run: " + e.getMessage());
        }
    }

    private String command(List<String> builder) {
        return String.join(" ", builder) + " " + Text.shellWord(folder().toString());
    }
}
