package dev.rejob.cli.check;

import dev.rejob.cli.check.DeployMethod.Flag;
import dev.rejob.cli.check.manifest.Deploy;
import dev.rejob.cli.check.manifest.Deployer;
import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.core.run.HelmCommandKind;
import dev.rejob.kube.Call;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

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

    boolean serverSide() {
        return tool().serverSide()
                || syncOption("ServerSideApply")
                || (tool() == DeployTool.ARGO_CD
                        && live.filter(Deploy::serverSide).isPresent());
    }

    /** Whether the tool writes by PUT instead of by patch. */
    boolean replaces() {
        return method().has(Flag.REPLACE) || (method().has(Flag.FORCE) && tool().helm()) || syncOption("Replace");
    }

    /** Whether it deletes and creates: always if it {@link #replaces}, and otherwise after a 422. */
    boolean forces() {
        return (method().has(Flag.FORCE) && !tool().helm())
                || syncOption("Force")
                || (tool() == DeployTool.FLUX && new Deployer(job).fluxForce());
    }

    /** The tool's name in {@code managedFields}. */
    String manager() {
        boolean appliesAgain = serverSide() && live.flatMap(Delivery::lastTool).equals(Optional.of(tool()));
        return appliesAgain && Deploy.serverSide(live.get()) ? Deploy.manager(live.get()) : tool().manager();
    }

    private boolean syncOption(String option) {
        return tool() == DeployTool.ARGO_CD && new Deployer(job).syncOption(option);
    }

    boolean hasFailed() {
        return live.isPresent() && live.get().phase() == Job.Phase.FAILED;
    }

    /** Manifests alone are taken for an upgrade, but a hook for installs only can be sent by nothing else. */
    HelmCommandKind command() {
        boolean forInstalls = hook().filter(Hook::runsOnInstallOnly).isPresent();
        return forInstalls && !method().helmAsked() ? HelmCommandKind.INSTALL : method().command();
    }

    /**
     * The answer to a dry run of the request that is made of this Job. Rejob takes the plan off the Job. Where the request does
     * not reach it, an admission policy that lists the allowed annotations may refuse the plan, so a refusal counts only if it is
     * repeated without one.
     */
    Optional<DryRunReply> dryRun(Function<Job, Call> request, Job sent, DeployPlan plan) {
        Function<Job, Optional<DryRunReply>> ask =
                body -> target().dryRun(request.apply(body).with("fieldManager", manager()), sent);
        return ask.apply(sent.withAnnotation(Markers.PLAN, plan.encode()))
                .flatMap(answer -> answer.mayBeAboutPlan() ? ask.apply(sent) : Optional.of(answer));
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
                    "The manifest has an " + String.join(", an ", unknown) + ", which " + tool().title() + " refuses.",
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
