package dev.rejob.install;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.Tier;
import dev.rejob.sandbox.BusyKubelet;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.ControlPlane;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Server;
import dev.rejob.sandbox.Tool;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Leaves Rejob by the commands under "Uninstall" in {@code docs/operations.md}, as they are written there. */
class LeavingIT {
    private static final List<String> JOBS = List.of("ignored", "kept", "plain", "reverted", "skipped");

    @AutoClose
    private static ControlPlane cluster;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        cluster = ControlPlane.builder().start();
    }

    static Stream<String> tools() {
        return Tier.pick(Stream.of("helm3"), Stream.of("helm3", "helm4", "kubectl", "kubectl --server-side"));
    }

    @ParameterizedTest
    @MethodSource("tools")
    void theNextDeployPasses(String tool) {
        Namespace shop = cluster.namespace();
        try (Sandbox sandbox = Sandbox.builder().on(cluster).singleProcess().start();
                BusyKubelet kubelet = new BusyKubelet(shop)) {
            recordAsARelease(sandbox);
            deploy(shop, tool, "2.0", "1").orThrow();
            shop.api().delete(shop.jobPath("skipped")).orThrow();
            deploy(shop, tool, "2.1", "2").orThrow();
            deploy(shop, tool, "2.0", "2").orThrow();
            assertThat(kubelet.ran()).hasSize(JOBS.size() + 1);
            JobBuilder vanished = job("vanished").setting("run", "once");
            shop.api().post(shop.jobsPath(), vanished.json()).orThrow();
            Wait.until("its end", () -> shop.job("vanished").at("/status").has("completionTime"));
            shop.api().delete(shop.jobPath("vanished")).orThrow();
            String plain = shop.uid("plain");
            List<String> steps = stepsOfTheManual();

            shell().ok(steps.get(0));
            String script = Io.read(folder.resolve("leave.sh"));
            String outcome = tool.endsWith("--server-side") ? "may fail" : "fails";
            assertThat(script.lines().filter(line -> line.startsWith("# " + shop.name())))
                    .containsExactlyElementsOf(
                            """
                            # %1$s/ignored (ignored): without Rejob, its next deploy %2$s.
                            # %1$s/kept (kept): without Rejob, its next deploy %2$s.
                            # %1$s/reverted (reverted): without Rejob, its next deploy %2$s.
                            # %1$s/skipped (skipped): without Rejob, its next deploy %2$s.
                            # %1$s/vanished (skipped): without Rejob, its next deploy runs it again.
                            """.formatted(shop.name(), outcome).lines().toList());
            assertThat(shop.cluster()
                            .rejob()
                            .ok("scan", "-n", shop.name(), "--leaving", "-o", "json")
                            .json()
                            .findValuesAsText("withoutRejob"))
                    .startsWith(outcome.replace(' ', '-'))
                    .endsWith("runs-it-again");

            shell().ok(steps.get(1));
            sandbox.servers().forEach(Server::kill);
            Wait.until(
                    "the guards to go",
                    () -> SampleJobs.tryPatch(shop, "kept", SampleJobs.NEW_IMAGE)
                                    .status()
                            == 422);
            Result tooEarly = deploy(shop, tool, "2.0", "2");
            assertThat(tooEarly.succeeded()).isFalse();
            assertThat(tooEarly.output()).contains("\"ignored\"", "\"kept\"", "\"reverted\"", "\"skipped\"");

            if (outcome.equals("may fail")) {
                Io.write(folder.resolve("leave.sh"), script.replace("# kubectl", "kubectl"));
            }
            shell().ok(steps.get(2));

            deploy(shop, tool, "2.0", "2").orThrow();
            assertThat(shop.uid("plain")).isEqualTo(plain);
        } finally {
            JOBS.forEach(job -> shop.api().delete(shop.jobPath(job)));
        }
    }

    private static List<String> stepsOfTheManual() {
        String page = Io.read(Project.ROOT.resolve("docs/operations.md"));
        return Pattern.compile("```sh\n(.*?)```", Pattern.DOTALL)
                .matcher(page.substring(page.indexOf("## Uninstall")))
                .results()
                .flatMap(block -> block.group(1).lines())
                .toList();
    }

    private Command shell() {
        String path = Stream.of(Project.LAUNCHER, Tool.HELM_3.path(), Tool.KUBECTL.path())
                .map(program -> program.getParent() + ":")
                .collect(joining());
        return cluster.shell().env("PATH", path + System.getenv("PATH")).in(folder);
    }

    /** The sandbox has applied the chart's objects itself. Helm takes them over as they are, so that it can uninstall them. */
    private void recordAsARelease(Sandbox sandbox) {
        Path chart = folder.resolve("rejob");
        Io.write(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: rejob, version: 1.0.0}");
        Io.write(chart.resolve("templates/all.yaml"), "{{ .Files.Get \"all.yaml\" }}");
        String secretUrl = sandbox.webhookUrl() + sandbox.registeredPath();
        Io.write(
                chart.resolve("all.yaml"),
                sandbox.chart().forLoopback(sandbox.webhookUrl(), sandbox.authority()).stream()
                        .map(object -> "# An object\n"
                                + object.toString().replace('"' + sandbox.webhookUrl() + '"', '"' + secretUrl + '"'))
                        .collect(joining("\n---\n")));
        cluster.helm3().ok("install", "rejob", chart.toString(), "--namespace=rejob", "--take-ownership");
    }

    /** Each Job is named after what Rejob does with it. Only the reverted one follows the version. */
    private Result deploy(Namespace shop, String tool, String version, String other) {
        String manifests = Stream.of(
                        job("ignored")
                                .setting("ignore-changes", "cosmetic")
                                .podMetadata("{labels: {app.kubernetes.io/version: '" + other + "'}}"),
                        job("kept").onChange("keep").image("shop:" + other),
                        job("plain").onChange("recreate"),
                        job("reverted")
                                .onChange("recreate")
                                .setting("on-revert", "keep")
                                .image("shop:" + version),
                        job("skipped").setting("run", "when-changed").spec("{completions: 1}"))
                .map(job -> Trees.toYaml(job.json()))
                .collect(joining("\n---\n"));
        Path chart = folder.resolve("shop");
        Io.write(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: shop, version: 1.0.0}");
        Path file = Io.write(chart.resolve("templates/jobs.yaml"), manifests);
        Result result = tool.startsWith("helm")
                ? (tool.equals("helm3") ? shop.helm3() : shop.helm4())
                        .run("upgrade", "--install", "shop", chart.toString())
                : shop.kubectl().run("apply", "--server-side=" + tool.endsWith("--server-side"), "-f", file.toString());
        if (result.succeeded()) {
            Wait.until(
                    "the Jobs to end",
                    () -> JOBS.stream()
                            .allMatch(job -> shop.job(job).at("/status").has("completionTime")));
        }
        return result;
    }

    private static JobBuilder job(String name) {
        return JobBuilder.job().metadata("{name: " + name + "}");
    }
}
