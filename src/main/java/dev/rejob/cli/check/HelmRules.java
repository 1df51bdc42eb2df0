package dev.rejob.cli.check;

import dev.rejob.cli.check.DeployMethod.Flag;
import dev.rejob.cli.check.manifest.Deploy;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.core.decision.Advice;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.run.HelmCommandKind;
import java.util.List;
import java.util.Optional;

/** What Helm itself makes of a Job, beside the requests that it sends. Under any other tool, nothing. */
record HelmRules(JobInDeploy in) {

    /** Helm takes over no Job that is not the release's. */
    Optional<Obstacle> ownership() {
        if (!in.tool().helm() || in.hook().isPresent() || in.method().has(Flag.TAKE_OWNERSHIP) || inLastRevision()) {
            return Optional.empty();
        }
        String anew = "To run it anew:  " + Advice.kubectl(in.job(), "delete");
        if (in.command() == HelmCommandKind.ROLLBACK) {
            return in.live()
                    .filter(stored -> !in.method().helm4())
                    .map(stored -> new Obstacle(
                            "Helm 3 would fail: the Job is still there, and the revision that the rollback starts from does not have it.",
                            anew));
        }
        return in.live()
                .filter(stored -> !owned(stored))
                .map(stored -> new Obstacle(
                        "Helm would fail with \"invalid ownership metadata\": the Job " + origin(stored) + ".",
                        "To keep the Job, deploy once with --take-ownership.\n" + anew));
    }

    private static String origin(Job stored) {
        return HelmOwner.of(stored)
                .map(other -> "belongs to release \"" + Text.clip(other.release(), 63) + "\" of namespace "
                        + Text.clip(other.namespace(), 63))
                .orElse(
                        Hook.on(stored.json()).isPresent()
                                ? "is left from a hook, and so is not the release's"
                                : "was not made by the release");
    }

    private boolean owned(Job stored) {
        return Deploy.assumed(stored)
                ? Hook.on(stored.json()).isEmpty()
                : HelmOwner.of(stored).isPresent()
                        && (in.method().release().isEmpty()
                                || HelmOwner.of(stored).equals(in.deploy().release()));
    }

    private boolean inLastRevision() {
        return in.method().previous().find(in.source()).isPresent();
    }

    /** Helm notices this only once it has run the first hooks. */
    Optional<Obstacle> impossible() {
        boolean both = in.tool() == DeployTool.HELM_SERVER_SIDE
                && in.replaces()
                && in.hook().isEmpty()
                && in.method().helmAsked()
                && !in.method().installs();
        return Optional.of(new Obstacle(
                        "Helm 4 cannot both replace and apply server-side.",
                        "Deploy with --server-side=false, or without --force-replace."))
                .filter(obstacle -> both);
    }

    /** A Job of the release that has become a late hook is gone by the time that the hook is created. */
    boolean prunesBeforeHook(Job stored) {
        return turn().filter(turn -> turn.phase() == WriteOrder.Phase.LAST_HOOKS)
                        .isPresent()
                && !HelmOwner.spares(stored)
                && (in.method().helmAsked()
                        ? inLastRevision()
                        : Hook.on(stored.json()).isEmpty() && owned(stored));
    }

    /** Whether it is a hook for other occasions than an upgrade, in a deploy that may be one. */
    boolean mayLeaveHook() {
        return in.tool().helm()
                && !in.method().helmAsked()
                && in.hook().filter(hook -> !hook.runsOnUpgrade()).isPresent();
    }

    /** When Helm comes to the Job, if it is known to. */
    Optional<WriteOrder.Turn> turn() {
        return in.tool().helm() && in.delivery().basis() != Delivery.Basis.ANNOTATION && !mayLeaveHook()
                ? new WriteOrder(in).ownTurn()
                : Optional.empty();
    }

    Obstacle leftover(Job stored) {
        return new Obstacle(
                "Helm would fail with \"already exists\": the last Job (" + stored.phase()
                        + ") is still there, and the hook's delete policy does not remove it first.",
                "Add before-hook-creation to helm.sh/hook-delete-policy, or:  " + Advice.kubectl(stored, "delete"));
    }

    /** What becomes of a prediction once Helm waits for the Job. */
    PredictedAction afterWait(PredictedAction predicted) {
        if (!in.tool().helm()) {
            return predicted;
        }
        Action action = predicted.action();
        boolean watches = in.method().has(Flag.WATCH);
        boolean waitsForJob = in.hook().isPresent() || in.method().has(Flag.WAIT_FOR_JOBS);
        if ((waitsForJob || watches) && action.stays() && in.hasFailed()) {
            return predicted.instead(
                    Action.REFUSE,
                    "The Job has failed and would stay so, and Helm would wait for it to succeed.",
                    "To run it again:  " + Advice.rejob("rerun", in.job()) + "\nThen deploy again.");
        }
        boolean vanishes = in.hook().isEmpty()
                && in.job().spec().path("ttlSecondsAfterFinished").asLong(1) == 0
                && (action.runs() || action.stays() || action == Action.SKIP);
        String remedy = "Give ttlSecondsAfterFinished more time than the deploy takes.";
        if (vanishes && waitsForJob) {
            return watches
                    ? predicted.instead(
                            Action.UNKNOWN,
                            "Its TTL of 0 deletes it as it ends. If anything else is not ready by then, Helm waits for it until the timeout.",
                            remedy)
                    : predicted.instead(
                            Action.REFUSE,
                            "It would be deployed, but its TTL of 0 deletes it before Helm looks again, and --wait-for-jobs then fails with \"not found\".",
                            remedy);
        }
        if (vanishes && !in.method().helmAsked()) {
            return predicted.warning(List.of(
                    "Its TTL of 0 deletes it as it ends, so helm --wait-for-jobs would fail with \"not found\"."));
        }
        return waitsForJob && in.job().suspended() && action.runs()
                ? predicted.warning(
                        List.of("It is suspended, so Helm would wait until something resumes it, or time out."))
                : predicted;
    }
}
