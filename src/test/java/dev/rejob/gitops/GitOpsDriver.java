package dev.rejob.gitops;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.JobBuilder;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Trees;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A tool's own code, as {@code scripts/test-gitops} has built it. Each call is one reconciliation, unless it says more. */
enum GitOpsDriver {
    FLUX,
    ARGO_CD,
    KPT,
    KAPP;

    static final Path PROGRAMS = Project.ROOT.resolve("target/gitops");

    /** With the settings that the manual gives. It prunes, and waits for the Jobs. */
    Result deploy(Namespace namespace, Object... objects) {
        return command(namespace, false, 1, objects).run();
    }

    Result force(Namespace namespace, JobBuilder job) {
        return command(
                        namespace,
                        true,
                        1,
                        this == KAPP ? job.annotated("kapp.k14s.io/update-strategy", "fallback-on-replace") : job)
                .run();
    }

    /** Twenty more, as by self-heal. Returns what the last one printed. */
    String reconcileOn(Namespace namespace, Object... objects) {
        Command once = command(namespace, false, 20, objects);
        List<Result> results = IntStream.range(0, this == KAPP ? 20 : 1)
                .mapToObj(i -> once.ok())
                .toList();
        return results.get(results.size() - 1).stdout().strip();
    }

    Command command(Namespace namespace, boolean force, int times, Object... objects) {
        List<String> flags = List.of("--namespace=" + namespace.name(), "--force=" + force, "--times=" + times);
        String manifests =
                Stream.of(objects).map(Object::toString).collect(Collectors.joining("\n---\n", "---\n", "\n"));
        Command command =
                switch (this) {
                    case FLUX -> program("drivers").with(flags).with("flux").stdin(manifests);
                    case KPT -> program("drivers").with(flags).with("kpt").stdin(manifests);
                    case ARGO_CD ->
                        program("argocd")
                                .with(flags)
                                .with("--self-heal=" + (times > 1), "--ignore=" + ignoredBy(objects))
                                .stdin(manifests);
                    case KAPP ->
                        program("kapp")
                                .with(
                                        "deploy",
                                        "--app=shop",
                                        "--namespace=" + namespace.name(),
                                        "--file=-",
                                        "--yes",
                                        "--tty",
                                        "--wait-check-interval=200ms",
                                        "--apply-check-interval=200ms",
                                        // It retries the error of a webhook that is down until then.
                                        "--apply-timeout=20s",
                                        "--dangerous-allow-empty-list-of-resources",
                                        "--dangerous-scope-to-fallback-allowed-namespaces")
                                .stdin(manifests + "---\n" + example("kapp-config.yaml"));
                };
        return namespace.cluster().client(command);
    }

    static Command program(String name) {
        return Command.of(PROGRAMS.resolve(name));
    }

    /** The example's entries that are for every Job, or for one of these. */
    private static String ignoredBy(Object... objects) {
        List<String> names = Stream.of(objects)
                .map(object ->
                        Trees.yaml(object.toString()).at("/metadata/name").asText())
                .toList();
        return Trees.list(Trees.yaml(example("argocd-application.yaml")).at("/spec/ignoreDifferences")).stream()
                .filter(entry ->
                        !entry.has("name") || names.contains(entry.path("name").asText()))
                .flatMap(entry -> Trees.list(entry.path("jsonPointers")).stream())
                .map(JsonNode::asText)
                .collect(Collectors.joining(","));
    }

    private static String example(String name) {
        return Io.read(Project.ROOT.resolve("examples").resolve(name));
    }
}
