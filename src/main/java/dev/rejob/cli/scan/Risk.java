package dev.rejob.cli.scan;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.access.Installation;
import dev.rejob.cli.check.manifest.Deployer;
import dev.rejob.core.decision.SkipProof;
import dev.rejob.core.job.Generated;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.Mode;
import dev.rejob.core.policy.RunMode;
import dev.rejob.core.policy.RunSettings;
import dev.rejob.core.policy.Settings;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A way in which a live Job is set to surprise the next deploy. */
enum Risk {
    VERSION_LABELS(
            "Its pod template has a version label or a timestamp, so each release changes the Job. Consider ignore-changes: cosmetic."),
    TTL("ttlSecondsAfterFinished deletes it, and the next deploy runs it again."),
    HOOK("It is a hook, so each upgrade runs it again."),
    HOOK_LEFT(
            "Helm will not delete this hook, so the next upgrade fails with \"already exists\". Delete it, and add before-hook-creation to its hook-delete-policy."),
    VERSIONED_NAME("Its name seems to carry a revision, so each release runs it again."),
    FORCE_REPLACE(
            "With Force=true and Replace=true, Argo CD deletes and creates it, so a sync runs it again even under keep or protect."),
    FORCE("Its force option turns a rejection into a delete, even while it runs. Choose recreate, keep or protect."),
    FLOATING_IMAGE("An image has a tag that can move, and no digest, so when-changed never skips it."),
    UNCOMPARABLE_VOLUME("It mounts a volume whose content Rejob cannot compare, so when-changed never skips it."),
    OWNED("It has a controller, so recreate has no effect unless a rule says replaceOwned."),
    DIVERGED("It was kept while its manifest changed. To run the new version, delete it and deploy again."),
    FAILED("A deploy that does not change it succeeds, and leaves it failed. To run it again: rejob rerun."),
    MISTYPED("A Rejob setting is mistyped, so any change to it is refused."),
    NO_EFFECT("A Rejob setting has no effect on it."),
    NOT_COVERED("Rejob does not see its namespace, so its policy has no effect.");

    private final String explanation;

    Risk(String explanation) {
        this.explanation = explanation;
    }

    static List<Risk> of(Job job, Settings settings, Installation installation) {
        boolean idle = !new IdleSettings(job, settings, installation).explain().isEmpty();
        // No deploy touches the Job of a CronJob, and only its operator touches an operator's.
        if (job.controller().isPresent()) {
            boolean inVain = settings.mode() == Mode.RECREATE
                    && !settings.replaceOwned()
                    && !job.controller().get().startsWith("CronJob ");
            return Stream.of(OWNED, NO_EFFECT)
                    .filter(risk -> risk == OWNED ? inVain : idle)
                    .toList();
        }
        RunSettings run = settings.run();
        Deployer deployer = new Deployer(job);
        boolean proved = run.remembers() && run.mode() == RunMode.WHEN_CHANGED;
        boolean updated = deployer.hook().isEmpty();
        IgnoreChanges ignored = settings.ignoreChanges();
        return Stream.of(values())
                .filter(risk -> switch (risk) {
                    case VERSION_LABELS -> (updated || proved) && changesWithEachRelease(job, ignored);
                    case TTL -> updated && !run.remembers() && job.spec().hasNonNull("ttlSecondsAfterFinished");
                    case HOOK -> !run.remembers() && deployer.hookOfEachDeploy();
                    case HOOK_LEFT -> deployer.hookInTheWay();
                    case VERSIONED_NAME -> (!run.remembers() || run.key().isEmpty()) && deployer.versionedName();
                    case FORCE_REPLACE -> updated && !run.remembers() && deployer.replacesByForce();
                    case FORCE -> updated && settings.mode() == Mode.REJECT && deployer.forcesOnRejection();
                    case FLOATING_IMAGE ->
                        proved && SkipProof.movingImage(job, ignored).isPresent();
                    case UNCOMPARABLE_VOLUME ->
                        proved && SkipProof.uncomparableVolume(job, ignored).isPresent();
                    case OWNED -> false;
                    case DIVERGED -> job.diverged();
                    case FAILED -> updated && job.phase() == Job.Phase.FAILED;
                    case MISTYPED -> !settings.problems().isEmpty();
                    case NO_EFFECT -> idle || !settings.warnings().isEmpty();
                    case NOT_COVERED ->
                        settings.mode() != Mode.REJECT
                                && installation.excluded().contains(job.namespace());
                })
                .toList();
    }

    /** Whether {@code cosmetic} would cover a label or annotation that the Job's own setting does not. */
    static boolean changesWithEachRelease(Job job, IgnoreChanges ignored) {
        JsonNode metadata = job.spec().at("/template/metadata");
        // A Job may be named after a time.
        Stream<String> labels = metadata.path("labels")
                .propertyStream()
                .map(Map.Entry::getKey)
                .filter(key -> !Generated.LABELS.contains(key))
                .map(key -> "labels:" + key);
        Stream<String> annotations =
                metadata.path("annotations").propertyStream().map(note -> "annotations:" + note.getKey());
        return Stream.concat(labels, annotations)
                .anyMatch(item -> SkipOutlook.covers(IgnoreChanges.COSMETIC, item, job)
                        && !SkipOutlook.covers(ignored, item, job));
    }

    String explanation() {
        return explanation;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
