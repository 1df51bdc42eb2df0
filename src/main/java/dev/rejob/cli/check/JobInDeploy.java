package dev.rejob.cli.check;

import dev.rejob.cli.check.manifest.Deploy;
import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.job.Job;
import dev.rejob.core.run.HelmCommandKind;
import java.util.List;
import java.util.Optional;

/**
 * One Job of a deploy.
 *
 * @param job as the tool sends it
 */
record JobInDeploy(PlannedDeploy deploy, Manifest source, Job job, Optional<Job> live, Delivery delivery) {

    static JobInDeploy of(PlannedDeploy deploy, Manifest source, Optional<DeployTool> prevailing) {
        Job job = deploy.marked(source.job())
                .hidingArguments(deploy.target().installation().hideArguments());
        Optional<Job> live =
                deploy.target().liveJob(source).map(stored -> Deploy.assumed(stored) ? deploy.marked(stored) : stored);
        return new JobInDeploy(deploy, source, job, live, Delivery.of(deploy.method(), job, live, prevailing));
    }

    DeployTarget target() {
        return deploy.target();
    }

    DeployMethod method() {
        return deploy.method();
    }

    DeployTool tool() {
        return delivery.tool();
    }

    Optional<Hook> hook() {
        return delivery.hook(job.json());
    }

    /** Manifests alone are taken for an upgrade, but a hook for installs only can be sent by nothing else. */
    HelmCommandKind command() {
        return method().revision().isEmpty()
                        && hook().filter(Hook::runsOnInstallOnly).isPresent()
                ? HelmCommandKind.INSTALL
                : method().command();
    }

    /** Why Rejob does not see the Job, if it does not. */
    Optional<String> bypass() {
        return target().installation().bypass(job.namespace());
    }

    /**
     * A tool meets a field that the API server does not know before anything else. Helm 3 drops it, and the others fail. The
     * server has the last word on which fields those are, if it could be asked.
     */
    PredictedAction withUnknownFields(PredictedAction predicted, Optional<DryRunReply> answer) {
        List<String> unknown =
                answer.map(DryRunReply::unknownFields).orElse(source.flaws().mistypedFields());
        boolean guessed = delivery.basis() == Delivery.Basis.NOTHING;
        if (!unknown.isEmpty()
                && tool() != DeployTool.HELM
                && !(guessed && deploy.release().isPresent())) {
            return PredictedAction.refused(new Obstacle(
                    "The manifest has an " + String.join(", an ", unknown) + ", which " + tool() + " refuses.",
                    "Correct it, then deploy again."
                            + (guessed ? " If Helm 3 deploys, which drops such a field, give --tool helm." : "")));
        }
        List<String> newer = answer.isPresent() ? List.of() : source.flaws().newerFields();
        return predicted
                .warning(unknown.stream()
                        .map(field -> "The manifest has an " + field + ". kubectl refuses that; Helm 3 drops it.")
                        .toList())
                .warning(newer.stream()
                        .map(field -> "The manifest has an " + field
                                + ". kubectl refuses that, unless a newer Kubernetes has added it.")
                        .toList());
    }
}
