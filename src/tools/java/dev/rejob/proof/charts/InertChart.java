package dev.rejob.proof.charts;

import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.KubeCluster;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A copy of a chart that names nothing for Helm or the API server to call: no schema, webhook or API service. */
final class InertChart {
    private static final String GROUP = "inert.example.com";
    private static final String CALLING = "(admissionregistration|apiregistration)\\.k8s\\.io/v1\\w*";
    private static final Pattern VERSION = Pattern.compile("(?m)^(version: *[\"']?v?\\d+\\.\\d+\\.)(\\d+)");
    private static final List<String> KINDS = List.of(
            "MutatingWebhookConfiguration",
            "ValidatingWebhookConfiguration",
            "ValidatingAdmissionPolicy",
            "ValidatingAdmissionPolicyBinding",
            "APIService");

    private InertChart() {}

    /** Those kinds become custom resources that nothing acts on, so that the rest of their files stays. */
    static Path copy(Path chart) {
        Path copy = Project.scratch("chart").resolve(chart.getFileName().toString());
        Command.of("cp", "-rL", "--", chart.toString(), copy.toString()).ok();
        for (List<Path> packed = packed(copy); !packed.isEmpty(); packed = packed(copy)) {
            for (Path archive : packed) {
                Command.of("tar", "-xzf", archive.toString())
                        .in(archive.getParent())
                        .ok();
                Io.delete(archive);
            }
        }
        files(copy, ".*/values\\.schema\\.json").forEach(Io::delete);
        for (Path template : files(copy, ".*/templates/.*\\.(ya?ml|tpl)")) {
            Io.write(template, Io.read(template).replaceAll(CALLING, GROUP + "/v1"));
        }
        return copy;
    }

    /** Gives a copy the next patch version, and changes nothing else. */
    static void bumpVersion(Path copy) {
        Path file = copy.resolve("Chart.yaml");
        Matcher version = VERSION.matcher(Io.read(file));
        if (!version.find()) {
            throw new IllegalStateException(file + " has no line with a version.");
        }
        Io.write(file, version.replaceFirst(found -> found.group(1) + (Long.parseLong(found.group(2)) + 1)));
    }

    static void defineKinds(KubeCluster cluster) {
        for (String kind : KINDS) {
            String plural = kind.toLowerCase(Locale.ROOT) + "s";
            cluster.apply(Trees.yaml("""
                    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %2$s.%1$s},
                     spec: {group: %1$s, scope: Cluster, names: {plural: %2$s, kind: %3$s}, versions: [{name: v1, served: true,
                       storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
                    """.formatted(GROUP, plural, kind)));
            Wait.until("the kind " + kind, () -> cluster.api().answers("/apis/" + GROUP + "/v1/" + plural));
        }
    }

    private static List<Path> packed(Path chart) {
        return files(chart, ".*/charts/[^/]*\\.tgz");
    }

    private static List<Path> files(Path folder, String pattern) {
        return Io.call(() -> {
            try (Stream<Path> all = Files.walk(folder)) {
                return all.filter(file -> Files.isRegularFile(file) && ("/" + folder.relativize(file)).matches(pattern))
                        .toList();
            }
        });
    }
}
