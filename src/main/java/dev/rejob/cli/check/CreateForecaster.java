package dev.rejob.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.DryRunVerdict;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.Outcome;
import dev.rejob.core.policy.Settings;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Reply;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Foresees a create, after any live Job of that name has been deleted. */
record CreateForecaster(JobInDeploy in, Settings settings) {
    private static final Obstacle NEEDS_NAME = new Obstacle(
            "It has only a generateName, and kubectl apply fails with \"cannot use generate name with apply\".",
            "Give it a name, or deploy it with kubectl create.");
    private static final Obstacle KEEPS_UID = new Obstacle(
            "The manifest is an export that has kept the uid of another Job in its selector or labels, which the API server refuses in a new Job.",
            "Remove spec.selector, the controller-uid and job-name labels, and metadata.uid and resourceVersion.");

    /** The dry run shows neither obstacle, since it is of the Job as its author meant it. */
    PredictedAction predict() {
        boolean needsName = in.source().name().isEmpty() && in.tool().kubectl() && !in.replaces();
        if (keepsUid()) {
            return PredictedAction.refused(KEEPS_UID);
        }
        if (needsName && in.delivery().surelyKubectl()) {
            return PredictedAction.refused(NEEDS_NAME);
        }
        // Where nothing says which tool deploys, it may well be kubectl create.
        return new DeploySteps(in, settings)
                .foresee(this::ask)
                .warning(needsName ? List.of(NEEDS_NAME.cause() + " " + NEEDS_NAME.remedy()) : List.of());
    }

    private boolean keepsUid() {
        JsonNode spec = in.source().json().path("spec");
        return !spec.path("manualSelector").asBoolean()
                && Stream.of("/selector/matchLabels", "/template/metadata/labels")
                        .map(spec::at)
                        .anyMatch(labels ->
                                labels.has("controller-uid") || labels.has("batch.kubernetes.io/controller-uid"));
    }

    private PredictedAction ask(DeployPlan plan) {
        String path = ApiResource.JOBS.in(in.job().namespace());
        Optional<DryRunReply> answer = in.dryRun(job -> Call.post(path, job.json()), in.job(), plan);
        return in.withUnknownFields(answer.flatMap(this::answered).orElseGet(() -> simulated(plan)), answer);
    }

    private Optional<PredictedAction> answered(DryRunReply answer) {
        Reply reply = answer.reply();
        if (answer.busy()) {
            throw new ClusterException("the cluster was too busy to answer a dry run.");
        }
        // The name may be taken, the deploy may bring its namespace along, and a deleted Job makes room in a quota.
        boolean excused = reply.conflict()
                || reply.notFound()
                || (in.live().isPresent() && reply.message().matches("(?s).*exceeded quota.*count/jobs.*"));
        if (answer.refusedByOthers() && !excused) {
            return Optional.of(PredictedAction.refused(answer.obstacle(in.job())));
        }
        DryRunVerdict verdict = answer.verdict().orElse(DryRunVerdict.of(Outcome.ALLOWED));
        boolean asAnnotated = settings.run().origin().annotation()
                && verdict.policy().equals(settings.run().describe());
        return Optional.of(PredictedAction.of(verdict)
                        .byUnreadPolicy(in.target().policyUnknown() && !asAnnotated ? verdict.policy() : ""))
                .filter(predicted -> answer.decides() && !reply.notFound());
    }

    private PredictedAction simulated(DeployPlan plan) {
        return in.bypass().isPresent() || in.target().installation().readOnly()
                ? PredictedAction.of(Action.CREATE)
                : in.target().simulateCreate(in.job(), settings, plan);
    }
}
