package dev.rejob.cli.scan;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.rejob.cli.access.Installation;
import dev.rejob.cli.check.helm.ReleaseJob;
import dev.rejob.cli.check.manifest.Deployer;
import dev.rejob.core.decision.SkipProof;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.HookEvents;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.Origin;
import dev.rejob.core.policy.RunMode;
import dev.rejob.core.policy.RunSettings;
import dev.rejob.core.policy.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Whether an unchanged deploy could skip a Job, if a setting named it. A blanket never skips.
 *
 * @param cause a word for a table, which is empty if it could
 * @param explanation whole sentences
 */
record SkipOutlook(
        @JsonIgnore String cause,
        @JsonProperty("whyNotSkippable") String explanation) {
    private static final SkipOutlook SKIPPABLE = new SkipOutlook("", "");

    static SkipOutlook of(Job job, Settings settings, Optional<ReleaseJob> stored, Installation installation) {
        RunSettings run = settings.run();
        if (job.controller().isPresent()) {
            return new SkipOutlook("owned", "It has a controller.");
        }
        if (installation.excluded().contains(job.namespace())) {
            return new SkipOutlook("namespace", "Rejob does not see its namespace.");
        }
        if (HookEvents.in(job.annotations()).onlyOutsideDeploys()) {
            return new SkipOutlook("hook", RunSettings.Exemption.HOOK.explanation());
        }
        if (run.mistyped()) {
            return new SkipOutlook("policy", "Its run setting is mistyped.");
        }
        // A rule that names the Job would come before a namespace's label and the defaults.
        if (run.mode() == RunMode.ALWAYS && run.origin().source().compareTo(Origin.Source.RULE) <= 0) {
            return new SkipOutlook("policy", "Its policy is " + run.describe() + ".");
        }
        if (run.key().isEmpty()
                && stored.map(known -> known.family().isPresent()).orElseGet(new Deployer(job)::versionedName)) {
            return new SkipOutlook("key", "Each revision gives it another name, so it needs a run key.");
        }
        if (run.once()) {
            return ofCompleting(job);
        }
        SkipOutlook work = ofWork(job, settings.ignoreChanges(), stored);
        return !work.skippable() || (installation.mayWrite(job.namespace()) && installation.readsInputs())
                ? work
                : new SkipOutlook("rights", "Rejob may not read what the proof needs in its namespace.");
    }

    /** What the Job itself shows, whatever the installation and the rest of the policy. */
    static SkipOutlook ofWork(Job job, IgnoreChanges ignored, Optional<ReleaseJob> stored) {
        if (stored.filter(ReleaseJob::installOnly).isPresent()) {
            return new SkipOutlook("install", "Only an install creates it, and an install always runs it.");
        }
        return SkipProof.movingImage(job, ignored)
                .map(gap -> new SkipOutlook("image", gap))
                .or(() -> SkipProof.uncomparableVolume(job, ignored).map(gap -> new SkipOutlook("volume", gap)))
                .or(() -> stored.flatMap(known -> ofRenders(job, ignored, known)))
                .orElseGet(() -> ofCompleting(job));
    }

    private static Optional<SkipOutlook> ofRenders(Job job, IgnoreChanges ignored, ReleaseJob known) {
        List<String> changing = new ArrayList<>(known.unstable());
        known.noise().stream().filter(item -> !covers(ignored, item, job)).forEach(changing::add);
        String explanation = "Every render changes " + Text.clip(String.join(", ", changing), 300) + ".";
        return changing.isEmpty() ? Optional.empty() : Optional.of(new SkipOutlook("render", explanation));
    }

    private static SkipOutlook ofCompleting(Job job) {
        return SkipMark.obstacle(job)
                .map(obstacle -> new SkipOutlook("queue", "It cannot be made Complete: " + obstacle + "."))
                .orElse(SKIPPABLE);
    }

    /** Whether this item of {@link ReleaseJob#noise} is ignored already. */
    static boolean covers(IgnoreChanges ignored, String item, Job job) {
        String[] parts = item.split(":", 2);
        if (parts.length == 1) {
            String source = item.substring(0, item.lastIndexOf('/'));
            return ignored.coversSource(source) || ignored.coversKey(source, item.substring(source.length() + 1));
        }
        String value =
                Json.text(job.spec().at("/template/metadata").path(parts[0]).path(parts[1]));
        return parts[0].equals("labels")
                ? ignored.coversLabel(parts[1], value, value)
                : ignored.coversAnnotation(parts[1], value, value);
    }

    @JsonProperty
    boolean skippable() {
        return cause.isEmpty();
    }

    @Override
    public String toString() {
        return skippable() ? "yes" : "no (" + cause + ")";
    }
}
