package dev.rejob.runs;

import static dev.rejob.runs.RunSite.job;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.rejob.JobBuilder;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.core.policy.Keys;
import dev.rejob.runs.RunSite.Deployer;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Server;
import dev.rejob.sandbox.Tls;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Run memory under rules and chart values, and while Rejob is down. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Order(13)
class RunPolicyIT {
    private static final String RULES = """
            rules:
              - {name: trial, match: {names: [audited]}, run: once, audit: true}
              - {name: hook-trial, match: {names: [audited-hook]}, run: when-changed, audit: true}
              - {name: init, match: {names: ["*-init"]}, run: once}
              - {name: forced, match: {names: [forced]}, run: once, enforce: true}
              - {name: revisions, match: {names: ["rev-*"]}, run: when-changed, runKey: rev}
              - {name: operator, match: {names: [owned]}, onChange: recreate, replaceOwned: true}
            """;

    @AutoClose
    private static Sandbox sandbox;

    private final RunSite site = new RunSite(sandbox.namespace());
    private final Namespace namespace = site.namespace;

    @BeforeAll
    static void start() {
        sandbox = Sandbox.builder()
                .singleProcess()
                .policy(RULES)
                .set("history.logs=true", "coverKubeSystem=true", "configWatch.enabled=true", "configWatch.settle=1s")
                .start();
    }

    @AfterEach
    void stop() {
        site.close();
    }

    private static JobBuilder named(String name) {
        return JobBuilder.job().metadata("{name: " + name + "}");
    }

    @Test
    @Order(1)
    void aJobThatNothingRemembersCostsNoCall() {
        site.again(JobBuilder.job());
        site.again(JobBuilder.job());
        Supplier<String> metrics = () -> sandbox.api()
                .get("/metrics")
                .text()
                .lines()
                .filter(line -> line.startsWith("apiserver_admission_webhook_request_total"))
                .collect(joining("\n"));
        assertThat(metrics.get()).doesNotContain("CREATE", "DELETE");
        assertThat(site.jobRun("migrate").status()).isEqualTo(404);

        site.again(named("db-init"));
        site.again(named("db-init"));
        assertThat(metrics.get()).contains("CREATE", "DELETE");
        assertThat(site.ran()).hasSize(3);
    }

    @Test
    void anAuditRuleReportsTheSkipAndChangesNothing() {
        site.again(named("audited"));
        assertThat(site.again(named("audited")).warnings())
                .singleElement()
                .asString()
                .contains("audit: Job \"audited\" would be skipped");
        assertThat(site.ran()).hasSize(2);
    }

    @Test
    void soItDoesForAHelmHookWhoseCreatesItHasOnlyWatched() {
        JobBuilder hook = named("audited-hook")
                .annotated("helm.sh/hook", "pre-install,pre-upgrade")
                .edit(job -> job.withObject("/metadata/labels").put("release", "shop"));
        namespace.apply(Neighbours.service("db"));
        site.deploy(Deployer.HELM_3, hook).orThrow();
        Wait.until("its success", () -> site.jobRun("audited-hook").text().contains("Succeeded"));

        assertThat(site.deploy(Deployer.HELM_3, hook).orThrow().stderr())
                .containsPattern("audit: Job .*audited-hook.* would be skipped");
        assertThat(site.ran()).hasSize(2);
    }

    @Test
    void watchedConfigurationIsAnInputAndRunsASkippedJob() {
        JobBuilder job = job("when-changed")
                .setting("watch-config", "true")
                .container("{envFrom: [{configMapRef: {name: script}}]}");
        Consumer<String> script = text ->
                namespace.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: script}, data: {a: " + text + "}}");
        script.accept("one");
        site.again(job);
        site.delete("migrate");
        script.accept("two");
        site.create(job).orThrow();
        site.again(job);
        assertThat(site.ran()).hasSize(2);

        String uid = site.job().uid();
        Wait.until(
                "the baseline",
                () -> sandbox.api()
                        .get("/api/v1/namespaces/rejob/configmaps")
                        .text()
                        .contains(uid));
        script.accept("three");
        Wait.until("the rerun", () -> site.ran().size() == 3);
        site.awaitEnd("migrate");
        Wait.until(
                "its record",
                () -> site.jobRun("migrate")
                        .json()
                        .at("/spec/runs/0/request/cause")
                        .asText()
                        .contains("configmap/script"));
        site.again(job);
        assertThat(site.ran()).hasSize(3);
    }

    @Test
    void anOperatorsJobIsReplacedUnderARuleAndKeepsItsOwner() {
        String uid = namespace
                .apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: operator}}")
                .at("/metadata/uid")
                .asText();
        JobBuilder job = named("owned")
                .metadata("{ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: operator, controller: true, uid: "
                        + uid + "}]}");
        site.deploy(Deployer.APPLY, job).orThrow();
        site.deploy(Deployer.APPLY, job.image("shop:2")).orThrow();
        assertThat(site.ran()).containsExactly("1", "2");
        assertThat(namespace.job("owned").at("/metadata/ownerReferences/0/uid").asText())
                .isEqualTo(uid);
    }

    @Test
    void kubeSystemIsCoveredWhenTheChartIsToldTo() {
        try (RunSite system = new RunSite(new Namespace(sandbox.cluster(), "kube-system"))) {
            system.again(named("addon-init"));
            system.again(named("addon-init"));
            assertThat(system.ran()).hasSize(1);
        }
    }

    @Test
    void theLogOfAFailedRunOutlivesItsPodForThoseWhoMayReadLogs() throws IOException {
        // All that the API server needs of a node in order to serve a log.
        HttpsServer node = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        node.setHttpsConfigurator(new HttpsConfigurator(
                Tls.context(sandbox.authority().pem(), sandbox.authority().server())));
        byte[] log = ("migrating\n".repeat(5000) + "cannot reach postgres://shop:" + JobBuilder.PASSWORD + "@db/shop\n")
                .getBytes(UTF_8);
        node.createContext("/containerLogs/" + namespace.name(), exchange -> {
            exchange.sendResponseHeaders(200, log.length);
            exchange.getResponseBody().write(log);
            exchange.close();
        });
        node.start();
        try {
            sandbox.api()
                    .post(
                            "/api/v1/nodes",
                            Trees.yaml(
                                    "{metadata: {name: node-1}, status: {addresses: [{type: InternalIP, address: 127.0.0.1}], daemonEndpoints: {kubeletEndpoint: {Port: %d}}}}"
                                            .formatted(node.getAddress().getPort())))
                    .orThrow();
            site.deploy(Deployer.APPLY, JobBuilder.job("recreate").image("shop:bad1"))
                    .orThrow();
            site.deploy(Deployer.APPLY, JobBuilder.job("recreate").image("shop:2"))
                    .orThrow();
        } finally {
            sandbox.api().delete("/api/v1/nodes/node-1");
            node.stop(0);
        }

        Result shown = site.as("view").rejob().ok("logs", "-n", namespace.name(), "migrate");
        assertThat(shown.stdout())
                .hasSizeBetween(16_000, 16_384)
                .contains("cannot reach")
                .doesNotContain(JobBuilder.PASSWORD);
        assertThat(shown.stderr()).contains("exit code 3");
        assertThat(site.jobRun("migrate").text()).doesNotContain("migrating");
        assertThat(site.as("rejob-forget")
                        .rejob()
                        .run("logs", "-n", namespace.name(), "migrate")
                        .stderr())
                .contains("may not read pod logs");
    }

    @Test
    void duringAnOutageOnlyOnceIsRefusedAndAfterItNothingIsSkippedFalsely() {
        Namespace labelled = sandbox.namespace("labelled", Map.of(Keys.RUN, "once"));
        site.again(job("once").metadata("{name: kept}"));
        JobBuilder export = job("once")
                .metadata("{name: copy}")
                .setting(
                        "stamp",
                        new Job(namespace.job("kept")).annotation(Markers.STAMP).orElseThrow());
        site.again(named("rev-1"));
        site.again(job("when-changed"));
        site.awaitOutcome("Succeeded");
        Wait.until(
                "the outcomes",
                () -> Stream.of("kept", "rev")
                        .allMatch(key -> site.jobRun(key).text().contains("Succeeded")));
        sandbox.servers().forEach(Server::kill);
        try {
            assertThat(Stream.of(
                                    job("once").metadata("{name: new}"),
                                    job("onec").metadata("{name: new}"),
                                    export,
                                    named("db-init"),
                                    named("forced").setting("run", "always"))
                            .map(site::create))
                    .allMatch(response ->
                            response.status() == 403 && response.message().contains("Rejob did not answer"));
            assertThat(labelled.api()
                            .post(labelled.jobsPath(), JobBuilder.job().json())
                            .status())
                    .isEqualTo(403);
            assertThat(labelled.api()
                            .post(labelled.jobsPath(), job("always").json())
                            .status())
                    .isEqualTo(201);
            assertThat(namespace
                            .api()
                            .patch(
                                    namespace.jobPath("migrate"),
                                    Api.MERGE_PATCH,
                                    "{\"metadata\":{\"annotations\":{\"rejob.dev/rerun\":\"1\"}}}")
                            .status())
                    .isEqualTo(500);
            site.create(named("db-init").setting("run", "always")).orThrow();
            site.create(named("audited")).orThrow();
            site.delete("kept");
            site.delete("migrate");
            site.create(named("rev-2").image("shop:2")).orThrow();

            site.delete("rev-2");
        } finally {
            sandbox.start();
        }
        int before = site.ran().size();

        site.again(job("once").metadata("{name: kept}"));
        assertThat(site.ran()).hasSize(before);
        assertThat(Stream.of(job("when-changed"), named("rev-3")).map(site::again))
                .allSatisfy(answer ->
                        assertThat(answer.warnings()).singleElement().asString().contains("without a gap"));
        Stream.of(job("when-changed"), named("rev-4")).forEach(site::again);
        assertThat(site.ran()).as("the gap costs each key one run").hasSize(before + 2);
    }
}
