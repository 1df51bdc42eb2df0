package dev.rejob.runs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.LongTier;
import dev.rejob.cli.Cli;
import dev.rejob.runs.RunSite.Deployer;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.ControlPlane;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.LongTool;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Server;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Failed runs with two replicas, across restarts, and as Prometheus's rule test sees them. */
@LongTier
class FailureReportsIT {
    private static final JobBuilder HOOK = RunSite.job("when-changed")
            .annotated("helm.sh/hook", "pre-install,pre-upgrade")
            .annotated("helm.sh/hook-delete-policy", "hook-failed");

    @Test
    void eachRunIsReportedOnceAndTheAlertOutlastsTheHookAndRejobsPods() {
        try (Sandbox sandbox = Sandbox.builder().singleProcess().replicas(2).start();
                RunSite site = new RunSite(sandbox.cluster().namespaceNamed("shop", Map.of()))) {
            for (int i = 0; i < 10; i++) {
                site.again(Neighbours.named(RunSite.job("when-changed"), "job-" + i)
                        .image("shop:bad"));
                site.again(Neighbours.named(RunSite.job("when-changed"), "job-" + i));
            }
            Wait.until("the counts", () -> runs(sandbox, "succeeded") >= 10 && runs(sandbox, "failed") >= 10);
            List<Set<String>> scrapes = new ArrayList<>(List.of(scrapeAt(sandbox, 0)));

            assertThat(site.deploy(Deployer.HELM_3, HOOK.image("shop:bad")).succeeded())
                    .isFalse();
            assertThat(site.namespace.api().answers(site.namespace.jobPath("migrate")))
                    .isFalse();
            scrapes.add(scrapeAt(sandbox, 1));
            Wait.until("the Events", () -> events(site) >= 11 && runs(sandbox, "failed") >= 11);
            assertThat(List.of(runs(sandbox, "succeeded"), runs(sandbox, "failed")))
                    .containsExactly(10.0, 11.0);

            sandbox.servers().forEach(Server::kill);
            sandbox.start();
            scrapes.add(scrapeAt(sandbox, 1));
            site.deploy(Deployer.HELM_3, HOOK).orThrow();
            scrapes.add(scrapeAt(sandbox, 0));
            assertThat(events(site)).isEqualTo(11);
            assertThat(runs(sandbox, "failed")).isZero();

            Result ruleTest = Command.of(LongTool.promtool())
                    .run("test", "rules", ruleTest(scrapes).toString());
            assertThat(ruleTest.succeeded()).as(ruleTest.output()).isTrue();
        }
    }

    @Test
    void podsOfTheExampleChartRestartWhileRejobIsDownOrUninstalledAndANewVersionsWait() {
        try (ControlPlane plane = ControlPlane.builder().start()) {
            Namespace shop = plane.namespace();
            Supplier<Integer> initContainer = () -> Cli.in(
                            new Namespace(plane.asServiceAccount(shop.name(), "shop"), shop.name()),
                            Stream.concat(
                                            MigrationChartIT.arguments(shop.kubectl()
                                                            .ok("get", "deployment", "shop", "-o", "json")
                                                            .json()
                                                            .at("/spec/template"))
                                                    .stream(),
                                            Stream.of("--timeout=0s"))
                                    .toArray(String[]::new))
                    .exit();
            Command upgrade = shop.helm3().with("upgrade", "--install", "shop", MigrationChartIT.CHART);
            try (Sandbox sandbox = Sandbox.builder().singleProcess().on(plane).start()) {
                upgrade.ok();
                shop.kubelet().succeed("shop-migrate");
                Wait.until("the success", () -> initContainer.get() == 0);
                sandbox.servers().forEach(Server::kill);
                assertThat(initContainer.get()).isZero();
                assertThat(upgrade.run("--set=image=shop:2.0.0").succeeded()).isFalse();
                assertThat(initContainer.get()).isOne();
            }
            Wait.until("the registration to go", () -> upgrade.run().succeeded());
            assertThat(initContainer.get()).isZero();
            assertThat(upgrade.run("--set=image=shop:2.0.0").stderr()).contains("field is immutable");
            assertThat(initContainer.get()).isOne();
        }
    }

    /** The samples of both replicas, once each reports that many keys. */
    private static Set<String> scrapeAt(Sandbox sandbox, int failed) {
        Wait.until(
                "the gauges",
                () -> sandbox.servers().stream()
                        .allMatch(server -> server.metrics().sum("rejob_run_failed") == failed));
        return sandbox.servers().stream()
                .flatMap(server -> server.metrics()
                        .samples()
                        .filter(line -> line.startsWith("rejob_run_failed{"))
                        .map(line ->
                                line.replace("{", "{namespace=\"rejob\",pod=\"" + server.managementPort() + "\",")))
                .collect(Collectors.toSet());
    }

    /** With a scrape a minute, the alert is to fire at the second and the third. */
    private static Path ruleTest(List<Set<String>> scrapes) {
        var series = scrapes.stream()
                .flatMap(Set::stream)
                .map(line -> line.split(" ")[0])
                .distinct()
                .map(name -> Map.of(
                        "series",
                        name,
                        "values",
                        scrapes.stream()
                                .map(scrape -> scrape.stream()
                                        .filter(line -> line.startsWith(name + " "))
                                        .map(line -> line.split(" ")[1])
                                        .findFirst()
                                        .orElse("stale"))
                                .collect(Collectors.joining(" "))))
                .toList();
        return Io.write(Project.scratch("rules").resolve("test.yaml"), """
                rule_files: [%s]
                evaluation_interval: 1m
                tests:
                  - interval: 1m
                    input_series: %s
                    alert_rule_test:
                      - {alertname: RejobRunFailed, eval_time: 0m, exp_alerts: []}
                      - alertname: RejobRunFailed
                        eval_time: 1m
                        exp_alerts: &firing
                          - exp_labels: {severity: warning, namespace: shop, key: migrate}
                            exp_annotations:
                              summary: The last run of shop/migrate failed.
                              description: '`rejob why -n shop migrate` has the cause.'
                      - {alertname: RejobRunFailed, eval_time: 2m, exp_alerts: *firing}
                      - {alertname: RejobRunFailed, eval_time: 3m, exp_alerts: []}
                """.formatted(
                        Trees.of(Project.CHART.resolve("files/alerts.yaml").toString()), Trees.of(series)));
    }

    private static double runs(Sandbox sandbox, String outcome) {
        return sandbox.metric("rejob_run_duration_seconds_count", "outcome=" + outcome);
    }

    private static int events(RunSite site) {
        return site.namespace
                .api()
                .list(site.namespace.path("events") + "?fieldSelector=reason%3DRunFailed")
                .size();
    }
}
