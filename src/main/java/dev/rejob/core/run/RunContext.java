package dev.rejob.core.run;

import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What Rejob knew when it let a run begin.
 *
 * @param reason why it was not skipped, in the words that the client got; or empty
 * @param tokens the digests of those on the Job
 * @param once its setting was {@code run: once}
 * @param continues it built on the run before it: in the same installation, and not as a step back
 * @param stopped the uids of the earlier Jobs that were suspended for it
 * @param images those of all its containers
 * @param release the Helm release that sent it, or empty
 * @param installation kept until the run has ended
 * @param deployed when the deploy behind it first arrived; empty for a rerun
 * @param replaces the uid of the Job that Rejob deleted for it
 */
public record RunContext(
        String reason,
        List<String> tokens,
        boolean once,
        boolean continues,
        List<String> stopped,
        List<String> images,
        String release,
        Optional<KnownInstallation> installation,
        Optional<Instant> deployed,
        Optional<String> replaces) {
    /** The context of a Job whose create Rejob did not see. */
    public static final RunContext UNSEEN = given("", false, false, List.of(), Optional.empty());

    public RunContext {
        release = installation
                .flatMap(KnownInstallation::helm)
                .map(HelmRevision::release)
                .orElse(release);
    }

    /** What the Job itself shows is added once it has been seen. */
    public static RunContext given(
            String reason, boolean once, boolean continues, List<String> stopped, Optional<KnownInstallation> known) {
        return new RunContext(
                reason, List.of(), once, continues, stopped, List.of(), "", known, Optional.empty(), Optional.empty());
    }

    public RunContext in(Optional<KnownInstallation> other) {
        return new RunContext(reason, tokens, once, continues, stopped, images, release, other, deployed, replaces);
    }

    public RunContext continuing() {
        return new RunContext(reason, tokens, once, true, stopped, images, release, installation, deployed, replaces);
    }

    public RunContext askedFor(Optional<Instant> byDeploy, Optional<String> replaced) {
        return new RunContext(
                reason, tokens, once, continues, stopped, images, release, installation, byDeploy, replaced);
    }

    /** Adds the Job's tokens, images and release. */
    RunContext of(Job job) {
        List<String> carried = RunToken.allOn(job);
        List<String> all = RunRequest.imagesOf(job);
        String sender = job.annotation(HelmRelease.NAME_ANNOTATION)
                .map(name -> Text.clip(name, 63))
                .orElse(release);
        return new RunContext(reason, carried, once, continues, stopped, all, sender, installation, deployed, replaces);
    }
}
