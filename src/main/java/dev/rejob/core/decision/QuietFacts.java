package dev.rejob.core.decision;

import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import dev.rejob.core.policy.Settings;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The facts of a quiet cluster: nothing runs, nothing else mutates Jobs, and whoever deploys may do so.
 *
 * @param defaults gives a Job those of the API server
 */
public record QuietFacts(Job live, Facts.Namespace namespace, Instant now, UnaryOperator<Job> defaults)
        implements Facts {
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
        return Optional.of(defaults.apply(fresh));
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
}
