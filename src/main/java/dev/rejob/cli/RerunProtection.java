package dev.rejob.cli;

import dev.rejob.cli.access.Installation;
import dev.rejob.cli.access.Session;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.Subject;
import dev.rejob.core.run.RunKey;
import dev.rejob.runs.JobRuns;
import java.time.Instant;

/** The guard that {@code rerun} and {@code restore} share: a Job that is meant to run once is not run again by accident. */
final class RerunProtection {
    private RerunProtection() {}

    static Settings settings(Job job, Session session, Installation installation) {
        Subject subject = JobRequest.subjectOf(
                job, session.user(), session.namespace(job.namespace()).labels());
        return installation.policy().resolve(subject);
    }

    static void requireNot(Job job, Session session, Installation installation) throws Refusal {
        Settings settings = settings(job, session, installation);
        String wayOut = " If it is safe to run again, give --force.";
        if (!settings.problems().isEmpty()) {
            throw new Refusal(
                    "The policy of Job " + job + " is unclear. " + String.join(" ", settings.problems()) + wayOut);
        }
        if (settings.mode().guards()) {
            throw new Refusal("Job %s is meant to run once: its policy is %s (%s).%s"
                    .formatted(job, settings.mode(), settings.origin(), wayOut));
        }
        if (settings.run().once() && mayHaveSucceeded(job, RunKey.of(job, settings), session)) {
            throw new Refusal("Job %s is meant to run once: its policy is %s.%s"
                    .formatted(job, settings.run().describe(), wayOut));
        }
        // A rule or label that could not be read may well say keep.
        if (session.blind()) {
            throw new Refusal("It is not known whether Job " + job + " is meant to run once. "
                    + String.join(" ", session.notes()) + wayOut);
        }
    }

    private static boolean mayHaveSucceeded(Job job, RunKey key, Session session) {
        if (!new RememberedRuns(session).may("get", key.namespace())) {
            return job.phase() != Job.Phase.FAILED;
        }
        return new JobRuns(session.cluster())
                .read(key, Session.deadline())
                .memory()
                .seeing(job, true, Instant.now())
                .success()
                .isPresent();
    }
}
