package dev.rejob.cli.check.helm;

import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Glob;
import java.util.List;
import java.util.Optional;

/**
 * A Job of a Helm release, with what the release's revisions show of it.
 *
 * @param family there if each revision gives the Job another name
 * @param installOnly no upgrade renders or runs it
 * @param noise the items of {@code ignore-changes} for what every render changes
 * @param unstable what every render changes, and cannot be ignored
 */
public record ReleaseJob(
        Job job,
        HelmOwner release,
        Optional<Family> family,
        boolean installOnly,
        List<String> noise,
        List<String> unstable) {
    /** The part of a name before what varies, and the part after it. */
    public record Family(String prefix, String suffix) {
        public String key() {
            return suffix.isEmpty() ? prefix : prefix + "-" + suffix;
        }

        public Glob names() {
            return new Glob(prefix + "-*" + (suffix.isEmpty() ? "" : "-" + suffix));
        }
    }

    /** Whether a later deploy, rollback or install can create it again without a change. */
    public boolean createdAgain() {
        return family.isPresent()
                || installOnly
                || Hook.on(job.json()).isPresent()
                || job.spec().hasNonNull("ttlSecondsAfterFinished");
    }

    /** Whether that is this Job, of this or another revision. */
    public boolean is(Job other) {
        return other.namespace().equals(job.namespace())
                && (other.baseName().equals(job.baseName())
                        || family.filter(known -> known.names().matches(other.name()))
                                .isPresent());
    }
}
