package dev.rejob.configwatch;

import static dev.rejob.configwatch.WatchManifests.POD;
import static dev.rejob.configwatch.WatchManifests.RERUN;
import static dev.rejob.configwatch.WatchManifests.WATCH;
import static dev.rejob.configwatch.WatchManifests.job;
import static dev.rejob.configwatch.WatchManifests.workload;

import dev.rejob.sandbox.Command;
import java.util.concurrent.CompletableFuture;

/** What the watch leaves to Helm. */
final class HelmScenarios {
    private HelmScenarios() {}

    @Scenario
    static void aHookIsNotRunAgainThoughAPlainJobBesideItIs(Scene scene) {
        scene.deploy(job("hook", RERUN + ", helm.sh/hook: pre-upgrade", POD));
        scene.namespace.kubelet().succeed("hook");
        scene.finishedJob("setup", RERUN, POD);
        scene.afterDeploy();

        scene.change("settings");

        scene.assertRuns(2, "setup");
        scene.assertRunsSoFar(1, "hook");
    }

    @Scenario
    static void aDeploymentRollsOnlyWhenItsReleaseIsNoLongerPending(Scene scene) {
        Command helm = scene.namespace.helm3();
        String[] chart = {workload("Deployment", "web", WATCH, POD), job("migrate", "helm.sh/hook: pre-upgrade", POD)};
        scene.helm(helm, chart);
        scene.awaitWatched("web");
        scene.afterDeploy();
        var upgrade = CompletableFuture.runAsync(() -> scene.helm(helm, chart), work -> new Thread(work).start());
        scene.namespace.kubelet().run("migrate");

        scene.change("settings");

        scene.assertRuns(1, "web");
        scene.namespace.kubelet().succeed("migrate");
        upgrade.join();
        scene.assertRuns(2, "web");
    }
}
