package dev.rejob.admission.controller;

import dev.rejob.core.decision.Answer;
import dev.rejob.core.decision.CreateAnswerer;
import dev.rejob.core.decision.CreateAudit;
import dev.rejob.core.decision.DryRunVerdict;
import dev.rejob.core.decision.Fallback;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.Outcome;
import dev.rejob.core.decision.RunFacts;
import dev.rejob.core.decision.RunObstacles;
import dev.rejob.core.decision.RunRule;
import dev.rejob.core.decision.RunVerdict;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Settings;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.runs.CreateLookup;
import dev.rejob.runs.RunStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** Decides on one create, acts, and answers. The labels are those of the Job's namespace. */
record CreateAdmission(
        Admission.Options options,
        RunStore runs,
        VerdictActor.Tools tools,
        JobRequest.Create create,
        Map<String, String> labels,
        Deadline deadline) {
    private static final Logger LOG = Logger.getLogger(CreateAdmission.class);

    /** How long it waits within its request for the pods of a deleted Job to go. */
    private static final Duration LINGER = Duration.ofSeconds(3);

    Answer review(Policy current) {
        Settings settings = current.resolve(create.subject(labels));
        Optional<Settings> onTrial = current.trial(create.subject(labels))
                .filter(trial -> !trial.run().equals(settings.run()));
        Optional<CreateAudit.Notice> would =
                onTrial.isPresent() || options.audit() ? trial(onTrial.orElse(settings)) : Optional.empty();
        Answer answer = options.audit() ? Answer.Allowed.untouched() : enforce(settings);
        would.ifPresent(notice -> tools.reporter().audited(create, notice));
        return would.map(notice -> answer.withWarning(Admission.AUDIT + notice.text()))
                .orElse(answer);
    }

    private Answer enforce(Settings settings) {
        CreateAnswerer plain = new CreateAnswerer(create, settings, Stamp.SEEN);
        if (!RunRule.remembers(create.job(), settings)) {
            RunVerdict verdict = RunRule.notRemembered(settings);
            return withDryRunVerdict(verdict, settings, verdict.match(plain));
        }
        Instant lingerUntil = deadline.now()
                .plus(Collections.min(List.of(LINGER, deadline.remaining().dividedBy(2))));
        Supplier<Optional<Answer>> attempt = () -> {
            CreateLookup facts = runs.lookUp(create, settings, labels, deadline);
            CreateActor actor = new CreateActor(
                    tools, create, settings, facts, deadline.now().isBefore(lingerUntil), deadline);
            // A dry run is told what would happen once the stored Job is gone, as that of a hook will be.
            if (facts.nameTaken() && !create.dryRun()) {
                return actor.nameTaken();
            }
            RunVerdict verdict = decide(settings, facts);
            return verdict.match(actor).map(answer -> withDryRunVerdict(verdict, settings, answer));
        };
        try {
            return deadline.poll(attempt, Optional::isPresent, deadline.remaining(), Duration.ofSeconds(1))
                    .orElseGet(() -> Fallback.busy(create, Duration.ofSeconds(1)));
        } catch (ClusterException e) {
            if (!settings.run().once() && !settings.run().mistyped()) {
                throw e;
            }
            Obstacle obstacle = RunObstacles.unreadable(String.valueOf(e.getMessage()));
            tools.reporter().created(create, settings, Outcome.ERROR, obstacle.cause());
            RunVerdict verdict = new RunVerdict.Deny(obstacle);
            return withDryRunVerdict(verdict, settings, verdict.match(plain));
        }
    }

    private Answer withDryRunVerdict(RunVerdict verdict, Settings settings, Answer answer) {
        return DryRunVerdict.of(verdict, settings).onto(answer, create);
    }

    private RunVerdict decide(Settings settings, RunFacts facts) {
        return RunRule.decide(RunRule.triggerOf(create.job(), facts), create.job(), settings, options.limits(), facts);
    }

    private Optional<CreateAudit.Notice> trial(Settings settings) {
        if (!RunRule.remembers(create.job(), settings)) {
            return Optional.empty();
        }
        JobRequest.Create dry = new JobRequest.Create(create.job(), create.requester(), true);
        try {
            CreateLookup facts = runs.lookUp(dry, settings, labels, deadline).asIfEnforced();
            return facts.nameTaken() && !create.dryRun()
                    ? Optional.empty()
                    : decide(settings, facts).match(new CreateAudit(new CreateAnswerer(dry, settings, Stamp.SEEN)));
        } catch (ClusterException e) {
            LOG.warnf("No trial of the audit rules on Job %s: %s", create.job(), e.getMessage());
            return Optional.empty();
        }
    }
}
