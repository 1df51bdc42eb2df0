package dev.rejob.cli.rerun;

import dev.rejob.cli.access.Installation;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.memory.RememberedRuns;
import dev.rejob.core.decision.DoctorProbe;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.RunFacts;
import dev.rejob.core.decision.RunRule;
import dev.rejob.core.decision.Trigger;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.SettingsInForce;
import dev.rejob.core.policy.Subject;
import dev.rejob.core.run.RunKey;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Jobs;
import dev.rejob.runs.JobRuns;
import dev.rejob.runs.Reservation;
import dev.rejob.runs.RunStore;
import dev.rejob.runs.swap.SwapListener;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/** Puts the question of {@code rerun} and {@code restore} to the one rule, with what the user may see. */
record RunPermission(Session session, Installation installation, Job job, Settings settings) {
    static RunPermission of(Job job, Session session, Installation installation) {
        Subject subject = session.subject(job);
        Settings settings = installation.policy().resolve(subject);
        Optional<SettingsInForce> told =
                session.policyUnknown() && !job.uid().isEmpty() ? askRejob(job, session) : Optional.empty();
        if (told.isPresent()) {
            session.dropPolicyNotes();
        }
        return new RunPermission(
                session,
                installation,
                job,
                told.map(real -> real.over(settings)).orElse(settings));
    }

    private static Optional<SettingsInForce> askRejob(Job job, Session session) {
        Call probe = Call.mergePatch(Jobs.path(job), DoctorProbe.patch("probe-" + UUID.randomUUID(), true));
        return DoctorProbe.settings(session.send(probe.about(job).dryRun()).message());
    }

    /** What stands in the way, with the way out. */
    Optional<String> objection(Trigger trigger) {
        boolean seesRuns = may("get") && session.may("list", ApiResource.PODS, job.namespace());
        RunFacts facts = seesRuns
                ? RunStore.ofUser(session.cluster(), installation.namespace()).lookUp(job, settings, Session.deadline())
                : RunFacts.Given.of(job, settings, Instant.now());
        Optional<Obstacle> obstacle = RunRule.decide(trigger, job, settings, installation.limits(), facts)
                .objection();
        if (obstacle.isPresent()) {
            return Optional.of(obstacle.get().cause() + " " + obstacle.get().remedy());
        }
        // A rule or label that could not be read may well say keep or once, and a JobRun that it has run.
        boolean unknown = session.policyUnknown()
                && (trigger == Trigger.RERUN || facts.memory().success().isPresent());
        if (trigger != Trigger.FORCED && (unknown || (settings.run().once() && !seesRuns))) {
            return Optional.of(
                    "It is not known whether it is meant to run once, and has. %s If it is safe to run again, give --force."
                            .formatted(
                                    seesRuns
                                            ? String.join(" ", session.notes())
                                            : "You may not read its JobRun and pods."));
        }
        return Optional.empty();
    }

    /** Keeps other Jobs under the key from starting between the delete and the create, which would then have to wait. */
    SwapListener reservation() {
        return RunRule.remembers(job, settings) && may("update")
                ? new Reservation(new JobRuns(session.cluster()), RunKey.of(job, settings))
                : SwapListener.NONE;
    }

    private boolean may(String verb) {
        return new RememberedRuns(session).may(verb, job.namespace());
    }
}
