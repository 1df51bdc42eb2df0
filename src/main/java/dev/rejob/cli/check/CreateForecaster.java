package dev.rejob.cli.check;

import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.DryRunVerdict;
import dev.rejob.core.decision.Outcome;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Foresees a create. Whether the Job runs is never worked out here: Rejob is asked, and asked again with another plan to
 * learn whether a step of the deploy makes a difference.
 *
 * @param manager the tool's name in {@code managedFields}
 * @param replacing a live Job is deleted first
 */
record CreateForecaster(
        DeployTarget target, Job job, Settings settings, String manager, DeploySteps steps, boolean replacing) {

    record Prediction(PredictedAction predicted, List<String> unknownFields, List<String> warnings) {}

    Prediction predict() {
        DeployPlan plan = steps.plan();
        DeployTarget.Validation validation = target.tryCreate(job, manager, plan, replacing);
        if (validation.obstacle().isPresent()) {
            return new Prediction(
                    PredictedAction.refused(
                            Optional.empty(), validation.obstacle().get()),
                    validation.unknownFields(),
                    List.of());
        }
        DryRunVerdict verdict = verdict(validation, plan);
        PredictedAction predicted = mayChangeBack(verdict, plan)
                ? unknown(steps.changedFirst(), Action.SKIP, "")
                : withUncompared(verdict, plan);
        if (predicted.action() == Action.SKIP) {
            Optional<TargetWrite> doubt = firstThatCounts(plan, steps.uncertain());
            if (doubt.isPresent()) {
                predicted = PredictedAction.unknown(
                        Optional.empty(),
                        "It is skipped unless the deploy " + doubt.get().words()
                                + " before it sends the Job, which cannot be told from here.",
                        "");
            }
        }
        boolean asAnnotated = settings.run().origin().annotation()
                && verdict.policy().equals(settings.run().describe());
        if (target.policyUnknown()
                && validation.verdict().isPresent()
                && !verdict.policy().isEmpty()
                && !asAnnotated) {
            predicted = predicted.byUnreadPolicy(verdict.policy());
        }
        return new Prediction(
                predicted,
                validation.unknownFields(),
                verdict.outcome() == Outcome.SKIPPED ? lateWrites(plan) : List.of());
    }

    /**
     * A change is known only from what is stored now. If that is not what the Job's run read either, the deploy may be
     * bringing that back, as a revert does.
     */
    private boolean mayChangeBack(DryRunVerdict verdict, DeployPlan plan) {
        List<String> changed =
                steps.changedFirst().stream().map(ConfigWrite::name).toList();
        return verdict.outcome() == Outcome.STARTED
                && !changed.isEmpty()
                && ask(plan.withUnchanged(changed)).outcome() == Outcome.SKIPPED
                && ask(steps.planWithoutChanges()).outcome() != Outcome.SKIPPED;
    }

    private PredictedAction withUncompared(DryRunVerdict ifUnchanged, DeployPlan plan) {
        PredictedAction predicted = PredictedAction.ofCreate(ifUnchanged);
        List<ConfigWrite> uncompared = steps.uncompared();
        if (uncompared.isEmpty() || ifUnchanged.outcome() == Outcome.ALLOWED || predicted.action() == Action.UNKNOWN) {
            return predicted;
        }
        PredictedAction ifChanged = PredictedAction.ofCreate(
                ask(plan.withChanged(uncompared.stream().map(ConfigWrite::name).toList())));
        if (ifChanged.action() != predicted.action()) {
            boolean piped = plan.helm().filter(helm -> helm.revision() == 0).isPresent();
            return unknown(
                    uncompared,
                    predicted.action(),
                    piped ? "To know, put rejob before the Helm command:  rejob helm upgrade ..." : "");
        }
        return predicted.action() == Action.CREATE && !ifChanged.reason().equals(predicted.reason())
                ? predicted.because(
                        "Or, if " + names(uncompared) + " comes back with other content: " + ifChanged.reason())
                : predicted;
    }

    private static PredictedAction unknown(List<ConfigWrite> writes, Action ifUnchanged, String remedy) {
        return PredictedAction.unknown(
                Optional.empty(),
                "It runs if the deploy gives %s other content than its earlier run read, which is not there to compare. If not, it %s."
                        .formatted(names(writes), ifUnchanged.phrase()),
                remedy);
    }

    private static String names(List<ConfigWrite> writes) {
        return writes.stream()
                .map(write -> Configuration.describe(write.source()))
                .collect(Collectors.joining(" or "));
    }

    private List<String> lateWrites(DeployPlan plan) {
        List<String> warnings = new ArrayList<>();
        for (ConfigWrite late : steps.changedTooLate()) {
            if (ask(plan.withChanged(List.of(late.name()))).outcome() != Outcome.SKIPPED) {
                warnings.add("The deploy changes " + Configuration.describe(late.source())
                        + ", which the Job reads, only after the Job has been skipped. So it would not run with the new content until the next deploy. "
                        + steps.advice(late));
            }
        }
        firstThatCounts(plan, steps.targetChangedTooLate())
                .ifPresent(late ->
                        warnings.add((late.certain() ? "The deploy " : "It may be that the deploy ") + late.words()
                                + " only after the Job has been skipped. If the Job works on that, it would not run until the next deploy. "
                                + steps.adviceToSendLast()));
        return warnings;
    }

    /** The first write that would keep the Job from being skipped. Most do not, so they are tried by halves. */
    private Optional<TargetWrite> firstThatCounts(DeployPlan plan, List<TargetWrite> writes) {
        if (writes.isEmpty() || ask(TargetWrite.added(plan, writes)).outcome() == Outcome.SKIPPED) {
            return Optional.empty();
        }
        int half = writes.size() / 2;
        return half == 0
                ? Optional.of(writes.get(0))
                : firstThatCounts(plan, writes.subList(0, half))
                        .or(() -> firstThatCounts(
                                TargetWrite.added(plan, writes.subList(0, half)), writes.subList(half, writes.size())));
    }

    private DryRunVerdict ask(DeployPlan plan) {
        return verdict(target.tryCreate(job, manager, plan, replacing), plan);
    }

    private DryRunVerdict verdict(DeployTarget.Validation validation, DeployPlan plan) {
        if (validation.verdict().isPresent()) {
            return validation.verdict().get();
        }
        return target.installation().bypass(job.namespace()).isPresent() || target.installation().readOnly()
                ? DryRunVerdict.of(Outcome.ALLOWED)
                : target.simulateCreate(job, settings, plan);
    }
}
