package dev.rejob.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.LongTier;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code scripts/demo} and {@code scripts/sandbox} run once the build is done. */
@Order(8)
@LongTier
class CommandsIT {
    private static final String REGISTRATIONS = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations";

    @AutoClose
    private static ControlPlane cluster;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        cluster = ControlPlane.builder().start();
    }

    @Test
    void theDemoShowsTheStockErrorThreeModesASkipAChangedSecretAndAFailure() {
        assertThat(java(Demo.class).ok().stdout())
                .containsSubsequence(
                        "1. Without Rejob",
                        "2. reject",
                        "shop:1.2.0 -> shop:1.3.1",
                        "3. recreate",
                        "4. keep",
                        "5. run: when-changed",
                        "was skipped",
                        "6. Only a Secret changes",
                        "seed-database",
                        "7. A migration fails",
                        "RunFailed",
                        "column \"email\" already exists",
                        "Done");
    }

    @Test
    void theSandboxJoinsAControlPlaneAndLeavesNothingInItsWay() {
        Path policy = Io.write(folder.resolve("policy.yaml"), "defaults: {onChange: recreate}\n");
        Path log = folder.resolve("log");
        Command command = sandbox().with("--policy", policy.toString(), "--set", "swapLimit=5");
        try (var sandbox = new Daemon(command, log, () -> Io.read(log).contains("Rejob is ready"))) {
            sandbox.start();
            Namespace shop = cluster.namespace();
            shop.helm4().ok("install", "shop", Demo.CHART.toString());
            shop.kubelet().succeed("shop-migrate");
            String before = shop.uid("shop-migrate");

            shop.helm4().ok("upgrade", "shop", Demo.CHART.toString(), "--set=tag=2");
            assertThat(shop.uid("shop-migrate")).isNotEqualTo(before);

            var children =
                    ProcessHandle.of(sandbox.pid()).orElseThrow().children().toList();
            sandbox.stop();
            assertThat(children).hasSize(2).noneMatch(ProcessHandle::isAlive);
            assertThat(cluster.api().list(REGISTRATIONS)).isEmpty();
        }
    }

    @Test
    void anInvalidPolicyStopsTheSandboxWithItsLineAndCause() {
        Path policy = Io.write(folder.resolve("policy.yaml"), "defaults:\n  onChange: recreat\n");

        Result run = sandbox().run("--policy", policy.toString());

        assertThat(run.succeeded()).isFalse();
        assertThat(run.stderr()).contains("did you mean \"recreate\"").containsPattern("policy.yaml\\D+2");
        assertThat(cluster.api().list(REGISTRATIONS)).isEmpty();
    }

    @Test
    void aKubeconfigWithAProxyIsRefused() {
        ObjectNode proxied = cluster.config().cluster().deepCopy();
        proxied.put("proxy-url", cluster.url());
        Path file = new LoopbackKubeconfig(proxied, cluster.config().user()).writeTo(folder.resolve("kubeconfig"));

        Result run = java(SandboxCommand.class).run("--kubeconfig", file.toString());

        assertThat(run.exit()).isEqualTo(2);
        assertThat(run.stderr()).contains("only on a loopback control plane");
    }

    private static Command sandbox() {
        return java(SandboxCommand.class)
                .with("--kubeconfig", cluster.kubeconfig().toString());
    }

    private static Command java(Class<?> main) {
        return Command.of(
                Project.JAVA,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName());
    }
}
