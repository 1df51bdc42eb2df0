package dev.rejob.proof.charts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.InProcess;
import dev.rejob.core.job.Job;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.BusyKubelet;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Takes one chart through every step, in a namespace of its own, and notes which Jobs got a pod. */
record ChartPlay(ChartScenario scenario, Path chart, Namespace namespace) {
    private static final String RELEASE = "app";

    /** For each step its {@code error} and {@code jobs}, and under {@code suggested} what a scan printed after the scaling. */
    ObjectNode play() {
        ObjectNode played = Trees.yaml("{}");
        supplyWhatPodsWouldMake();
        try (BusyKubelet kubelet = new BusyKubelet(namespace)) {
            for (TrialStep step :
                    Stream.of(TrialStep.values()).filter(scenario::plays).toList()) {
                if (arguments(step).get(0).equals("upgrade")) {
                    // Some charts name a Job after the time.
                    Wait.sleep(Duration.ofSeconds(scenario.entry().path("pause").asInt()));
                }
                int before = kubelet.pods().size();
                Result result =
                        namespace.helm3().with(arguments(step)).run("--timeout=60s", "--qps=500", "--burst-limit=1000");
                settle(result.succeeded());
                ObjectNode outcome = played.putObject(step.toString())
                        .put("error", result.succeeded() ? "" : result.stderr())
                        .put("warnings", result.stderr());
                kubelet.pods().stream()
                        .skip(before)
                        .map(pod -> pod.at("/metadata/labels/job-name").asText())
                        .filter(job -> !job.isEmpty())
                        .forEach(outcome.putArray("jobs")::add);
                if (step == TrialStep.SCALE) {
                    played.put(
                            "suggested",
                            InProcess.run(
                                            "",
                                            "scan",
                                            "--suggest",
                                            "-n",
                                            namespace.name(),
                                            "--kubeconfig",
                                            namespace.cluster().kubeconfig().toString())
                                    .orThrow()
                                    .stdout());
                }
            }
            // What it has outside its namespace would be in the next chart's way.
            namespace.helm3().run("uninstall", RELEASE, "--no-hooks");
        }
        return played;
    }

    private void supplyWhatPodsWouldMake() {
        namespace.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: kube-root-ca.crt}, data: {ca.crt: trial}}");
        scenario.entry().path("secrets").properties().forEach(secret -> {
            ObjectNode object = Trees.yaml("{apiVersion: v1, kind: Secret}");
            object.putObject("metadata").put("name", secret.getKey());
            secret.getValue().forEach(key -> object.withObject("/stringData").put(key.asText(), "trial"));
            namespace.apply(object.toString());
        });
    }

    private List<String> arguments(TrialStep step) {
        return switch (step) {
            case INSTALL, REINSTALL -> deploy("install", step);
            case UNCHANGED, SCALE, VERSION, DATABASE -> deploy("upgrade", step);
            case ROLLBACK, TEST, UNINSTALL -> List.of(step.toString(), RELEASE);
        };
    }

    private List<String> deploy(String command, TrialStep step) {
        return Stream.concat(
                        Stream.of(command, RELEASE, chart.toString(), "--disable-openapi-validation"),
                        scenario.values(step).stream())
                .toList();
    }

    /** Lets every Job end that can, and deleted claims go. */
    private void settle(boolean deployed) {
        Wait.until(
                "the Jobs of " + scenario.name() + " to end",
                () -> namespace.api().list(namespace.jobsPath()).stream()
                        .allMatch(job -> new Job((ObjectNode) job).phase().finished()
                                || (!deployed && job.at("/status/active").asInt() == 0)));
        for (JsonNode claim : namespace.api().list(namespace.path("persistentvolumeclaims"))) {
            if (claim.path("metadata").has("deletionTimestamp")) {
                namespace
                        .api()
                        .patch(
                                namespace.path("persistentvolumeclaims/"
                                        + claim.at("/metadata/name").asText()),
                                Api.MERGE_PATCH,
                                "{\"metadata\":{\"finalizers\":null}}");
            }
        }
        Wait.sleep(Duration.ofSeconds(1));
    }
}
