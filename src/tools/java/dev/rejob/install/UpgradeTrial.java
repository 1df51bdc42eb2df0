package dev.rejob.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.Demo;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Trees;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Installs an earlier Rejob, uses it, and upgrades it to the release.
 *
 * @param earlier its checkout, built
 * @param rejob the release's command line
 */
record UpgradeTrial(Path earlier, Path chart, UnpackedImage image, Path rejob) {
    static final String VALUES = "--set=waitLimit=1m,policy.rules[0].name=init,"
            + "policy.rules[0].match.names[0]=*-init,policy.rules[0].onChange=keep";

    private static final Map<String, String> JOBS = Map.of(
            "plain", "",
            "db-init", "",
            "protected", "annotations: {rejob.dev/on-change: protect}",
            "mistyped", "annotations: {rejob.dev/on-change: recreat}",
            "replaced", "annotations: {rejob.dev/on-change: recreate}",
            "cosmetic", "annotations: {rejob.dev/ignore-changes: cosmetic, rejob.dev/guard-delete: 'true'}");

    void run(Function<Namespace, Command> helm, String values) {
        try (var installation = new HelmInstallation(helm)) {
            installation.deploy(earlier.resolve("k8s/chart"), VALUES);
            installation.rollOut(this::earlierProcess);
            Namespace shop = installation.cluster.namespace("shop", Map.of("rejob.dev/on-change", "recreate"));
            Command deploy = helm.apply(shop).with("upgrade", "--install", "shop", Demo.CHART.toString());
            deploy.ok();
            shop.kubelet().succeed("shop-migrate");
            assertRuns(shop, deploy, "1.3.0");
            Map<String, String> behaviour = behaviour(installation);
            assertThat(behaviour)
                    .containsEntry("plain", "422, same Job, 0 warnings")
                    .containsEntry("protected", "403, same Job, 0 warnings")
                    .containsEntry("db-init", "200, same Job, 1 warnings")
                    .containsEntry("replaced", "200, new Job, 1 warnings");
            List<JsonNode> records = records(installation);
            JsonNode history = history(earlier.resolve("scripts/rejob"), shop);
            assertThat(records).hasSize(2);
            assertThat(history).hasSize(1);
            String secret = installation.secretPath();
            String uid = shop.uid("shop-migrate");

            installation.deploy(chart, values);
            assertThat(installation.secretPath()).startsWith("/mutate/").isEqualTo(secret);
            assertThat(behaviour(installation))
                    .as("the old pod under the new chart")
                    .isEqualTo(behaviour);
            ChartPod pod = installation.rollOut(image::run);

            assertThat(behaviour(installation)).as("the new pod").isEqualTo(behaviour);
            assertThat(history(rejob, shop)).isEqualTo(history);
            deploy.ok("--set=tag=1.3.0");
            assertThat(shop.uid("shop-migrate")).as("an unchanged Job").isEqualTo(uid);
            assertRuns(shop, deploy, "1.4.0");
            shop.kubectl().ok("delete", "job", "shop-migrate");
            cli(rejob, shop, "restore")
                    .ok("--previous", "--record", history.at("/0/record").asText());
            assertThat(imageOfPod(shop))
                    .as("the Job that the earlier Rejob stored")
                    .isEqualTo("shop:1.2.0");
            SampleJobs.assertSkips(installation.cluster);
            assertThat(records(installation)).containsAll(records);
            assertThat(pod.servers())
                    .allSatisfy(server -> assertThat(server.log()).doesNotContain("WARN", "ERROR"));
        }
    }

    private Command earlierProcess(Container container) {
        return container.asProcess(Command.of(
                        Project.JAVA,
                        "@docker/jvm.options",
                        "-XX:TieredStopAtLevel=1",
                        "-jar",
                        "target/quarkus-app/quarkus-run.jar")
                .in(earlier));
    }

    /** What becomes of one change under each setting. */
    private static Map<String, String> behaviour(HelmInstallation installation) {
        Namespace namespace = installation.cluster.namespace();
        JOBS.forEach((name, metadata) -> SampleJobs.create(namespace, name, metadata, ""));
        Map<String, String> outcomes = new TreeMap<>();
        for (String name : JOBS.keySet()) {
            namespace.kubelet().succeed(name);
            String uid = namespace.uid(name);
            String change = name.equals("cosmetic")
                    ? "{spec: {template: {metadata: {labels: {helm.sh/chart: shop-2}}}}}"
                    : SampleJobs.NEW_IMAGE;
            Response answer = SampleJobs.patch(namespace, name, change);
            String job = namespace.uid(name).equals(uid) ? "same" : "new";
            outcomes.put(
                    name,
                    "%d, %s Job, %d warnings"
                            .formatted(answer.status(), job, answer.warnings().size()));
        }
        outcomes.put(
                "guarded delete",
                String.valueOf(
                        namespace.api().delete(namespace.jobPath("cosmetic")).status()));
        return outcomes;
    }

    private static void assertRuns(Namespace shop, Command deploy, String tag) {
        deploy.ok("--set=tag=" + tag);
        assertThat(imageOfPod(shop)).isEqualTo("shop:" + tag);
        shop.kubelet().succeed("shop-migrate");
    }

    private static String imageOfPod(Namespace shop) {
        return shop.kubelet()
                .awaitPod("shop-migrate")
                .at("/spec/containers/0/image")
                .asText();
    }

    /** Each record's name, labels, header and content, but for the label that its migration adds. */
    private static List<JsonNode> records(HelmInstallation installation) {
        return installation
                .home
                .api()
                .list(installation.home.path("secrets") + "?labelSelector=rejob.dev/record")
                .stream()
                .map(secret -> Trees.of(List.of(
                        secret.at("/metadata/name"),
                        secret.withObject("/metadata/labels").without("rejob.dev/in-jobrun"),
                        secret.at("/metadata/annotations"),
                        secret.path("data"))))
                .toList();
    }

    private static JsonNode history(Path launcher, Namespace shop) {
        return cli(launcher, shop, "history").ok("-o", "json").json().path("swaps");
    }

    private static Command cli(Path launcher, Namespace shop, String command) {
        return Command.of(launcher, command, "shop-migrate", "--namespace", shop.name())
                .env("KUBECONFIG", shop.cluster().kubeconfig());
    }
}
