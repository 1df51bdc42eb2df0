package dev.rejob.configwatch;

import static dev.rejob.configwatch.WatchManifests.POD;
import static dev.rejob.configwatch.WatchManifests.RERUN;
import static dev.rejob.configwatch.WatchManifests.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.Cli;
import dev.rejob.sandbox.Mutator;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Wait;
import java.util.List;

/** Reruns whose create is refused after the delete. */
final class RecoveryScenarios {
    private RecoveryScenarios() {}

    @Scenario
    static void theJobIsCreatedOnceWhenTheRefusalEndsAndItsOldPodHasStopped(Scene scene) {
        scene.finishedJob("setup", RERUN, POD);
        String oldUid = scene.namespace.uid("setup");
        try (Mutator refusal = refuseCreates(scene)) {
            scene.change("settings");
            assertThat(scene.event("setup", "SwapUnfinished"))
                    .contains("rejob dismiss -n " + scene.namespace.name() + " setup");
            assertThat(scene.event("setup", "ConfigPostponed")).contains("will create it when it can", "backoffLimit");
            scene.namespace.apply("""
                    apiVersion: v1
                    kind: Pod
                    metadata:
                      name: straggler
                      labels: {batch.kubernetes.io/controller-uid: %s}
                      ownerReferences: [{apiVersion: batch/v1, kind: Job, name: setup, uid: %1$s}]
                    spec: {nodeName: node-1, %s}
                    """.formatted(oldUid, POD));
            scene.eventSaying("setup", "Pod straggler of the old Job is still running");
        }
        scene.assertRuns(1, "setup");

        Wait.until("the pod to be told to stop", () -> scene.namespace.kubelet().finishTerminating() > 0);

        assertFinishedOnce(scene, "setup");
    }

    @Scenario
    static void itStaysMissingIfDismissedOrUninstalledOrIfAClientDeployedIt(Scene scene) {
        for (String name : List.of("uninstalled", "reinstalled")) {
            scene.change(name);
            scene.finishedJob(name, RERUN, POD.replace("settings", name));
        }
        scene.finishedJob("dismissed", RERUN, POD);
        scene.change("constant");
        String constant = POD.replace("settings", "constant");
        scene.finishedJob("deployed", RERUN, constant);
        try (Mutator refusal = refuseCreates(scene)) {
            List.of("uninstalled", "reinstalled", "settings").forEach(scene::change);
            scene.namespace
                    .kubectl()
                    .stdin(job("deployed", RERUN, constant.replace("app:1", "app:2")))
                    .run("apply", "-f", "-");
            List.of("uninstalled", "reinstalled", "dismissed", "deployed")
                    .forEach(name -> scene.event(name, "SwapUnfinished"));

            Wait.until(
                    "a dismissal between two attempts",
                    () -> rejob(scene, "dismiss", "dismissed").succeeded());
            scene.namespace.kubectl().ok("delete", "configmap", "uninstalled", "reinstalled");
            scene.change("reinstalled");

            assertThat(scene.event("uninstalled", "ConfigStale")).contains("configmap/uninstalled has been deleted");
            assertThat(scene.event("reinstalled", "ConfigStale")).contains("configmap/reinstalled has been deleted");
        }
        Wait.until(
                "the watch to let go",
                () -> scene.baseline("dismissed").isEmpty()
                        && scene.baseline("deployed").isEmpty());
        scene.assertRuns(1, "uninstalled", "reinstalled", "dismissed", "deployed");
        assertThat(state(scene, "dismissed")).isEqualTo("dismissed");
        assertThat(state(scene, "deployed")).isEqualTo("unfinished");
        assertThat(rejob(scene, "dismiss", "dismissed").stderr()).contains("has no unfinished swap");

        rejob(scene, "restore", "dismissed").orThrow();
        assertThat(state(scene, "dismissed")).isEqualTo("superseded");

        scene.api().delete("/api/v1/namespaces/" + scene.namespace.name()).orThrow();
        for (String name : List.of("uninstalled", "reinstalled", "deployed")) {
            Wait.until("the record to be dismissed", () -> state(scene, name).equals("dismissed"));
        }
    }

    static void assertFinishedOnce(Scene scene, String name) {
        assertThat(scene.event(name, "Rerun")).contains("configmap/settings changed");
        scene.namespace.kubelet().succeed(name);
        scene.assertRuns(2, name);
        JsonNode metadata = scene.namespace.job(name).path("metadata");
        assertThat(metadata.path("managedFields").findValuesAsText("manager"))
                .containsOnly("sandbox", "kube-controller-manager");
        assertThat(metadata.path("annotations").has("rejob.dev/ticket")).isFalse();
        Wait.until(
                "the baseline of the new Job",
                () -> scene.baseline(name)
                        .filter(stored -> stored.at("/data/baseline")
                                .asText()
                                .contains(metadata.path("uid").asText()))
                        .isPresent());
        assertThat(state(scene, name)).isEqualTo("done");
    }

    static String state(Scene scene, String job) {
        return rejob(scene, "history", job, "-o", "json")
                .orThrow()
                .json()
                .at("/swaps/0/state")
                .asText();
    }

    private static Result rejob(Scene scene, String... arguments) {
        return Cli.piped(scene.namespace, "", arguments);
    }

    /** Dry runs pass. */
    private static Mutator refuseCreates(Scene scene) {
        return new Mutator(scene.namespace, "CREATE", (job, request) -> {
            if (!request.path("dryRun").asBoolean()) {
                job.withObject("/spec").put("backoffLimit", -1);
            }
        });
    }
}
