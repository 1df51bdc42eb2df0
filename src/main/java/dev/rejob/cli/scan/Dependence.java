package dev.rejob.cli.scan;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.rejob.cli.check.manifest.Deploy;
import dev.rejob.cli.check.manifest.Deployer;
import dev.rejob.cli.check.manifest.ServerDefaults;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.OnRevert;
import dev.rejob.core.policy.Settings;
import java.util.Locale;
import java.util.Optional;

/**
 * How the next unchanged deploy of a Job depends on Rejob.
 *
 * @param because {@code kept}, {@code ignored}, {@code reverted} or {@code skipped}
 * @param once the Job must not run a second time
 */
record Dependence(String because, WithoutRejob withoutRejob, boolean once) {
    enum WithoutRejob {
        FAILS,
        /** The manifest is not at hand, as after a server-side apply. */
        MAY_FAIL,
        RUNS_IT_AGAIN;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    static Dependence ofCreate(boolean once) {
        return new Dependence("skipped", WithoutRejob.RUNS_IT_AGAIN, once);
    }

    /**
     * An ignored change and a rollback leave no mark on the Job, so it is compared with its last manifest.
     *
     * @param guessed the settings may be others for whoever deploys the Job
     */
    static Optional<Dependence> of(Job job, Optional<Job> manifest, Settings settings, boolean guessed) {
        Deployer deployer = new Deployer(job);
        boolean updated = deployer.hook().isEmpty() && !deployer.replacesByForce();
        boolean createdAgain = deployer.hookOfEachDeploy()
                || deployer.replacesByForce()
                || deployer.versionedName()
                || job.spec().hasNonNull("ttlSecondsAfterFinished");
        Optional<Dependence> ofUpdate = updated ? ofUpdate(job, manifest, settings, guessed) : Optional.empty();
        boolean fails = ofUpdate.filter(found -> found.withoutRejob == WithoutRejob.FAILS)
                .isPresent();
        return !fails && createdAgain && (settings.run().remembers() || SkipMark.on(job))
                ? Optional.of(ofCreate(settings.run().once()))
                : ofUpdate;
    }

    private static Optional<Dependence> ofUpdate(Job job, Optional<Job> manifest, Settings settings, boolean guessed) {
        boolean once = settings.run().once();
        Job live = ServerDefaults.apply(SkipMark.undo(job));
        Optional<Diff> diff =
                manifest.map(last -> Diff.between(live, ServerDefaults.apply(Deploy.patched(last.json(), last, live))));
        boolean differs = diff.filter(found -> !found.isEmpty()).isPresent();
        if (SkipMark.on(job)) {
            boolean restated = manifest.filter(last -> SkipMark.FIELDS.stream().anyMatch(last.spec()::hasNonNull))
                    .isPresent();
            return Optional.of(
                    new Dependence("skipped", differs || restated ? WithoutRejob.FAILS : WithoutRejob.MAY_FAIL, once));
        }
        if (manifest.isPresent() && !differs) {
            return Optional.empty();
        }
        // Where no setting explains a difference, another webhook has made it, and will again.
        return because(job, diff, settings)
                .or(() -> differs && guessed ? Optional.of("kept") : Optional.empty())
                .map(because -> new Dependence(because, differs ? WithoutRejob.FAILS : WithoutRejob.MAY_FAIL, once));
    }

    private static Optional<String> because(Job job, Optional<Diff> diff, Settings settings) {
        IgnoreChanges ignored = settings.ignoreChanges();
        if (job.diverged()) {
            return Optional.of("kept");
        }
        if (diff.filter(found -> found.coveredBy(ignored)).isPresent()) {
            return Optional.of("ignored");
        }
        if (settings.onRevert() == OnRevert.KEEP) {
            return Optional.of("reverted");
        }
        return diff.isEmpty() && !ignored.equals(IgnoreChanges.NONE) ? Optional.of("ignored") : Optional.empty();
    }
}
