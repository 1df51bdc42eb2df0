package dev.rejob.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.sandbox.Authority;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Tool;
import dev.rejob.sandbox.Trees;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Helm really prints, and a credential plugin before a real API server. */
class ToolsOfTheUserIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {3, 4})
    void readsWhatHelmPrints(int version) {
        Namespace namespace = Sandbox.shared().namespace();
        Command helm = version == 3 ? namespace.helm3() : namespace.helm4();
        Path chart = folder.resolve("shop");
        Io.write(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: shop, version: 1.0.0, deprecated: true}");
        Io.write(chart.resolve("templates/NOTES.txt"), "Next: run this: now\n---\nkind: Job\n");
        Io.write(
                chart.resolve("templates/job.yaml"),
                Trees.toYaml(Sample.JOB.image("shop:{{ .Values.tag }}").json()));
        helm.ok("install", "shop", chart.toString(), "--set", "tag=1");
        Path deployed = Io.write(
                folder.resolve("deployed"), helm.ok("get", "all", "shop").output());
        Result planned = helm.ok("upgrade", "shop", chart.toString(), "--set", "tag=2", "--dry-run");

        assertThat(Cli.piped(planned.output(), "check", deployed.toString(), "-")
                        .output())
                .contains("Job " + namespace.name() + "/migrate would be rejected", "shop:1 -> shop:2", "1 Job:");
    }

    /** The kubeconfig alone does not get past the server's certificate. */
    @ParameterizedTest
    @ValueSource(strings = {"--kube-ca-file=CA --kube-tls-server-name=localhost", "--kube-insecure-skip-tls-verify"})
    void helmsTlsFlagsHoldForRejobToo(String flags) {
        Namespace namespace = Sandbox.shared().namespace();
        ObjectNode kubeconfig = Trees.yaml(Io.read(namespace.cluster().kubeconfig()));
        kubeconfig
                .withObject("/clusters/0/cluster")
                .put("certificate-authority-data", new Authority("other").bundle())
                .put("tls-server-name", "elsewhere");
        Path ca = Io.write(
                folder.resolve("ca.crt"), Sandbox.shared().controlPlane().authority().pem());
        Path helm = Io.write(
                folder.resolve("helm"), "#!/bin/sh\nHOME='%s' exec '%s' \"$@\"\n".formatted(folder, Tool.HELM_4.path()));
        assertThat(helm.toFile().setExecutable(true)).isTrue();
        Stream<String> command = Stream.of(
                "helm",
                "--helm=" + helm,
                "install",
                "shop",
                Project.ROOT.resolve("examples/chart").toString(),
                "--namespace=" + namespace.name(),
                "--kubeconfig=" + Io.write(folder.resolve("kubeconfig"), kubeconfig.toString()));

        Result result = Cli.run(Stream.concat(command, Stream.of(flags.split(" ")).map(flag -> flag.replace("=CA", "=" + ca)))
                .toArray(String[]::new));

        assertThat(result.orThrow().stdout()).contains("Job " + namespace.name() + "/migrate would be created");
    }

    @Test
    void aPluginThatTalksOnStandardErrorIsHeardAndLogsIn() {
        Namespace namespace = Sandbox.shared().namespace();
        ObjectNode kubeconfig = Trees.yaml(Io.read(namespace.cluster().kubeconfig()));
        ObjectNode user = kubeconfig.withObject("/users/0/user");
        String answer =
                "{\"apiVersion\": \"client.authentication.k8s.io/v1\", \"kind\": \"ExecCredential\", \"status\": {\"token\": %s}}"
                        .formatted(user.required("token"));
        user.removeAll().set("exec", Trees.yaml("""
                apiVersion: client.authentication.k8s.io/v1
                interactiveMode: IfAvailable
                command: sh
                args: [-c, 'echo "Your session ends soon." >&2; echo "$ANSWER"']
                env: [{name: ANSWER, value: '%s'}]
                """.formatted(answer)));
        Path file = Io.write(folder.resolve("kubeconfig"), kubeconfig.toString());

        Result result =
                namespace.cluster().rejob().run("scan", "-n", namespace.name(), "--kubeconfig", file.toString());

        assertThat(result.stderr()).contains("Your session ends soon.");
        assertThat(result.exit()).as(result.output()).isZero();
    }
}
