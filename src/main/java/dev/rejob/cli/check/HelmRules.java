package dev.rejob.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.check.manifest.Deploy;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.core.decision.Advice;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.run.HelmCommandKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What Helm itself makes of a Job, beside the requests that it sends. Under any other tool, nothing. */
record HelmRules(
        DeployMethod method, Delivery delivery, Job job, Optional<Job> live, Optional<Hook> hook, String namespace) {

    /** Helm takes over no Job that is not the release's, and looks for those before it does anything else. */
    Optional<Obstacle> ownership() {
        if (!helm() || hook.isPresent() || method.has(DeployMethod.Flag.TAKE_OWNERSHIP) || inLastRevision()) {
            return Optional.empty();
        }
        if (method.command() == HelmCommandKind.ROLLBACK) {
            return live.filter(stored -> method.revision()
                            .filter(DeployMethod.Revision::helm4)
                            .isEmpty())
                    .map(stored -> new Obstacle(
                            "Helm 3 would fail: the Job is still there, and the revision that the rollback starts from does not have it.",
                            "To run it anew:  " + Advice.kubectl(stored, "delete")));
        }
        return live.filter(stored -> !owned(stored))
                .map(stored -> new Obstacle(
                        "Helm would fail with \"invalid ownership metadata\": "
                                + HelmOwner.of(stored)
                                        .map(other -> "the Job belongs to release \"" + Text.clip(other.release(), 63)
                                                + "\" of namespace " + Text.clip(other.namespace(), 63) + ".")
                                        .orElse(
                                                Hook.on(stored.json()).isPresent()
                                                        ? "the Job is left from a hook, and so is not the release's."
                                                        : "the Job was not made by the release."),
                        "To keep the Job, deploy once with --take-ownership.\nTo run it anew:  "
                                + Advice.kubectl(stored, "delete")));
    }

    private boolean owned(Job stored) {
        if (Deploy.assumed(stored)) {
            return Hook.on(stored.json()).isEmpty();
        }
        return HelmOwner.of(stored)
                .filter(owner -> method.release().isEmpty() || owner.equals(new HelmOwner(method.release(), namespace)))
                .isPresent();
    }

    private boolean inLastRevision() {
        return method.previous(job, namespace).isPresent();
    }

    /** Helm notices this only once it has run the first hooks. */
    Optional<Obstacle> impossible() {
        boolean both = delivery.tool() == DeployTool.HELM_SERVER_SIDE
                && delivery.replace()
                && hook.isEmpty()
                && method.revision().isPresent()
                && !method.installs();
        if (!both) {
            return Optional.empty();
        }
        return Optional.of(new Obstacle(
                "Helm 4 cannot both replace and apply server-side.",
                "Deploy with --server-side=false, or without --force-replace."));
    }

    /** A Job of the release that has become a late hook is gone by the time that the hook is created. */
    boolean prunesBeforeHook() {
        return hook.isPresent()
                && stage() == HelmOrder.Stage.LAST_HOOKS
                && live.filter(stored -> !HelmOwner.spares(stored))
                        .filter(stored -> method.revision().isPresent()
                                ? inLastRevision()
                                : Hook.on(stored.json()).isEmpty() && owned(stored))
                        .isPresent();
    }

    /** Whether it is a hook for other occasions than an upgrade, in a deploy that may be one. */
    boolean mayLeaveHook() {
        return helm()
                && method.revision().isEmpty()
                && hook.filter(marked -> !marked.runsOnUpgrade()).isPresent();
    }

    Obstacle leftover() {
        return new Obstacle(
                "Helm would fail with \"already exists\": the last Job ("
                        + live.orElseThrow().phase()
                        + ") is still there, and the hook's delete policy does not remove it first.",
                "Add before-hook-creation to helm.sh/hook-delete-policy, or:  " + Advice.kubectl(job, "delete"));
    }

    /** What takes the place of a prediction that passes, if Helm then waits for the Job in vain. */
    Optional<PredictedAction> afterWait(PredictedAction predicted) {
        Action action = predicted.action();
        boolean watches = method.has(DeployMethod.Flag.WATCH);
        boolean waitsForJobs = method.has(DeployMethod.Flag.WAIT_FOR_JOBS);
        if (!helm() || !(hook.isPresent() || watches || waitsForJobs)) {
            return Optional.empty();
        }
        if (action.stays()
                && live.filter(stored -> stored.phase() == Job.Phase.FAILED).isPresent()) {
            return Optional.of(PredictedAction.refused(
                    predicted.diff(),
                    new Obstacle(
                            "The Job has failed and would stay so, and Helm would wait for it to succeed.",
                            "To run it again:  " + Advice.rejob("rerun", job) + "\nThen deploy again.")));
        }
        if (hook.isPresent() || !waitsForJobs || !vanishes(action)) {
            return Optional.empty();
        }
        String remedy = "Give ttlSecondsAfterFinished more time than the deploy takes.";
        return Optional.of(
                watches
                        ? PredictedAction.unknown(
                                predicted.diff(),
                                "Its TTL of 0 deletes it as it ends. If anything else is not ready by then, Helm waits for it until the timeout.",
                                remedy)
                        : PredictedAction.refused(
                                predicted.diff(),
                                new Obstacle(
                                        "It would be deployed, but its TTL of 0 deletes it before Helm looks again, and --wait-for-jobs then fails with \"not found\".",
                                        remedy)));
    }

    private boolean vanishes(Action action) {
        JsonNode ttl = job.spec().path("ttlSecondsAfterFinished");
        return ttl.isNumber() && ttl.asLong() == 0 && (action.runs() || action.stays() || action == Action.SKIP);
    }

    List<String> warnings(Action action) {
        List<String> warnings = new ArrayList<>();
        boolean waitsForJobs = method.has(DeployMethod.Flag.WAIT_FOR_JOBS);
        if (helm() && hook.isEmpty() && method.revision().isEmpty() && !waitsForJobs && vanishes(action)) {
            warnings.add("Its TTL of 0 deletes it as it ends, so helm --wait-for-jobs would fail with \"not found\".");
        }
        if (helm() && (hook.isPresent() || waitsForJobs) && job.suspended() && action.runs()) {
            warnings.add("It is suspended, so Helm would wait until something resumes it, or time out.");
        }
        return warnings;
    }

    HelmOrder.Stage stage() {
        if (!helm() || delivery.basis() == Delivery.Basis.ANNOTATION) {
            return HelmOrder.Stage.APART;
        }
        return hook.map(marked -> method.runs(marked, "pre")
                        ? HelmOrder.Stage.FIRST_HOOKS
                        : method.runs(marked, "post") ? HelmOrder.Stage.LAST_HOOKS : HelmOrder.Stage.APART)
                .orElse(HelmOrder.Stage.OBJECTS);
    }

    private boolean helm() {
        return delivery.tool().helm();
    }
}
