package dev.rejob.cli.check;

import dev.rejob.cli.access.Installation;
import dev.rejob.core.decision.Decision;
import dev.rejob.core.decision.DecisionResult;
import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.PlannedEvidence;
import dev.rejob.core.decision.RunFacts;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.CurrentInstallation;
import dev.rejob.core.run.HelmRelease;
import dev.rejob.core.run.HelmRevision;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.ReleaseSecret;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.Target;
import dev.rejob.core.watch.Workload;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The facts of a create that Rejob cannot be asked about. Whatever is not given is as it was at the last run, until the
 * deploy's plan changes it.
 *
 * @param spec the Job's immutable fields, in digests that can be compared with those of the memory
 * @param target empty if it is taken to be as it was
 * @param releases empty if they could not be listed
 */
record AssumedRun(
        Job job,
        RunInputs spec,
        RunMemory memory,
        List<EarlierRun> earlierRuns,
        Optional<Target> target,
        Optional<List<HelmRelease>> releases,
        DeployPlan plan,
        Instant now)
        implements RunFacts {

    /** The Job's inputs, assuming that no ConfigMap or Secret has changed. */
    static RunInputs inputsOf(Job job, String keyId) {
        Map<String, String> config = Workload.of(job).uses().keySet().stream()
                .collect(Collectors.toMap(Object::toString, source -> RunInputs.UNCHANGED));
        return RunInputs.of(keyId, job, Digest::of).withConfig(config);
    }

    /** Asks Rejob's rule about the create. */
    static PredictedAction predict(Job job, Settings settings, Installation installation, Supplier<RunFacts> facts) {
        JobRequest.Create create = new JobRequest.Create(job, Requester.NOBODY, true);
        DecisionResult result = Decision.ofCreate(create, settings, installation.limits(), facts, Instant.now());
        return PredictedAction.of(result.preview());
    }

    @Override
    public RunInputs inputs() {
        return new PlannedEvidence(plan, now).inputs(spec);
    }

    @Override
    public CurrentInstallation installation() {
        PlannedEvidence planned = new PlannedEvidence(plan, now);
        KnownInstallation known = memory.installation().orElse(KnownInstallation.BLANK);
        Optional<HelmRelease> release = Optional.empty();
        if (plan.helm().isPresent() && (releases.isPresent() || known.helm().isPresent())) {
            List<HelmRelease> stored =
                    releases.orElseGet(() -> deployedAt(known.helm().orElseThrow()));
            release = HelmRelease.sending(job, planned.releases(stored, job, known.helm()));
        }
        return new CurrentInstallation(target.map(planned::target), plan.helm().isPresent(), release);
    }

    private static List<HelmRelease> deployedAt(HelmRevision revision) {
        return HelmRelease.in(List.of(new ReleaseSecret(revision, "deployed", Instant.EPOCH)));
    }
}
