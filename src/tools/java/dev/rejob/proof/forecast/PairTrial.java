package dev.rejob.proof.forecast;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.InProcess;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.SkipMark;
import dev.rejob.proof.Tally;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Trees;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Plays a pair's history, checks its deploy, makes that, and holds the check against what happened.
 *
 * @param helm a launcher of the version that the pair calls for
 */
record PairTrial(Stage stage, Path helm, Tally tally) {
    private static final Set<String> RUNNING = Set.of("create", "recreate", "hook");

    /** What a deploy did, by the names of its Jobs. */
    private record Observed(Result result, List<String> ran, Set<String> skipped, List<GivenReason> reasons) {}

    /** Returns the disagreement, if there is one. */
    Optional<String> run() {
        stage.playHistory();
        Set<String> stored = uids();
        Result check = check();
        // Silence from an overloaded machine is no verdict.
        for (int tries = 1; tries < 4 && check.stderr().contains("did not answer"); tries++) {
            tally.add("checks repeated for want of an answer");
            check = check();
        }
        boolean wrote = !uids().equals(stored);
        return compare(check, wrote, deploy(stored));
    }

    private Observed deploy(Set<String> stored) {
        Set<String> before = stage.kubelet().ran().keySet();
        Result result = stage.deploy(stage.pair().manifests(), stage.pair().flags());
        // kubectl replace reads the Job and then writes it, and loses if its status has moved in between.
        if (result.stdout().isEmpty()
                && !result.stderr().isEmpty()
                && result.stderr().lines().allMatch(line -> line.contains("the object has been modified"))) {
            tally.add("deploys repeated after a conflict");
            result = stage.deploy(stage.pair().manifests(), stage.pair().flags());
        }
        stage.settle();
        Map<String, String> ran = stage.kubelet().ran();
        ran.keySet().removeAll(before);
        // A hook may be gone by now, and a Job that was skipped in a swap gets another warning.
        Set<String> skipped = new TreeSet<>(GivenReason.skippedIn(result));
        stage.jobs().stream()
                .filter(job -> !stored.contains(job.uid()) && SkipMark.on(job))
                .forEach(job -> skipped.add(job.name()));
        return new Observed(result, ran.values().stream().sorted().toList(), skipped, GivenReason.in(result));
    }

    private Optional<String> compare(Result check, boolean wrote, Observed deploy) {
        DeployPair pair = stage.pair();
        List<JsonNode> jobs =
                check.stdout().isEmpty() ? List.of() : Trees.list(check.json().path("jobs"));
        jobs.forEach(job -> tally.add("action " + job.path("action").asText()));
        tally.add("deployed by " + pair.pipeline());
        tally.add("checked by " + pair.checker());
        tally.add(deploy.result().succeeded() ? "deploys that passed" : "deploys that failed");
        tally.add("runs", deploy.ran().size());
        if (!wrote && !named(jobs, Set.of("unknown")).isEmpty()) {
            tally.add("pairs not compared, as the check said unknown");
            return Optional.empty();
        }
        List<String> faults = new ArrayList<>();
        if (wrote) {
            faults.add("The check changed a Job.");
        }
        if (check.exit() != deploy.result().exit()) {
            faults.add("The check gave " + check.exit() + " and the deploy "
                    + deploy.result().exit() + ".");
        }
        if (!named(jobs, RUNNING).equals(deploy.ran())) {
            faults.add("The deploy ran " + deploy.ran() + ".");
        }
        if (!named(jobs, Set.of("skip")).equals(List.copyOf(deploy.skipped()))) {
            faults.add("The deploy skipped " + deploy.skipped() + ".");
        }
        for (GivenReason given : deploy.reasons()) {
            tally.add("reasons compared");
            tally.add("reason: " + given.gist());
            if (jobs.stream().noneMatch(given::foreseenIn)) {
                faults.add("The deploy gave the reason " + given + ".");
            }
        }
        if (faults.isEmpty()) {
            tally.add("pairs that agree");
            return Optional.empty();
        }
        return Optional.of("%s%n%s%nThe check:%n%s%s%nThe deploy:%n%s%n"
                .formatted(
                        String.join(" ", faults),
                        pair,
                        check.stderr(),
                        jobs.stream()
                                .map(job -> job.path("name") + " " + job.path("action") + " " + job.path("reason"))
                                .toList(),
                        deploy.result().output()));
    }

    private static List<String> named(List<JsonNode> jobs, Set<String> actions) {
        return jobs.stream()
                .filter(job -> actions.contains(job.path("action").asText()))
                .map(job -> job.path("name").asText())
                .sorted()
                .toList();
    }

    private Result check() {
        DeployPair pair = stage.pair();
        List<String> words = new ArrayList<>();
        if (pair.checker() == DeployPair.Checker.REJOB_HELM) {
            words.addAll(List.of("helm", "--output=json", "--helm=" + helm));
            words.addAll(stage.helmCommand(pair.manifests(), pair.flags()));
        } else {
            words.addAll(List.of("check", "-", "--output=json"));
            pair.pipeline().checkOptions().stream()
                    .filter(option -> pair.checker() == DeployPair.Checker.CHECK_TOLD || !option.startsWith("--tool"))
                    .forEach(words::add);
            words.addAll(pair.flags());
            words.addAll(pair.pipeline().helm() ? List.of("--release=" + pair.name()) : List.of());
        }
        words.add("--kubeconfig=" + stage.namespace().cluster().kubeconfig());
        words.add("--namespace=" + stage.namespace().name());
        return InProcess.run(Stage.text(pair.manifests()), words.toArray(String[]::new));
    }

    private Set<String> uids() {
        return stage.jobs().stream().map(Job::uid).collect(Collectors.toSet());
    }
}
