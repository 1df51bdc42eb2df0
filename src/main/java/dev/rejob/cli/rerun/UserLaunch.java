package dev.rejob.cli.rerun;

import dev.rejob.cli.access.Installation;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.check.UserFacts;
import dev.rejob.core.decision.DecisionResult;
import dev.rejob.core.decision.DoctorProbe;
import dev.rejob.core.decision.Hold;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.Rerun;
import dev.rejob.core.decision.RunFacts;
import dev.rejob.core.decision.Trigger;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.SettingsInForce;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Jobs;
import dev.rejob.runs.Launcher;
import dev.rejob.runs.RunStore;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Takes a {@code rerun} or {@code restore} through the launcher, with the user's own rights and what those let it see. */
record UserLaunch(Session session, Installation installation, String recordNamespace) {
    /** The policy for the Job. Rejob is asked for it where the user may not read it and the Job is stored. */
    Settings settings(Job job) {
        Settings settings = installation.policy().resolve(session.subject(job));
        if (!session.policyUnknown() || job.uid().isEmpty()) {
            return settings;
        }
        Call probe = Call.mergePatch(Jobs.path(job), DoctorProbe.patch("probe-" + UUID.randomUUID(), true));
        Optional<SettingsInForce> told =
                DoctorProbe.settings(session.send(probe.about(job).dryRun()).message());
        told.ifPresent(known -> session.dropPolicyNotes());
        return told.map(real -> real.over(settings)).orElse(settings);
    }

    /** A verb that the user may not use on the Job, of these. */
    Optional<String> missingRight(Job job, String... verbs) {
        return Stream.of(verbs)
                .filter(verb -> !session.may(verb, job))
                .map(verb -> verb + " it")
                .findFirst()
                .or(() -> session.may("list", ApiResource.PODS, job.namespace())
                        ? Optional.empty()
                        : Optional.of("list its pods"));
    }

    /** The result has an objection unless the Job runs, or would. */
    DecisionResult run(Rerun rerun, Settings settings) {
        RunStore store = RunStore.ofUser(session.cluster(), recordNamespace, installation.limits());
        Launcher launcher =
                new Launcher(store, (request, deadline) -> new UserFacts(session, installation, request, deadline));
        Deadline deadline = Deadline.after(Rerun.TIME);
        return deadline.poll(
                () -> attempt(launcher, rerun, settings, deadline),
                result -> !result.verdict().waitsFor(Hold.For.NEW_FACTS),
                Rerun.TIME.dividedBy(2),
                Duration.ZERO);
    }

    private DecisionResult attempt(Launcher launcher, Rerun rerun, Settings settings, Deadline deadline) {
        Launcher.Decided decided = launcher.decide(rerun, settings, deadline);
        DecisionResult result = decided.result();
        if (result.verdict().objection().isPresent()) {
            return result;
        }
        if (rerun.trigger() != Trigger.FORCED
                && inDoubt(rerun, settings, decided.facts().runs(settings))) {
            String cause =
                    "It is not known whether it is meant to run once, and has. " + String.join(" ", session.notes());
            return result.with(
                    result.verdict().stoppedBy(new Obstacle(cause, "If it is safe to run again, give --force.")));
        }
        return launcher.carryOut(decided);
    }

    /** A rule or label that could not be read may well say keep or once, and a JobRun that the Job has run. */
    private boolean inDoubt(Rerun rerun, Settings settings, RunFacts runs) {
        boolean unknown = session.policyUnknown()
                && (rerun.trigger() == Trigger.RERUN || runs.memory().success().isPresent());
        return unknown
                || (settings.run().once()
                        && !UserFacts.seesRuns(session, rerun.job().namespace()));
    }

    /** What stood in the way, and the way out. */
    static String objection(DecisionResult result) {
        Obstacle obstacle = result.verdict().objection().orElseThrow();
        return (obstacle.causeForRequester() + " " + obstacle.remedy()).strip();
    }
}
