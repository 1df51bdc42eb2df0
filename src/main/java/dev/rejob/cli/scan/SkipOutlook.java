package dev.rejob.cli.scan;

import dev.rejob.cli.access.Installation;
import dev.rejob.cli.check.helm.ReleaseJob;
import dev.rejob.cli.check.manifest.Deployer;
import dev.rejob.core.diff.ImageName;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.RunMode;
import dev.rejob.core.policy.RunSettings;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.Subject;
import dev.rejob.core.watch.Workload;
import dev.rejob.core.watch.WorkloadName;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Whether an unchanged deploy could skip a Job, with {@code when-changed} as the default.
 *
 * @param cause a word for a table, which is empty if it could
 * @param explanation whole sentences
 */
record SkipOutlook(String cause, String explanation) {
    private static final SkipOutlook SKIPPABLE = new SkipOutlook("", "");

    static SkipOutlook of(Job job, Subject subject, Optional<ReleaseJob> stored, Installation installation) {
        Settings settings =
                installation.policy().withDefault(RunMode.WHEN_CHANGED).resolve(subject);
        RunSettings run = settings.run();
        if (job.controller().isPresent()) {
            return new SkipOutlook("owned", "It has a controller.");
        }
        if (installation.excluded().contains(job.namespace())) {
            return new SkipOutlook("namespace", "Rejob does not see its namespace.");
        }
        if (run.exemption().isPresent()) {
            RunSettings.Exemption exemption = run.exemption().get();
            return new SkipOutlook(exemption.name().toLowerCase(Locale.ROOT), exemption.explanation());
        }
        if (!run.remembers() || run.mistyped()) {
            return new SkipOutlook(
                    "policy",
                    run.mistyped() ? "Its run setting is mistyped." : "Its policy is " + run.describe() + ".");
        }
        Optional<String> obstacle = SkipMark.obstacle(job);
        if (obstacle.isPresent()) {
            return new SkipOutlook("queue", "It cannot be made Complete: " + obstacle.get() + ".");
        }
        if (run.key().isEmpty()
                && stored.map(known -> known.family().isPresent()).orElseGet(new Deployer(job)::versionedName)) {
            return new SkipOutlook("key", "Each revision gives it another name, so it needs a run key.");
        }
        return run.once() ? SKIPPABLE : proof(job, settings.ignoreChanges(), stored, installation);
    }

    private static SkipOutlook proof(
            Job job, IgnoreChanges ignored, Optional<ReleaseJob> stored, Installation installation) {
        if (stored.filter(ReleaseJob::installOnly).isPresent()) {
            return new SkipOutlook("install", "Only an install creates it, and an install always runs it.");
        }
        Optional<String> image = ImageName.movingIn(job, ignored).findFirst();
        if (image.isPresent()) {
            return new SkipOutlook(
                    "image", "The image " + Text.clip(image.get(), 100) + " has a tag that can move, and no digest.");
        }
        List<String> changing = stored.stream()
                .flatMap(known -> Stream.concat(
                        known.unstable().stream(), known.noise().stream().filter(item -> !covers(ignored, item, job))))
                .toList();
        if (!changing.isEmpty()) {
            return new SkipOutlook(
                    "render", "Every render changes " + Text.clip(String.join(", ", changing), 300) + ".");
        }
        boolean needsInputs = stored.isPresent()
                || !new Workload(WorkloadName.Kind.JOB, job.json()).uses().isEmpty();
        return !installation.mayWrite(job.namespace()) || (needsInputs && !installation.readsInputs())
                ? new SkipOutlook("rights", "Rejob may not read what the proof needs in its namespace.")
                : SKIPPABLE;
    }

    /** Whether this item of {@link ReleaseJob#noise} is ignored already. */
    private static boolean covers(IgnoreChanges ignored, String item, Job job) {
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

    boolean skippable() {
        return cause.isEmpty();
    }

    @Override
    public String toString() {
        return skippable() ? "yes" : "no (" + cause + ")";
    }
}
