package dev.rejob.cli.check.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Tool;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ManifestsTest {
    private static final String JOB = """
            apiVersion: batch/v1
            kind: Job
            metadata:
              name: migrate
            spec:
              template:
                spec:
                  containers:
                    - name: main
                      image: shop:1
            """;
    private static final String SUMMARY = """
            NAME: shop
            LAST DEPLOYED: Fri Dec 25 20:55:56 2026
            NAMESPACE: prod
            STATUS: pending-upgrade
            REVISION: 2
            TEST SUITE: None
            """;
    private static final String NOTES = "NOTES:\nError: none. Try this: now\n---\n" + JOB.replace("migrate", "example");

    @TempDir
    Path folder;

    @Test
    void readsEachReleaseInHelmsOutputAndNotTheExamplesInItsNotes() throws InputException {
        String release = SUMMARY + "COMPUTED VALUES:\nkind: x\n\nHOOKS:\n---\n" + JOB.replace("migrate", "hook")
                + "MANIFEST:\n---\n" + JOB + NOTES;
        String text = "WARNING: Kubernetes configuration file is group-readable. This is insecure. Location: x\n"
                + "Release \"shop\" has been upgraded. Happy Helming!\n" + release + release.replace("prod", "test");

        assertThat(read(text))
                .extracting(manifest -> manifest.namespace() + "/" + manifest.name() + ":" + manifest.line())
                .containsExactly("prod/hook:14", "prod/migrate:26", "test/hook:60", "test/migrate:72");
    }

    @Test
    void passesOverWarningsAndTrailingNotes() throws InputException {
        String warnings = """
                coalesce.go:298: warning: cannot overwrite table with non table for a.b (map[c:1])
                level=WARN msg="this chart is deprecated"
                """;

        assertThat(read(warnings + JOB + NOTES))
                .extracting(Manifest::json)
                .containsExactly(read(JOB).get(0).json());
    }

    static Stream<Arguments> refused() {
        return Stream.of(
                Arguments.of(SUMMARY + NOTES, "line 1: Helm's summary of a release, without its manifests."),
                Arguments.of(JOB + "Error: parse error at (a.yaml:3): x", "line 11: an error message, not a manifest."),
                Arguments.of("{\"info\": {}, \"manifest\": \"\"}", "Run Helm without -o json"),
                Arguments.of("apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization", "Give its folder."),
                Arguments.of("// a note\n{\n  \"kind\": \"Job\"\n}", "comments that start with a slash"),
                Arguments.of(JOB + "  backoffLimit: \"2\"", "line 11: \"backoffLimit\" must be a whole number"),
                Arguments.of(
                        JOB + "          ports: [{containerPort: '80'}]",
                        "line 11: \"containerPort\" must be a whole number"),
                Arguments.of(JOB + "      volumes: {name: a}", "line 11: \"volumes\" must be a list."),
                Arguments.of(
                        JOB + "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}",
                        "line 12: \"kind\" is already set on line 2. Put a line of \"---\" between two objects."),
                Arguments.of(
                        "apiVersion: v1\nkind: ConfigMap\ndata: {}\n" + JOB,
                        "line 5: \"kind\" is already set on line 2."),
                Arguments.of(JOB + "  suspend: \"true\"", "line 11: \"suspend\" must be true or false"),
                Arguments.of("{{- if .Values.on }}\n" + JOB + "{{- end }}", "{{ template }}"),
                Arguments.of(JOB.replace("migrate", "{{ .Release.Name }}-migrate"), "{{ template }}"),
                Arguments.of(JOB.replace("migrate", "{{ include \"name\" . }}"), "{{ template }}"),
                Arguments.of(JOB.replace("migrate", "\"{{ include \"name\" . }}\""), "{{ template }}"),
                Arguments.of(
                        JOB.replace("shop:1", "shop:{{ .Values.tag }}"), "line 10: \"image\" holds a {{ template }}"));
    }

    @ParameterizedTest(name = "{index}: {1}")
    @MethodSource("refused")
    void namesTheRealCause(String text, String cause) {
        assertThatThrownBy(() -> read(text)).hasMessageContaining(cause);
    }

    @Test
    void aKustomizationThatOnlyListsNeedsNoTool() throws InputException {
        Io.write(folder.resolve("base/job.yaml"), JOB);
        Io.write(folder.resolve("base/kustomization.yml"), "resources: [job.yaml]");
        Io.write(folder.resolve("prod/unlisted.yaml"), JOB.replace("migrate", "unlisted"));
        Io.write(folder.resolve("prod/kustomization.yaml"), "resources: [../base]");

        assertThat(Manifests.read(folder.resolve("prod"), ""))
                .extracting(Manifest::name)
                .containsExactly("migrate");
    }

    @Test
    void aKustomizationThatChangesSomethingIsBuiltOrRefused() throws InputException {
        Io.write(folder.resolve("base/job.yaml"), JOB);
        Io.write(
                folder.resolve("base/kustomization.yaml"), "resources: [job.yaml]\nimages: [{name: shop, newTag: v2}]");
        Path prod = folder.resolve("prod");
        Path file = Io.write(prod.resolve("kustomization.yaml"), "resources: [../base]");

        assertThat(Manifests.read(file, Tool.KUBECTL.path().getParent().toString()))
                .extracting(job -> job.json().findPath("image").asText())
                .containsExactly("shop:v2");
        assertThatThrownBy(() -> Manifests.read(prod, ""))
                .hasMessageEndingWith("kustomize build " + prod + " | rejob check -");
        assertThatThrownBy(() -> Manifests.read(folder, ""))
                .hasMessageContaining("Give the folder of the kustomization");
    }

    @Test
    void whatAFailedBuildPrintedIsNotChecked() {
        Io.write(folder.resolve("kustomization.yaml"), "namePrefix: a-");
        Path program = Io.write(folder.resolve("bin/kustomize"), "#!/bin/sh\necho '" + JOB + "'\nexit 3");
        assertThat(program.toFile().setExecutable(true)).isTrue();

        assertThatThrownBy(() -> Manifests.read(folder, program.getParent().toString()))
                .hasMessageStartingWith("kustomize build " + folder + ": failed with exit status 3.");
    }

    @Test
    void aManifestKeepsItsOrderAndCannotBeChanged() throws InputException {
        String labels = "---\n{kind: Thing, apiVersion: v1, spec: %s}\n";
        List<Manifest> things = read(labels.formatted("{a: 1, b: []}").repeat(2) + labels.formatted("{b: {}, a: 1}"));

        assertThat(things.get(0).json().get("spec").toString()).isEqualTo("{\"a\":1,\"b\":[]}");
        assertThat(things.get(2).json().get("spec").toString()).isEqualTo("{\"b\":{},\"a\":1}");
        things.get(0).json().withObject("/spec").put("a", 2);
        assertThat(things.get(1).json()).isEqualTo(things.get(0).json());
    }

    private static List<Manifest> read(String text) throws InputException {
        return Manifests.read(InputFile.of("f", text));
    }
}
