package dev.rejob.proof.forecast;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.proof.forecast.DeployPair.Checker;
import dev.rejob.proof.forecast.DeployPair.Fate;
import dev.rejob.proof.forecast.DeployPair.Step;
import dev.rejob.sandbox.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Draws a pair that tries how the tools send a Job: hooks, ownership, force options, changes and the states of Jobs. */
final class ToolPairs {
    private static final List<Map<String, String>> NAMESPACE_LABELS = List.of(
            Map.of(),
            Map.of("rejob.dev/on-change", "recreate"),
            Map.of(),
            Map.of("rejob.dev/run", "when-changed"),
            Map.of());

    private final Dice dice;
    private final String name;
    private final Pipeline pipeline;
    private final Checker checker;
    private final List<String> flags = new ArrayList<>();
    private final List<ObjectNode> first = new ArrayList<>();
    private final List<ObjectNode> second = new ArrayList<>();
    private final Map<String, Fate> fates = new TreeMap<>();

    ToolPairs(Dice dice, String name) {
        this.dice = dice;
        this.name = name;
        pipeline = dice.chance(30)
                ? dice.any(Pipeline.APPLY, Pipeline.SERVER_SIDE, Pipeline.HELM_3)
                : dice.any(Pipeline.values());
        if (pipeline.helm()) {
            checker = dice.chance(55) || pipeline.checkOptions().isEmpty() ? Checker.REJOB_HELM : Checker.CHECK_TOLD;
        } else {
            checker = dice.chance(50) ? Checker.CHECK_GUESSING : Checker.CHECK_TOLD;
        }
    }

    DeployPair pair(int number) {
        if (pipeline.helm() && dice.chance(25)) {
            flags.add("--take-ownership");
        }
        if (checker == Checker.REJOB_HELM && dice.chance(8)) {
            flags.add("--no-hooks");
        }
        // Helm 4 sits out its whole timeout on a failed Job.
        if (pipeline.helm() && !pipeline.helm4() && dice.chance(20)) {
            flags.add("--wait-for-jobs");
        }
        // It deletes all before it creates any, and the check follows each Job alone.
        int jobs = pipeline == Pipeline.REPLACE_FORCE ? 1 : dice.any(1, 1, 2, 2, 3);
        for (int i = 0; i < jobs; i++) {
            job(i);
        }
        return new DeployPair(
                name,
                pipeline,
                checker,
                NAMESPACE_LABELS.get(number % NAMESPACE_LABELS.size()),
                List.of(new Step(Step.Kind.DEPLOY, first)),
                fates,
                flags,
                second);
    }

    private void job(int index) {
        String key = name + "-" + (char) ('a' + index) + (dice.chance(20) ? dice.any("-recreate", "-keep") : "");
        // A blanket replaces a set-up Job, and rejects the change of any other.
        key += index == 0 ? "-migrate" : "";
        boolean numbered = checker == Checker.REJOB_HELM && dice.chance(12);
        ObjectNode before = Trees.yaml("""
                apiVersion: batch/v1
                kind: Job
                metadata: {name: "%s", annotations: {team: shop}}
                spec:
                  backoffLimit: 0
                  template:
                    metadata: {labels: {app.kubernetes.io/version: v1}}
                    spec:
                      restartPolicy: Never
                      containers: [{name: main, image: "shop:1", env: [{name: A, value: a}, {name: B, value: b}]}]
                      volumes: [{name: work, emptyDir: {}}]
                """.formatted(key + (numbered ? "-" + DeployPair.REVISION : "")));
        DeployPair.set(
                before,
                dice.any(
                        "",
                        "on-change=recreate",
                        "on-change=recreate",
                        "on-change=keep",
                        "on-change=protect",
                        "run=when-changed",
                        "run=once"));
        DeployPair.set(
                before,
                dice.chance(15)
                        ? dice.any("ignore-changes=cosmetic", "ignore-changes=env-order", "guard-delete=true")
                        : "");
        DeployPair.set(before, numbered && dice.chance(60) ? "run-key=" + key : "");
        boolean hookBefore = dice.chance(pipeline.helm() ? 40 : 10);
        boolean hookAfter = dice.chance(80) == hookBefore && (hookBefore || pipeline.helm());
        // Helm waits for a hook, and a deploy may wait for the Job, so only these are left unfinished.
        boolean mayLinger =
                !(pipeline.helm() && (hookBefore || hookAfter)) && !numbered && !flags.contains("--wait-for-jobs");
        Fate fate = mayLinger && dice.chance(20)
                ? dice.any(Fate.RUNS_ON, Fate.STICKS)
                : dice.chance(25) ? Fate.FAILS : Fate.SUCCEEDS;
        DeployPair.set(before, fate == Fate.RUNS_ON ? "when-running=reject" : "");
        fates.put(key + (numbered ? "-1" : ""), fate);
        ObjectNode after = before.deepCopy();
        Map<String, String> hook = hook();
        hook.forEach((annotation, value) -> {
            if (hookBefore) {
                before.withObject("/metadata/annotations").put(annotation, value);
            }
            if (hookAfter) {
                after.withObject("/metadata/annotations").put(annotation, value);
            }
        });
        change(after);
        if (dice.chance(15)) {
            change(after);
        }
        // The first Job is in both sets, so that a guess has something to go by, and no set is empty.
        int presence = index == 0 && checker != Checker.REJOB_HELM ? 0 : dice.below(5);
        if (presence != 3) {
            first.add(before);
        }
        if (presence != 4) {
            second.add(after);
        }
    }

    private Map<String, String> hook() {
        Map<String, String> hook = new TreeMap<>();
        hook.put(
                "helm.sh/hook",
                checker == Checker.REJOB_HELM && dice.chance(20)
                        ? dice.any("post-install", "pre-upgrade", "test")
                        : dice.any("pre-install,pre-upgrade", "post-install,post-upgrade"));
        if (dice.chance(70)) {
            hook.put(
                    "helm.sh/hook-delete-policy",
                    dice.any(
                            "before-hook-creation",
                            "hook-succeeded",
                            "hook-succeeded",
                            "before-hook-creation,hook-succeeded",
                            "hook-failed"));
        }
        if (dice.chance(30)) {
            hook.put("helm.sh/hook-weight", dice.any("-1", "5"));
        }
        return hook;
    }

    private void change(ObjectNode job) {
        ObjectNode pod = job.withObject("/spec/template/spec");
        ObjectNode container = pod.withObject("/containers/0");
        ArrayNode env = container.withArray("env");
        switch (dice.below(18)) {
            case 0, 1, 2, 3 -> container.put("image", "shop:2");
            case 4 -> env.addObject().put("name", "C" + env.size()).put("value", "c");
            case 5 -> env.remove(0);
            case 6 -> env.add(env.remove(0));
            case 7 -> job.withObject("/spec/template/metadata/labels").put("app.kubernetes.io/version", "v2");
            case 8 -> job.withObject("/spec").put("activeDeadlineSeconds", 3600);
            case 9 ->
                pod.withObject("/volumes/0")
                        .retain("name")
                        .putObject("configMap")
                        .put("name", "work");
            case 10 -> DeployPair.set(job, dice.any("rerun=2", "retry=2"));
            case 11 -> DeployPair.set(job, dice.any("on-change=recreate", "on-change=keep", "on-change=recraete"));
            // After a 422 for any cause, kubectl's force option deletes the Job and then puts the old one back.
            case 12 -> container.put("name", pipeline == Pipeline.APPLY_FORCE ? "other" : "Not_Valid");
            case 13 -> job.withObject("/metadata/annotations").put("team", "payments");
            default -> {}
        }
    }
}
