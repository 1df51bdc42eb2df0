package dev.rejob.core.run;

import dev.rejob.core.job.Job;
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
 * @param installation kept until the run has ended
 */
public record Occasion(
        String reason,
        List<String> tokens,
        boolean once,
        boolean continues,
        List<String> stopped,
        Optional<KnownInstallation> installation) {
    /** Of a Job whose create Rejob did not see. */
    public static final Occasion UNSEEN = new Occasion("", List.of(), false, false, List.of(), Optional.empty());

    public Occasion in(Optional<KnownInstallation> other) {
        return new Occasion(reason, tokens, once, continues, stopped, other);
    }

    public Occasion continuing() {
        return new Occasion(reason, tokens, once, true, stopped, installation);
    }

    Occasion withTokensOf(Job job) {
        return new Occasion(reason, RunToken.allOn(job), once, continues, stopped, installation);
    }
}
