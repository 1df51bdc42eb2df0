package dev.rejob.cli.check;

import dev.rejob.cli.check.ConfigWrite.Effect;
import dev.rejob.cli.check.WriteOrder.Time;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.RunRule;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.HelmCommandKind;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.Use;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a deploy does before and after it sends one Job, as far as that bears on whether the Job runs. */
final class DeploySteps {
    private final Manifest job;
    private final Optional<DeployPlan.Helm> helm;
    private final WriteOrder order;
    private final List<ConfigWrite> writes;
    private final List<TargetWrite> targetWrites;

    /** The release is empty if it is not known. */
    DeploySteps(
            Manifest source,
            Job job,
            Settings settings,
            Configuration deploy,
            DeployTarget target,
            DeployMethod method,
            Delivery delivery,
            String release) {
        // Manifests alone are taken for an upgrade, but a hook for installs only can be sent by nothing else.
        HelmCommandKind command = method.revision().isEmpty()
                        && delivery.hook(job.json())
                                .filter(hook -> hook.runsOnInstallOnly())
                                .isPresent()
                ? HelmCommandKind.INSTALL
                : method.command();
        int revision = method.revision().map(DeployMethod.Revision::number).orElse(0);
        this.job = source;
        this.helm = delivery.tool().helm()
                ? Optional.of(new DeployPlan.Helm(release, command, revision))
                : Optional.empty();
        this.order = new WriteOrder(delivery.tool(), method, command, deploy.manifests());
        IgnoreChanges ignored = settings.ignoreChanges();
        Map<ConfigSource, Use> uses = Configuration.workload(job).uses();
        this.writes = ConfigWrite.of(uses, ignored, deploy, target, method, delivery);
        this.targetWrites = RunRule.remembers(job, settings)
                ? new TargetWrites(
                                source,
                                job.namespace(),
                                ignored,
                                uses.keySet(),
                                deploy,
                                target,
                                order,
                                delivery,
                                release)
                        .find()
                : List.of();
    }

    /** What is {@link #uncompared} or {@link #uncertain} counts as unchanged in it. */
    DeployPlan plan() {
        DeployPlan config = new DeployPlan(
                helm,
                names(changedFirst().stream()),
                names(Stream.concat(written(Time.BEFORE, Effect.RESTORES), uncompared().stream())),
                Set.of());
        return TargetWrite.added(config, toTarget(write -> write.time() == Time.BEFORE && write.certain()));
    }

    /** What may or may not have happened to the target by the time the Job is sent. */
    List<TargetWrite> uncertain() {
        return toTarget(write -> write.time() == Time.BEFORE && !write.certain());
    }

    List<TargetWrite> targetChangedTooLate() {
        return toTarget(write -> write.time() == Time.AFTER);
    }

    String adviceToSendLast() {
        return order.adviceToSendLast();
    }

    private List<TargetWrite> toTarget(Predicate<TargetWrite> wanted) {
        return targetWrites.stream().filter(wanted).toList();
    }

    /** Were the deploy to write what it changes as it was. One that is missing was as Helm's last revision had it. */
    DeployPlan planWithoutChanges() {
        return plan().without(names(changedFirst().stream()))
                .withUnchanged(names(changedFirst().stream().filter(write -> !write.stored())));
    }

    /** Written before the Job, and not known to be changed or unchanged. */
    List<ConfigWrite> uncompared() {
        return written(Time.BEFORE, Effect.UNKNOWN).toList();
    }

    List<ConfigWrite> changedFirst() {
        return written(Time.BEFORE, Effect.CHANGES).toList();
    }

    List<ConfigWrite> changedTooLate() {
        return written(Time.AFTER, Effect.CHANGES).toList();
    }

    /** Whenever that happens in the deploy. */
    List<ConfigWrite> changed() {
        return Stream.concat(written(Time.BEFORE, Effect.CHANGES), written(Time.AFTER, Effect.CHANGES))
                .toList();
    }

    /** How to have it written before the Job. */
    String advice(ConfigWrite late) {
        return order.advice(late.manifest());
    }

    private Stream<ConfigWrite> written(Time time, Effect effect) {
        return writes.stream().filter(write -> write.effect() == effect && order.of(write.manifest(), job) == time);
    }

    private static Set<String> names(Stream<ConfigWrite> writes) {
        return writes.map(ConfigWrite::name).collect(Collectors.toSet());
    }
}
