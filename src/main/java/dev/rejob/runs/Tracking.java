package dev.rejob.runs;

import dev.rejob.core.decision.RunRule;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.RunSettings;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.Subject;
import dev.rejob.core.run.RunKey;
import java.util.List;

/**
 * A key under which a stored Job belongs.
 *
 * @param remembered its success is one that a skip can rest on
 */
record Tracking(RunKey key, Settings settings, boolean remembered) {
    /** The key that the policy gives it now, and the one that it was created under. Audit rules count, to have runs to report on. */
    static List<Tracking> of(Job job, Policy policy, Subject subject) {
        Settings settings =
                policy.trial(subject).filter(trial -> recorded(trial.run())).orElseGet(() -> policy.resolve(subject));
        Tracking now = under(job, settings);
        return Stamp.on(job)
                .map(stamp -> new Tracking(new RunKey(job.namespace(), stamp.key()), settings, true))
                .map(then -> then.key.equals(now.key) ? List.of(then) : List.of(then, now))
                .orElse(List.of(now));
    }

    static Tracking under(Job job, Settings settings) {
        return new Tracking(RunKey.of(job, settings), settings, RunRule.remembers(job, settings));
    }

    /** Whether the Job's outcome is to be known, if only to people and to {@code rejob wait}. */
    boolean records(Job job) {
        return remembered || (job.controller().isEmpty() && recorded(settings.run()));
    }

    private static boolean recorded(RunSettings run) {
        return run.remembers() || run.exemptAs(RunSettings.Exemption.BLANKET_SET_UP);
    }
}
