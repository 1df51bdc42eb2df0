package dev.rejob.configwatch;

import static dev.rejob.configwatch.WatchManifests.POD;
import static dev.rejob.configwatch.WatchManifests.RERUN;
import static dev.rejob.configwatch.WatchManifests.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Wait;
import dev.rejob.scenario.AdmissionPolicy;

/** What holds a rerun back. */
final class SafeguardScenarios {
    private SafeguardScenarios() {}

    @Scenario
    static void aGuardedFinalizedOrDivergedJobStays(Scene scene) {
        scene.finishedJob("guarded", RERUN + ", rejob.dev/guard-delete: 'true'", POD);
        scene.finishedJob("diverged", RERUN + ", rejob.dev/diverged: v1", POD);
        scene.deploy(
                job("finalized", RERUN, POD).replace("metadata: {", "metadata: {finalizers: [example.com/hold], "));
        scene.finish("finalized");

        scene.change("settings");

        assertThat(scene.event("guarded", "ConfigStale")).contains("guarded against deletion");
        assertThat(scene.event("diverged", "ConfigStale")).contains("accepted without being applied");
        assertThat(scene.event("finalized", "ConfigStale")).contains("example.com/hold");
        scene.assertRuns(1, "guarded", "diverged", "finalized");
    }

    @Scenario
    static void aJobWithAControllerStaysEvenAfterTheReferenceIsRemoved(Scene scene) {
        JsonNode owner = scene.namespace.apply(WatchManifests.configMap("owner", ""));
        for (String name : new String[] {"owned", "freed"}) {
            scene.deploy(WatchManifests.ownedBy(owner, job(name, RERUN, POD)));
            scene.finish(name);
        }
        scene.api()
                .patch(scene.namespace.jobPath("freed"), Api.MERGE_PATCH, "{\"metadata\":{\"ownerReferences\":null}}")
                .orThrow();

        scene.change("settings");

        assertThat(scene.event("owned", "ConfigStale")).contains("controlled by ConfigMap owner");
        assertThat(scene.event("freed", "ConfigStale")).contains("has had a controller");
        scene.assertRuns(1, "owned", "freed");
    }

    @Scenario
    static void aRunningJobIsWaitedForOrLeftAsWhenRunningSays(Scene scene) {
        start(scene, "waits", RERUN);
        start(scene, "rejects", RERUN + ", rejob.dev/when-running: reject");

        scene.change("settings");

        scene.event("waits", "ConfigWaiting");
        assertThat(scene.event("rejects", "ConfigStale"))
                .endsWith("The Job is running, and its when-running is reject.");
        scene.assertRuns(1, "waits");
        scene.finish("rejects");
        scene.finish("waits");
        scene.assertRuns(2, "waits");
        scene.assertRunsSoFar(1, "rejects");
    }

    @Scenario
    static void aDeployThatWaitsForTheSameJobGivesOneRunWithBothChanges(Scene scene) {
        start(scene, "setup", RERUN);

        scene.change("settings");
        scene.event("setup", "ConfigWaiting");
        scene.finish("setup");
        // The deploy was told to come back later, and does.
        Wait.sleep(ConfigWatchIT.CLIENT_RETRY.dividedBy(2));
        scene.deploy(job("setup", RERUN, POD.replace("app:1", "app:2")));

        scene.assertRuns(2, "setup");
    }

    @Scenario
    static void anInterruptedJobRunsAgainOnceItsPodHasStopped(Scene scene) {
        start(scene, "setup", RERUN + ", rejob.dev/when-running: interrupt");

        scene.change("settings");

        Wait.until(
                "the suspension",
                () -> scene.namespace.job("setup").at("/spec/suspend").asBoolean());
        scene.assertRuns(1, "setup");
        Wait.until("the pod to be told to stop", () -> scene.namespace.kubelet().finishTerminating() > 0);
        scene.awaitRuns("setup", 2);
        scene.namespace.kubelet().succeed("setup");
    }

    @Scenario
    static void aJobThatWouldNotBeAcceptedAgainIsNotDeleted(Scene scene) {
        scene.finishedJob("setup", RERUN, POD);
        AdmissionPolicy.denyCreates(scene.namespace, "'no new Jobs'");

        scene.change("settings");

        assertThat(scene.event("setup", "ConfigPostponed")).contains("would not be accepted", "no new Jobs");
        scene.assertRuns(1, "setup");
    }

    @Scenario
    static void theBrakeStopsAJobThatKeepsRunningAgain(Scene scene) {
        scene.finishedJob("setup", RERUN, POD);
        for (int swap = 1; swap <= ConfigWatchIT.SWAP_LIMIT; swap++) {
            scene.change("settings");
            scene.awaitRuns("setup", swap + 1);
            scene.finish("setup");
        }

        scene.change("settings");

        assertThat(scene.event("setup", "ConfigPostponed")).contains("looks like a loop");
        scene.assertRunsSoFar(ConfigWatchIT.SWAP_LIMIT + 1, "setup");
    }

    private static void start(Scene scene, String name, String annotations) {
        scene.deploy(job(name, annotations, POD));
        scene.namespace.kubelet().run(name);
        scene.awaitWatched(name);
    }
}
