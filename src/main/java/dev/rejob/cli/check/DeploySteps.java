package dev.rejob.cli.check;

import dev.rejob.cli.check.ConfigWrite.Effect;
import dev.rejob.cli.check.TargetWrites.Write;
import dev.rejob.cli.check.WriteOrder.Time;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.RunRule;
import dev.rejob.core.policy.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * What a deploy does before and after it sends one Job, as far as that bears on whether the Job runs. That is never worked
 * out here: Rejob is asked with a plan of those steps, and asked again with another to learn whether a step makes a difference.
 */
final class DeploySteps {
    private final JobInDeploy in;
    private final Settings settings;
    private final WriteOrder order;
    private final List<ConfigWrite> writes;

    DeploySteps(JobInDeploy in, Settings settings) {
        this.in = in;
        this.settings = settings;
        this.order = new WriteOrder(in);
        this.writes = ConfigWrite.of(in.source(), settings.ignoreChanges(), in);
    }

    /** Whenever that happens in the deploy. */
    List<ConfigWrite> changedConfig() {
        return those(writes, write -> write.effect() == Effect.CHANGES && order.of(write.manifest()) != Time.NEVER);
    }

    PredictedAction foresee(Function<DeployPlan, PredictedAction> ask) {
        List<ConfigWrite> changed = written(Time.BEFORE, Effect.CHANGES);
        List<ConfigWrite> uncompared = written(Time.BEFORE, Effect.UNKNOWN);
        DeployPlan config = helmPlan()
                .withUnchanged(names(written(Time.BEFORE, Effect.RESTORES)))
                .withUnchanged(names(uncompared));
        if (!RunRule.remembers(in.job(), settings) && !in.target().policyUnknown()) {
            return ask.apply(config.withChanged(names(changed)));
        }
        List<Write> toTarget = new TargetWrites(in, settings).find();
        DeployPlan asStored =
                TargetWrites.added(config, those(toTarget, write -> write.time() == Time.BEFORE && write.sure()));
        DeployPlan plan = asStored.withChanged(names(changed));
        Predicate<DeployPlan> skips = other -> ask.apply(other).action() == Action.SKIP;
        PredictedAction predicted = ask.apply(plan);
        // A change is known only from what is stored now. If the run did not read that either, the deploy may be a
        // revert.
        if (predicted.action().runs()
                && !changed.isEmpty()
                && skips.test(plan.withUnchanged(names(changed)))
                && !skips.test(asStored.withUnchanged(names(those(changed, write -> !write.stored()))))) {
            return dependingOn(changed, predicted.as(Action.SKIP));
        }
        if (!uncompared.isEmpty() && predicted.action() != Action.UNKNOWN) {
            PredictedAction ifChanged = ask.apply(plan.withChanged(names(uncompared)));
            if (ifChanged.action() != predicted.action()) {
                return dependingOn(uncompared, predicted);
            }
            if (predicted.action().runs() && !ifChanged.reason().equals(predicted.reason())) {
                return predicted.because("Or, if " + ConfigWrite.names(uncompared, " or ")
                        + " comes back with other content: " + ifChanged.reason());
            }
        }
        return predicted.action() == Action.SKIP ? skipped(predicted, plan, toTarget, skips) : predicted;
    }

    private PredictedAction dependingOn(List<ConfigWrite> unseen, PredictedAction ifUnchanged) {
        return ifUnchanged.instead(
                Action.UNKNOWN,
                "It runs if the deploy gives %s other content than its earlier run read, which is not there to compare. If not, it %s."
                        .formatted(
                                ConfigWrite.names(unseen, " or "),
                                ifUnchanged.action().phrase()),
                in.tool().helm() && !in.method().helmAsked() ? DeployMethod.ASK_HELM : "");
    }

    /** A skip is in doubt where a write that may come first would prevent it, and draws a warning where a later one would. */
    private PredictedAction skipped(
            PredictedAction skip, DeployPlan plan, List<Write> toTarget, Predicate<DeployPlan> skips) {
        Predicate<List<Write>> count = some ->
                some.stream().anyMatch(Write::loss) || (!some.isEmpty() && !skips.test(TargetWrites.added(plan, some)));
        Optional<Write> doubt =
                firstThatCounts(those(toTarget, write -> write.time() == Time.BEFORE && !write.sure()), count);
        if (doubt.isPresent()) {
            return skip.instead(
                    Action.UNKNOWN,
                    "It is skipped unless it depends on a step that may come first: the deploy "
                            + doubt.get().words() + ".",
                    "");
        }
        List<String> warnings = new ArrayList<>();
        for (ConfigWrite late : written(Time.AFTER, Effect.CHANGES)) {
            if (!skips.test(plan.withChanged(List.of(late.name())))) {
                warnings.add("The deploy changes " + late.manifest()
                        + ", which the Job reads, only after the Job has been skipped. So it would not run with the new content until the next deploy. "
                        + order.adviceToWriteFirst(late.manifest()));
            }
        }
        firstThatCounts(those(toTarget, write -> write.time() == Time.AFTER), count)
                .ifPresent(
                        late -> warnings.add((late.sure() ? "The deploy " : "It may be that the deploy ") + late.words()
                                + " only after the Job has been skipped. If the Job works on that, it would not run until the next deploy. "
                                + order.adviceToSendLast()));
        return skip.warning(warnings);
    }

    /** Most do not, so they are first tried all together. */
    private static <T> Optional<T> firstThatCounts(List<T> writes, Predicate<List<T>> count) {
        return count.test(writes)
                ? writes.stream()
                        .filter(write -> count.test(List.of(write)))
                        .findFirst()
                        .or(() -> Optional.of(writes.get(0)))
                : Optional.empty();
    }

    private DeployPlan helmPlan() {
        DeployPlan.Helm helm = new DeployPlan.Helm(
                in.deploy().release().map(HelmOwner::release).orElse(""),
                in.command(),
                in.method().revision().map(DeployMethod.Revision::number).orElse(0));
        return in.tool().helm() ? DeployPlan.of(helm) : DeployPlan.NOTHING;
    }

    private List<ConfigWrite> written(Time time, Effect effect) {
        return those(writes, write -> write.effect() == effect && order.of(write.manifest()) == time);
    }

    private static <T> List<T> those(List<T> writes, Predicate<T> wanted) {
        return writes.stream().filter(wanted).toList();
    }

    private static List<String> names(List<ConfigWrite> writes) {
        return writes.stream().map(ConfigWrite::name).toList();
    }
}
