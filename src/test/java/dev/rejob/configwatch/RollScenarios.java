package dev.rejob.configwatch;

import static dev.rejob.configwatch.WatchManifests.POD;
import static dev.rejob.configwatch.WatchManifests.WATCH;
import static dev.rejob.configwatch.WatchManifests.configMap;
import static dev.rejob.configwatch.WatchManifests.workload;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Deployments, StatefulSets and DaemonSets. */
final class RollScenarios {
    private static final String CHECKSUM = "/spec/template/metadata/annotations/rejob.dev~1config-checksum";

    private RollScenarios() {}

    @Scenario("operated")
    static void case7AnOperatorsDeploymentRollsOnceByRuleWhileTheOperatorKeepsApplyingIt(Scene scene) {
        JsonNode resource = scene.namespace.apply(configMap("awx", ""));
        String manifest = WatchManifests.ownedBy(resource, workload("Deployment", "awx-web", "", POD));
        scene.deploy(manifest);
        AtomicBoolean stop = new AtomicBoolean();
        CompletableFuture<Void> operator = CompletableFuture.runAsync(
                () -> {
                    while (!stop.get()) {
                        scene.namespace.apply(manifest);
                        Wait.sleep(Duration.ofMillis(300));
                    }
                },
                work -> new Thread(work).start());
        try {
            scene.awaitWatched("awx-web");
            scene.afterDeploy();
            scene.assertRunsSoFar(1, "awx-web");

            scene.change("settings");

            scene.assertRuns(2, "awx-web");
        } finally {
            stop.set(true);
        }
        operator.join();
        Wait.until(
                "the new ReplicaSet",
                () -> scene.api().list(scene.appsPath("replicasets")).size() > 1);
        assertThat(scene.api().list(scene.appsPath("replicasets"))).hasSize(2);
        assertThat(scene.event("awx-web", "Rolled")).contains(checksum(scene, "deployments/awx-web"));
    }

    @Scenario
    static void aRuleForJobsRollsNoStatefulSet(Scene scene) {
        scene.deploy(workload("StatefulSet", "db-server", "", POD));
        scene.finishedJob("db-setup", "", POD);
        scene.afterDeploy();

        scene.change("settings");

        scene.assertRuns(2, "db-setup");
        scene.assertRunsSoFar(1, "db-server");
    }

    @Scenario
    static void aChecksumThatAnOperatorRemovesIsNotPutBack(Scene scene) {
        ObjectNode manifest = Trees.yaml(workload("Deployment", "web", WATCH, POD));
        deployed(scene, manifest.toString(), "web");
        scene.change("settings");
        scene.event("web", "Rolled");

        scene.api().put(scene.appsPath("deployments/web"), manifest).orThrow();

        scene.assertRuns(3, "web");
        assertThat(checksum(scene, "deployments/web")).isEmpty();
    }

    @Scenario
    static void helm3KeepsTheChecksum(Scene scene) {
        upgrades(scene, scene.namespace.helm3());
    }

    @Scenario
    static void helm4KeepsTheChecksum(Scene scene) {
        upgrades(scene, scene.namespace.helm4());
    }

    @Scenario
    static void eachKindRollsOnceAndAgainWhenTheChangeIsUndone(Scene scene) {
        String[] names = {"deployment", "statefulset", "daemonset"};
        scene.namespace.apply(configMap("settings", "value: a"));
        scene.deploy(workload("Deployment", names[0], WATCH, POD));
        scene.deploy(workload("StatefulSet", names[1], WATCH, POD));
        scene.deploy(workload("DaemonSet", names[2], WATCH, POD));
        Stream.of(names).forEach(scene::awaitWatched);
        scene.afterDeploy();

        scene.namespace.apply(configMap("settings", "value: b"));

        scene.assertRuns(2, names);
        assertThat(Stream.of(names).map(name -> checksum(scene, name + "s/" + name)))
                .as("the same content must not give the same checksum, or it could be guessed by comparison")
                .doesNotHaveDuplicates()
                .allMatch(checksum -> checksum.matches("v1-[0-9a-f]{32}"));
        scene.namespace.apply(configMap("settings", "value: a"));
        scene.assertRuns(3, names);
    }

    @Scenario
    static void aConfigMapAndTheTemplateInOneDeployGiveOneRollInEitherOrder(Scene scene) {
        scene.deploy(workload("Deployment", "before", WATCH, POD));
        deployed(scene, workload("Deployment", "after", WATCH, POD), "after");
        scene.awaitWatched("before");

        scene.deploy(workload("Deployment", "before", WATCH, POD.replace("app:1", "app:2")));
        scene.change("settings");
        scene.deploy(workload("Deployment", "after", WATCH, POD.replace("app:1", "app:2")));

        scene.assertRuns(2, "before", "after");
    }

    @Scenario
    static void scalingNeitherRollsNorHidesAChange(Scene scene) {
        deployed(scene, workload("Deployment", "web", WATCH, POD), "web");

        scene.change("settings");
        scene.api()
                .patch(scene.appsPath("deployments/web"), Api.MERGE_PATCH, "{\"spec\":{\"replicas\":2}}")
                .orThrow();

        scene.assertRuns(2, "web");
    }

    private static void upgrades(Scene scene, Command helm) {
        String deployment = workload("Deployment", "web", WATCH, POD.replace("settings", "app"));
        scene.helm(helm, configMap("app", "value: a"), deployment);
        scene.awaitWatched("web");
        scene.afterDeploy();

        scene.helm(helm, configMap("app", "value: b"), deployment);
        scene.awaitRuns("web", 2);
        scene.helm(helm, configMap("app", "value: b"), deployment);

        scene.assertRuns(2, "web");
    }

    private static void deployed(Scene scene, String manifest, String name) {
        scene.deploy(manifest);
        scene.awaitWatched(name);
        scene.afterDeploy();
    }

    private static String checksum(Scene scene, String workload) {
        JsonNode object = scene.api().get(scene.appsPath(workload)).orThrow();
        return object.at(CHECKSUM).asText();
    }
}
