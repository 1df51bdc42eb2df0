package dev.rejob.cli.check;

import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.job.Job;
import java.util.List;
import java.util.Optional;

/** The ways in which a create fails that its dry run does not show, since that is of the Job as its author meant it. */
record CreateRules(Manifest source, Delivery delivery) {
    private static final String NEEDS_NAME =
            "It has only a generateName, and kubectl apply fails with \"cannot use generate name with apply\".";
    private static final String GIVE_NAME = "Give it a name, or deploy it with kubectl create.";

    Optional<Obstacle> obstacle() {
        if (keepsUid()) {
            return Optional.of(
                    new Obstacle(
                            "The manifest is an export that has kept the uid of another Job in its selector or labels, which the API server refuses in a new Job.",
                            "Remove spec.selector, the controller-uid and job-name labels, and metadata.uid and resourceVersion."));
        }
        return needsName() && delivery.strict() ? Optional.of(new Obstacle(NEEDS_NAME, GIVE_NAME)) : Optional.empty();
    }

    /** Where nothing says which tool deploys, it may well be {@code kubectl create}. */
    List<String> warnings() {
        return needsName() ? List.of(NEEDS_NAME + " " + GIVE_NAME) : List.of();
    }

    private boolean keepsUid() {
        Job job = new Job(source.json());
        return !job.spec().path("manualSelector").asBoolean()
                && List.of("/selector/matchLabels", "/template/metadata/labels").stream()
                        .map(job.spec()::at)
                        .anyMatch(labels ->
                                labels.has("controller-uid") || labels.has("batch.kubernetes.io/controller-uid"));
    }

    private boolean needsName() {
        return source.name().isEmpty()
                && !delivery.replace()
                && (delivery.tool() == DeployTool.KUBECTL || delivery.tool() == DeployTool.KUBECTL_SERVER_SIDE);
    }
}
