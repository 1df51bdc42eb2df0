package dev.rejob.proof.charts;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.InProcess;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Takes one scenario through its steps, in a namespace of its own, and notes which Jobs got a pod. Used once. */
final class ChartPlay {
    private static final String RELEASE = "app";
    private static final Pattern UNCHANGEABLE = Pattern.compile("cannot patch \"([^\"]+)\" with kind Job");

    private final ChartScenario scenario;
    private final Path chart;
    private final Namespace namespace;
    private final Surroundings surroundings;
    /** The revision at which each install or upgrade ended. */
    private final List<Integer> revisions = new ArrayList<>();

    private String rendered = "";

    ChartPlay(ChartScenario scenario, Path chart, Namespace namespace) {
        this.scenario = scenario;
        this.chart = chart;
        this.namespace = namespace;
        this.surroundings = new Surroundings(scenario, namespace);
    }

    /**
     * For each step its {@code error}, the {@code unchangeable} Jobs that caused it, the {@code jobs} that got a pod and the
     * {@code hooks} among them. Under {@code suggested} is what a scan printed before anything but the scale had changed.
     */
    ObjectNode play() {
        ObjectNode played = Trees.yaml("{}");
        surroundings.supply();
        try (ChartKubelet kubelet = new ChartKubelet(namespace)) {
            for (TrialStep step : scenario.steps()) {
                play(step, kubelet, played.putObject(step.toString()));
                if (step == (scenario.variant() ? TrialStep.UNCHANGED : TrialStep.SCALE)) {
                    String kubeconfig = namespace.cluster().kubeconfig().toString();
                    played.put(
                            "suggested",
                            InProcess.run("", "scan", "--suggest", "-n", namespace.name(), "--kubeconfig", kubeconfig)
                                    .orThrow()
                                    .stdout());
                }
            }
            // What it has outside its namespace would be in the next chart's way.
            remove();
        }
        return played;
    }

    private void play(TrialStep step, ChartKubelet kubelet, ObjectNode outcome) {
        int before = kubelet.runs().size();
        Command deploy = prepare(step);
        Result result = deploy.run();
        List<String> unchangeable = UNCHANGEABLE
                .matcher(result.stderr())
                .results()
                .map(found -> found.group(1))
                .toList();
        outcome.put("error", result.succeeded() ? "" : result.output())
                .put("warnings", result.stderr())
                .set("unchangeable", Trees.of(unchangeable));
        if (!unchangeable.isEmpty()) {
            // As its user would. Otherwise one such Job would fail every later step too.
            namespace
                    .kubectl()
                    .with("delete", "job", "--ignore-not-found")
                    .with(unchangeable)
                    .ok();
            result = deploy.run();
        }
        if (step.compareTo(TrialStep.ROLLBACK) < 0) {
            int last = revisions.isEmpty() ? 0 : revisions.get(revisions.size() - 1);
            revisions.add(last + (unchangeable.isEmpty() ? 1 : 2));
        }
        kubelet.settle(result.succeeded());
        surroundings.letAnHourPass();
        List<ChartKubelet.Run> runs = kubelet.runs().stream().skip(before).toList();
        outcome.set("jobs", Trees.of(runs.stream().map(ChartKubelet.Run::job).toList()));
        outcome.set(
                "hooks",
                Trees.of(runs.stream()
                        .filter(ChartKubelet.Run::hook)
                        .map(ChartKubelet.Run::job)
                        .toList()));
    }

    /** Does what comes before the step's deploy, and returns that. */
    private Command prepare(TrialStep step) {
        switch (step) {
            case BUMP -> InertChart.bumpVersion(chart);
            case ALIAS -> surroundings.pointAlias("second.example.com");
            case EVICTION -> surroundings.evictStore();
            case LOST_CLAIM -> surroundings.loseClaim();
            case APPLY -> {
                rendered = withChart("template", step)
                        .ok("--skip-tests", "--kube-version=1.34.0")
                        .stdout();
                namespace.helm3().run("uninstall", RELEASE, "--no-hooks");
                remove();
            }
            case REAPPLY -> remove();
            default -> {}
        }
        return switch (step) {
            case INSTALL, REINSTALL -> withChart("install", step);
            case ROLLBACK ->
                helm("rollback").with(revisions.get(revisions.size() - 2).toString());
            case TEST, UNINSTALL -> helm(step.toString());
            case APPLY, REAPPLY -> namespace.kubectl().stdin(rendered).with("apply", "--validate=false", "-f", "-");
            default -> {
                // Some charts name a Job after the time.
                Wait.sleep(scenario.pause());
                yield withChart("upgrade", step);
            }
        };
    }

    private void remove() {
        if (rendered.isEmpty()) {
            namespace.helm3().run("uninstall", RELEASE, "--no-hooks");
        } else {
            namespace.kubectl().stdin(rendered).ok("delete", "--ignore-not-found", "-f", "-");
        }
    }

    private Command withChart(String command, TrialStep step) {
        return helm(command)
                .with(chart.toString(), "--disable-openapi-validation")
                .with(scenario.values(step));
    }

    private Command helm(String command) {
        return namespace.helm3().with(command, RELEASE, "--timeout=150s", "--qps=500", "--burst-limit=1000");
    }
}
