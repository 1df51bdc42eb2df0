package dev.rejob.cli.check;

import dev.rejob.cli.check.manifest.ServerDefaults;
import dev.rejob.core.decision.Facts;
import dev.rejob.core.decision.LegalChanges;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.RunFacts;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import dev.rejob.core.policy.Settings;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The facts of a quiet cluster: nothing runs, nothing else mutates Jobs, and whoever deploys may do so. */
record AssumedFacts(Job live, Facts.Namespace namespace, Instant now) implements Facts {

    @Override
    public boolean othersMayMutate() {
        return false;
    }

    @Override
    public DryRun tryUpdate(Job incoming) {
        return LegalChanges.guess(live, incoming);
    }

    @Override
    public Optional<Obstacle> objectionToCreate(Job fresh) {
        return Optional.empty();
    }

    @Override
    public Optional<Job> asCreated(Job fresh) {
        return Optional.of(ServerDefaults.apply(fresh));
    }

    @Override
    public Optional<String> driftFingerprint() {
        return Optional.empty();
    }

    @Override
    public Optional<String> missingRight() {
        return Optional.empty();
    }

    @Override
    public Optional<Job> settledJob() {
        return Optional.of(live);
    }

    @Override
    public List<Pod> pods() {
        return List.of();
    }

    @Override
    public RunFacts runs(Settings settings) {
        return RunFacts.Given.of(live, settings, now);
    }

    @Override
    public List<PastSwap> history() {
        return List.of();
    }
}
