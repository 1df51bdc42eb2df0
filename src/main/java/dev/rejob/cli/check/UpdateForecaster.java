package dev.rejob.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.access.Installation;
import dev.rejob.cli.check.manifest.ServerDefaults;
import dev.rejob.core.decision.Decision;
import dev.rejob.core.decision.DecisionResult;
import dev.rejob.core.decision.DryRunVerdict;
import dev.rejob.core.decision.Facts;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.QuietFacts;
import dev.rejob.core.decision.Rerun;
import dev.rejob.core.decision.Trigger;
import dev.rejob.core.decision.Update;
import dev.rejob.core.decision.Verdict;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Origin;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.Subject;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.WatchSettings;
import dev.rejob.kube.Call;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Foresees an update: by a dry run of the tool's own request where that can be had, and else by Rejob's decision, made here. */
record UpdateForecaster(DeployTarget target, Installation installation, Configuration configuration) {

    record Prediction(
            Settings settings, PredictedAction predicted, Optional<Forecast.Trial> trial, List<String> unknownFields) {}

    Prediction predict(UpdateRequest request, DeploySteps steps) {
        Update update = request.simulated(target.requester());
        Settings settings = settings(update);
        Facts facts = target.facts(update);
        Optional<Call> call = request.dryRun(update);
        boolean sendsNothing = call.map(Call::body).filter(JsonNode::isEmpty).isPresent();
        Optional<DryRunReply> answer = sendsNothing
                ? Optional.empty()
                : call.flatMap(dryRun -> target.ask(dryRun, request.manifest(), steps.plan()));
        PredictedAction predicted = PredictedAction.of(Action.UNCHANGED);
        List<String> unknownFields = List.of();
        if (answer.isPresent()) {
            predicted = answered(answer.get(), update);
            unknownFields = answer.get().unknownFields();
        } else if (!sendsNothing) {
            DeployTarget.Validation validation = target.validate(request.manifest(), update);
            predicted = validation
                    .obstacle()
                    .map(obstacle -> PredictedAction.refused(Optional.empty(), obstacle))
                    .orElseGet(() -> unlessPolicyUnknown(simulated(update, facts), update, settings));
            unknownFields = validation.unknownFields();
        }
        boolean staysForNow = predicted.action().stays() && predicted.action() != Action.KEEP && covered(update);
        return new Prediction(
                settings,
                staysForNow ? withWatchedConfig(predicted, update, settings, facts, steps) : predicted,
                trial(update, facts)
                        .filter(tried -> tried.action() != Action.UNCHANGED && tried.action() != Action.UPDATE),
                unknownFields);
    }

    private PredictedAction answered(DryRunReply answer, Update update) {
        Facts quiet = new QuietFacts(
                update.live(),
                new Facts.Namespace(target.namespaceLabels(update.live().namespace()), false),
                Instant.now(),
                ServerDefaults::apply);
        PredictedAction predicted =
                answer.toUpdate(update, simulated(update, quiet), covered(update) && !target.policyUnknown());
        return answer.verdict()
                .map(DryRunVerdict::policy)
                .filter(policy -> target.policyUnknown() && !policy.isEmpty())
                .map(predicted::byUnreadPolicy)
                .orElse(predicted);
    }

    /** A Job's own annotation or a rule that could be read most likely holds. The default is a mere guess. */
    private PredictedAction unlessPolicyUnknown(PredictedAction simulated, Update update, Settings settings) {
        boolean byPolicy = covered(update)
                && !Set.of(Action.UNCHANGED, Action.UPDATE, Action.IGNORE).contains(simulated.action());
        boolean outranked = Set.of(Origin.Source.DEFAULT, Origin.Source.NAMESPACE_LABEL)
                .contains(settings.origin().source());
        return target.policyUnknown() && byPolicy && outranked
                ? PredictedAction.unknown(
                        simulated.diff(),
                        "You may neither read all of the policy nor try the change. By what you may read, it "
                                + simulated.action().phrase() + ".",
                        "Check as the user who deploys, or give the rules with --policy.")
                : simulated;
    }

    private boolean covered(Update update) {
        return installation.bypass(update.live().namespace()).isEmpty();
    }

    private PredictedAction simulated(Update update, Facts facts) {
        return installation
                .bypass(update.live().namespace())
                .map(why -> withoutRejob(update, facts, why))
                .orElseGet(() -> PredictedAction.of(
                        Decision.of(update, installation.policy()::resolve, installation.limits(), facts), update));
    }

    private PredictedAction withoutRejob(Update update, Facts facts, String why) {
        Diff diff = update.diff();
        if (update.wholeManifest() && !update.sent().spec().has("selector")) {
            return new PredictedAction(
                    Action.REJECT,
                    Optional.of(diff),
                    why + ", and Kubernetes refuses to replace a Job with its manifest, changed or not.",
                    "");
        }
        if (diff.isEmpty() || facts.tryUpdate(update.incoming()).result() == Facts.DryRun.Result.ACCEPTED) {
            return PredictedAction.accepted(update, update.incoming());
        }
        return new PredictedAction(Action.REJECT, Optional.of(diff), why + ", and Kubernetes refuses the change.", "");
    }

    /** A Job that the deploy leaves alone may yet run again, for a ConfigMap that it changes. */
    private PredictedAction withWatchedConfig(
            PredictedAction predicted, Update update, Settings settings, Facts facts, DeploySteps steps) {
        Set<ConfigSource> watched = new WatchSettings(settings, Optional.empty())
                .uses(
                        Configuration.workload(update.live()),
                        installation.watching() == Installation.Watching.WITH_SECRETS)
                .keySet();
        String changed = steps.changed().stream()
                .map(ConfigWrite::source)
                .filter(watched::contains)
                .map(Configuration::describe)
                .sorted()
                .collect(Collectors.joining(" and "));
        if (changed.isEmpty()) {
            return predicted;
        }
        String reason = "It watches " + changed + ", which the deploy changes. ";
        if (installation.watching() == Installation.Watching.OFF) {
            return predicted.because(reason + "Rejob was installed without configWatch.");
        }
        Rerun rerun = Rerun.of(update.live(), update.requester(), Trigger.CONFIG_CHANGE, "", true);
        DecisionResult result = Decision.of(rerun, subject -> settings, installation.limits(), facts);
        return result.verdict().is(Verdict.Kind.REFUSE)
                ? predicted.because(reason + result.cause())
                : new PredictedAction(
                        Action.RECREATE, Optional.empty(), reason + "The new run starts after the deploy.", "");
    }

    private Optional<Forecast.Trial> trial(Update update, Facts facts) {
        Policy policy = installation.policy();
        if (installation.presence() == Installation.Presence.ABSENT
                || installation.excluded().contains(update.live().namespace())) {
            return Optional.empty();
        }
        Subject subject = update.subject(facts.namespace().labels());
        if (policy.trial(subject).isEmpty() && installation.presence() != Installation.Presence.AUDITING) {
            return Optional.empty();
        }
        DecisionResult would = Decision.of(update, policy::enforced, installation.limits(), facts);
        return Optional.of(new Forecast.Trial(
                policy.enforced(subject), PredictedAction.of(would, update).action()));
    }

    private Settings settings(Update update) {
        return installation
                .policy()
                .resolve(update.subject(target.namespaceLabels(update.live().namespace())));
    }

    Settings settings(Job job) {
        return installation
                .policy()
                .resolve(JobRequest.subjectOf(job, target.requester(), target.namespaceLabels(job.namespace())));
    }
}
