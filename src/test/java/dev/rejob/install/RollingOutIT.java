package dev.rejob.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.LongTier;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.Demo;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Wait;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Takes one installation through the commands of {@code docs/rolling-out.md}, as they are written there. */
@LongTier
class RollingOutIT {
    private static final Pattern HELM = Pattern.compile("helm (?:install|upgrade) rejob CHART -n rejob (.*)");

    private final Path folder = Project.scratch("rolling-out");

    @Test
    void aChangedMigrationIsExplainedThenAuditedThenReplaced() {
        Iterator<String> steps = Pattern.compile("(?s)```sh\n(.*?)```")
                .matcher(Io.read(Project.ROOT.resolve("docs/rolling-out.md")))
                .results()
                .flatMap(block -> block.group(1).lines())
                .iterator();
        try (var installation = new HelmInstallation(Namespace::helm3)) {
            Namespace shop = installation.cluster.namespace();
            shop.helm3().ok("install", "shop", Demo.CHART.toString());
            shop.kubelet().succeed("shop-migrate");
            String first = shop.uid("shop-migrate");
            Command upgrade = shop.helm3().with("upgrade", "shop", Demo.CHART.toString(), "--set=tag=1.3.1");
            Command shell = installation
                    .cluster
                    .shell()
                    .env("PATH", Project.LAUNCHER.getParent() + ":" + System.getenv("PATH"))
                    .in(folder);

            deploy(installation, steps.next());
            assertThat(upgrade.run().stderr()).contains("UPGRADE FAILED", "shop:1.2.0 -> shop:1.3.1");

            shell.ok(steps.next());
            deploy(installation, steps.next());
            assertThat(upgrade.run().stderr()).contains("UPGRADE FAILED", "audit: ", "would be replaced");
            assertThat(shop.uid("shop-migrate")).isEqualTo(first);

            deploy(installation, steps.next());
            reportReady(installation.home);
            shell.ok(steps.next());
            upgrade.ok();
            assertThat(shop.uid("shop-migrate")).isNotEqualTo(first);
            assertThat(steps).isExhausted();
        }
    }

    private void deploy(HelmInstallation installation, String step) {
        Matcher helm = HELM.matcher(step);
        assertThat(helm.matches()).as(step).isTrue();
        String[] options = Stream.of(helm.group(1).split(" ", -1))
                .map(word -> word.equals("values.yaml") ? folder.resolve(word).toString() : word)
                .toArray(String[]::new);
        installation.deploy(Project.ROOT.resolve("k8s/chart"), options);
        installation.rollOut(
                container -> container.asProcess(Command.of(Project.LAUNCHER).in(folder)));
    }

    /** The pod that serves is a process, so the Deployment's own get their status from the test. */
    private static void reportReady(Namespace home) {
        Wait.until("the rollout", () -> {
            List<JsonNode> pods = home.api().list(home.path("pods") + "?fieldSelector=status.phase%3DPending");
            pods.stream()
                    .filter(pod -> !pod.path("metadata").has("deletionTimestamp"))
                    .forEach(home.kubelet()::runPod);
            return home.kubectl()
                    .run("rollout", "status", "deployment/rejob", "--timeout=1s")
                    .succeeded();
        });
    }
}
