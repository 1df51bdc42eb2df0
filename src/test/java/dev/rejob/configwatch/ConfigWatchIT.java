package dev.rejob.configwatch;

import static dev.rejob.configwatch.WatchManifests.POD;
import static dev.rejob.configwatch.WatchManifests.RERUN;
import static dev.rejob.configwatch.WatchManifests.WATCH;
import static dev.rejob.configwatch.WatchManifests.job;
import static dev.rejob.configwatch.WatchManifests.workload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.LongTier;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.ControlPlane;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.SandboxBuilder;
import dev.rejob.sandbox.Server;
import dev.rejob.sandbox.Wait;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestMethodOrder;

/** The scenarios side by side, and then, one by one, what reconfigures or reinstalls Rejob. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Order(2)
class ConfigWatchIT {
    static final int SWAP_LIMIT = 2;
    static final Duration CLIENT_RETRY = Duration.ofSeconds(3);

    static final String LEASE = "/apis/coordination.k8s.io/v1/namespaces/rejob/leases/rejob-config-watch";

    private static final String FAILURES = "rejob_config_watch_failures";
    private static final String QUOTA = "/api/v1/namespaces/rejob/resourcequotas/full";
    private static final String POLICY = """
            rules:
              - {name: operated, match: {namespaces: ["operated-*"], names: ["awx-*"]}, watchConfig: "true"}
              - {name: trial, match: {names: ["tried-*"]}, onChange: recreate, watchConfig: "true", audit: true}
              - {name: by-label, match: {labels: {rerun: "yes"}}, onChange: recreate, watchConfig: "true"}
              - {name: jobs, match: {kinds: Job, names: ["db-*"]}, onChange: recreate, watchConfig: "true"}
              - {name: agents, match: {kinds: DaemonSet, labels: {agent: "*"}}, watchConfig: "true"}
              - {name: by-release, match: {helmReleases: [rerun]}, onChange: recreate, watchConfig: "true"}
            """;

    /** The proof of a skip lists ConfigMaps and Secrets too, so only the right to watch them is this feature's. */
    private static final String AS_WATCH = "?watch=true&timeoutSeconds=1";

    private static ControlPlane plane;
    private static Observer observer;
    private static Sandbox sandbox;

    @BeforeAll
    static void start() {
        // The oldest version has the least CEL for the admission policy.
        plane = ControlPlane.builder().version(ControlPlane.Version.V1_30).start();
        observer = new Observer(plane.api());
        sandbox = watching()
                .policy(POLICY)
                .set("configWatch.secrets=true", "excludedNamespaces={private}", "swapLimit=" + SWAP_LIMIT)
                .set("waitLimit=" + CLIENT_RETRY.toSeconds() * 10 + "s")
                .start();
    }

    @AfterAll
    static void stop() {
        observer.close();
        if (sandbox != null) {
            sandbox.close();
        }
        plane.close();
    }

    @AfterEach
    void liftQuota() {
        plane.api().delete(QUOTA);
    }

    @Order(1)
    @TestFactory
    List<DynamicTest> scenarios() {
        ExecutorService threads = Executors.newFixedThreadPool(16);
        List<DynamicTest> tests = Stream.of(
                        RecoveryScenarios.class,
                        RightsScenarios.class,
                        SafeguardScenarios.class,
                        HelmScenarios.class,
                        JobScenarios.class,
                        RollScenarios.class)
                .flatMap(group -> Stream.of(group.getDeclaredMethods()).sorted(Comparator.comparing(Method::getName)))
                .filter(method -> method.isAnnotationPresent(Scenario.class))
                .map(method -> {
                    String prefix = method.getAnnotation(Scenario.class).value();
                    Future<?> result = threads.submit(() -> method.invoke(null, scene(prefix)));
                    return dynamicTest(
                            method.getName(),
                            () -> assertThatCode(result::get)
                                    .as(method.getName())
                                    .doesNotThrowAnyException());
                })
                .toList();
        threads.shutdown();
        return tests;
    }

    @Order(2)
    @Test
    void withNoRoomForBaselinesItSaysSoAndStillActs() {
        Scene scene = scene("full");
        scene.awaitWatched("barrier");
        limit("count/configmaps: 0");
        scene.deploy(workload("Deployment", "web", WATCH, POD));
        scene.deploy(job("setup", RERUN, POD));
        scene.namespace.kubelet().succeed("setup");

        assertThat(scene.event("web", "ConfigWatchFailed")).contains("in memory only", "exceeded quota: full");
        scene.event("setup", "ConfigWatchFailed");
        assertThat(sandbox.metric(FAILURES)).isGreaterThanOrEqualTo(2);
        scene.afterDeploy();
        scene.change("settings");
        scene.awaitRuns("setup", 2);
        scene.awaitRuns("web", 2);

        liftQuota();
        scene.awaitWatched("web");
        scene.awaitWatched("setup");
        scene.assertRuns(2, "setup", "web");
        Wait.until("the alert to end", () -> sandbox.metric(FAILURES) == 0);
    }

    @Order(3)
    @Test
    void aNewRuleRunsNothingAndOneOnALabelThatIsNotGuardedHoldsRerunsBack() {
        Scene scene = scene("drifted");
        scene.deploy(job("setup", "", POD).replace("metadata: {", "metadata: {labels: {unguarded: x}, "));
        scene.namespace.kubelet().succeed("setup");

        sandbox.setPolicy(
                "rules: [{name: late, match: {labels: {unguarded: x}}, onChange: recreate, watchConfig: 'true'}]");
        scene.awaitWatched("setup");
        scene.change("settings");

        assertThat(scene.event("setup", "ConfigPostponed"))
                .contains("A rule matches on the label unguarded, which rejob-config-watch does not guard.");
        scene.assertRunsSoFar(1, "setup");
    }

    @Order(4)
    @Test
    @LongTier
    void turnedOffItLeavesNoStateHasNoRightsAndLoadsNoClass() {
        Path classes = Project.scratch("classes").resolve("loaded.log");
        Command launcher = Command.of(Project.LAUNCHER).env("REJOB_JAVA_OPTIONS", "-Xlog:class+load:file=" + classes);

        reinstall(Sandbox.builder().on(plane).singleProcess().launcher(launcher));

        assertThat(Io.read(classes).lines().filter(line -> line.contains(" dev.rejob.")))
                .anyMatch(line -> line.contains(" dev.rejob.app.ControllerRole "))
                .noneMatch(line -> line.contains(" dev.rejob.configwatch."));
        for (String path : List.of("/api/v1/configmaps" + AS_WATCH, "/apis/apps/v1/deployments" + AS_WATCH, LEASE)) {
            assertThat(rejob().get(path).status()).as(path).isEqualTo(403);
        }
        Wait.until(
                "the key to be collected",
                () -> !plane.api().answers("/api/v1/namespaces/rejob/secrets/rejob-config-watch"));
        Wait.until(
                "the baselines to be collected",
                () -> observer.baselines().findAny().isEmpty());
    }

    @Order(5)
    @Test
    @LongTier
    void inAuditWithoutSecretsOrRoomForItsKeyItReportsAndChangesNothing() {
        Namespace namespace = plane.namespace();
        plane.api().delete(LEASE).orThrow();
        limit("count/secrets: 0, count/leases.coordination.k8s.io: 0");
        String others = IntStream.range(0, 30).mapToObj(i -> ",other-" + i).collect(Collectors.joining());
        reinstall(watching().set("audit=true", "namespaces={" + namespace.name() + others + "}"));
        awaitFailure("requested: count/leases");
        limit("count/secrets: 0");
        awaitFailure("requested: count/secrets");
        assertThat(sandbox.metric(FAILURES)).isPositive();
        Scene scene = new Scene(sandbox, observer, namespace);
        scene.finishedJob(
                "login",
                "rejob.dev/watch-config: secret/login",
                WatchManifests.pod("envFrom: [{secretRef: {name: login}}]"));
        scene.withWorkloads().afterDeploy();

        scene.change("settings");

        assertThat(scene.event("setup", "Audited")).endsWith("the Job would run again.");
        assertThat(scene.event("web", "Audited")).endsWith("the pods would be rolled.");
        assertThat(scene.event("login", "ConfigNotWatched")).endsWith("without configWatch.secrets.");
        Wait.until("all 155 watches to be open", () -> sandbox.metric("rejob_config_watch_streams_down") == 0);
        assertThat(sandbox.metric("jvm_threads_live_threads")).isBetween(1.0, 100.0);
        sandbox.controller().stop();
        scene.assertRunsSoFar(1, "setup", "web");
        assertThat(sandbox.logs().lines()).noneMatch(line -> line.contains("got 403") && !line.contains("quota"));
        assertThat(rejob().get(namespace.path("secrets") + AS_WATCH).status()).isEqualTo(403);
        assertThat(rejob().get("/api/v1/namespaces/default/configmaps").status())
                .isEqualTo(403);
    }

    private static SandboxBuilder watching() {
        return Sandbox.builder()
                .on(plane)
                .singleProcess()
                .set("configWatch.enabled=true", "configWatch.settle=" + Scene.SETTLE.toSeconds() + "s");
    }

    private static void reinstall(SandboxBuilder next) {
        sandbox.servers().stream().filter(Server::isAlive).forEach(Server::stop);
        sandbox.close();
        sandbox = next.start();
    }

    private static Scene scene(String prefix) {
        return new Scene(sandbox, observer, sandbox.namespace(prefix, Map.of()));
    }

    private static void limit(String counts) {
        JsonNode quota = new Namespace(plane, Sandbox.NAMESPACE)
                .apply("{apiVersion: v1, kind: ResourceQuota, metadata: {name: full}, spec: {hard: {%s}}}"
                        .formatted(counts));
        Wait.until("the quota to hold", () -> {
            JsonNode status = plane.api().get(QUOTA).orThrow().path("status");
            return status.path("hard").equals(quota.at("/spec/hard"))
                    && status.path("used").size() == status.path("hard").size();
        });
    }

    private static void awaitFailure(String words) {
        Wait.until(
                "an Event that says " + words,
                () -> observer.events(Sandbox.NAMESPACE, "rejob-config-watch")
                        .filter(event -> event.path("reason").asText().equals("ConfigWatchFailed"))
                        .anyMatch(event -> event.path("message").asText().contains(words)));
    }

    private static Api rejob() {
        return plane.api().as(Sandbox.ACCOUNT);
    }
}
