package dev.rejob.runs;

import dev.rejob.core.decision.RunFacts;
import dev.rejob.core.decision.StartRequest;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Settings;
import dev.rejob.kube.Deadline;
import java.util.Optional;

/** The facts of a Rejob that may make no dry run of a Job and read no JobRun. It knows the live Job and its pods. */
final class ReadOnlyFacts extends ClusterFacts {
    private final Job live;

    ReadOnlyFacts(RunStore store, StartRequest request, Deadline deadline) {
        super(store, request, deadline);
        this.live = request.job();
    }

    @Override
    public boolean readOnly() {
        return true;
    }

    /** So a change that may be legal is left to the API server. */
    @Override
    public DryRun tryUpdate(Job incoming) {
        return new DryRun(DryRun.Result.DENIED, "");
    }

    @Override
    public Optional<Job> asCreated(Job fresh) {
        return Optional.empty();
    }

    @Override
    public Optional<String> driftFingerprint() {
        return Optional.empty();
    }

    @Override
    public RunFacts runs(Settings settings) {
        return RunFacts.Given.of(live, settings, now());
    }

    @Override
    public void expectSwap(Settings settings) {}
}
