package dev.rejob.cli.check;

import dev.rejob.cli.access.Installation;
import dev.rejob.cli.check.manifest.Deploy;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.ServerDefaults;
import dev.rejob.cli.output.Terminal;
import dev.rejob.core.decision.Decision;
import dev.rejob.core.decision.DecisionResult;
import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.DryRunVerdict;
import dev.rejob.core.decision.Facts;
import dev.rejob.core.decision.Finding;
import dev.rejob.core.decision.Outcome;
import dev.rejob.core.decision.QuietFacts;
import dev.rejob.core.decision.Update;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.JobPatch;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.SpecFields;
import dev.rejob.core.policy.Origin;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.Subject;
import dev.rejob.kube.Call;
import dev.rejob.kube.Jobs;
import dev.rejob.kube.Reply;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Foresees an update: by a dry run of the tool's change where that can be had, and else by Rejob's decision, made here. */
final class UpdateForecaster {
    private final JobInDeploy in;
    private final DeployTarget target;
    private final Installation installation;
    private final Delivery delivery;
    private final Job stored;
    private final Job wanted;
    /** The stored Job once the tool has put the manifest over it. */
    private final Job written;

    private final Update update;
    private final Facts facts;
    private final Settings settings;

    UpdateForecaster(JobInDeploy in, Job stored) {
        this.in = in;
        this.target = in.target();
        this.installation = target.installation();
        this.delivery = in.delivery();
        this.stored = stored;
        this.wanted = HelmOwner.markedLike(stored, in.job());
        this.written = written();
        // Through the same defaults as the manifest, so that a server of another version does not look like a change.
        Job live = ServerDefaults.apply(stored).hidingArguments(installation.hideArguments());
        this.update = new Update(
                live,
                Deploy.admitted(written, delivery.replace() ? ServerDefaults.apply(wanted) : wanted, live),
                target.requester(),
                true);
        this.facts = target.facts(update);
        this.settings = installation.policy().resolve(update.subject(target.namespaceLabels(stored.namespace())));
    }

    private Job written() {
        if (delivery.replace()) {
            return wanted;
        }
        if (in.tool() == DeployTool.HELM && in.method().revision().isPresent()) {
            // Helm takes a Job over with the new manifest standing for the previous one too.
            return Deploy.patched(
                    in.deploy()
                            .previous()
                            .find(in.source())
                            .map(known -> known.job().json())
                            .orElseGet(Json::object),
                    wanted,
                    stored);
        }
        return byAnnotation()
                        && (delivery.basis() == Delivery.Basis.NAMED
                                || stored.annotation(Deploy.LAST_APPLIED).isPresent())
                ? Deploy.patched(Deploy.lastApplied(stored), wanted, stored)
                : Deploy.applied(wanted, stored);
    }

    /** Whether the tool keeps its previous manifest on the Job. */
    private boolean byAnnotation() {
        return !in.tool().helm() && !delivery.serverSide() && !delivery.replace();
    }

    Settings settings() {
        return settings;
    }

    PredictedAction predict() {
        boolean sendsNothing = !delivery.replace()
                && !delivery.serverSide()
                && ServerDefaults.apply(written).json().equals(update.live().json());
        DeploySteps steps = new DeploySteps(in, settings);
        PredictedAction predicted = sendsNothing
                ? in.withUnknownFields(PredictedAction.of(Action.UNCHANGED, "", ""), Optional.empty())
                : steps.foresee(this::ask);
        return predicted.action().stays() && predicted.action() != Action.KEEP
                ? new StayingJob(in, update.live(), settings, facts).explain(predicted, steps.changedConfig())
                : predicted;
    }

    private PredictedAction ask(DeployPlan plan) {
        Job sent = delivery.serverSide() ? wanted : written;
        if (byAnnotation()) {
            sent = sent.withAnnotation(
                    Deploy.LAST_APPLIED,
                    wanted.withoutAnnotation(Deploy.LAST_APPLIED).json().toString());
        }
        Optional<DryRunReply> answer = in.deploy()
                .dryRun(job -> request(job).about(stored).with("fieldManager", delivery.manager()), sent, plan);
        PredictedAction predicted = answer.filter(given -> given.decides()
                        || (given.refusedByOthers() && !given.reply().immutable()))
                .map(this::answered)
                .orElseGet(() -> unlessPolicyUnknown(simulated(facts)));
        return in.withUnknownFields(predicted, answer);
    }

    /** A client-side patch goes as a JSON patch with the same result, since admission sees only that. */
    private Call request(Job sent) {
        String path = Jobs.path(stored);
        if (delivery.replace()) {
            return Call.put(path, sent.json());
        }
        return delivery.serverSide()
                ? new Call(
                                "PATCH",
                                path,
                                Map.of(),
                                "application/json",
                                "application/apply-patch+yaml",
                                sent.json(),
                                null)
                        .with("force", delivery.forceConflicts() ? "true" : "")
                : Call.jsonPatch(path, JobPatch.between(stored, sent));
    }

    /** The answer decides. A simulation lends its whole diff, and its words for a rejection that is not Rejob's. */
    private PredictedAction answered(DryRunReply answer) {
        PredictedAction simulated = simulated(new QuietFacts(
                update.live(),
                new Facts.Namespace(target.namespaceLabels(stored.namespace()), false),
                Instant.now(),
                ServerDefaults::apply));
        List<String> diff = simulated.diff().isEmpty() ? Terminal.lines(update.diff()) : simulated.diff();
        Reply reply = answer.reply();
        DryRunVerdict verdict = answer.verdict().orElse(DryRunVerdict.of(Outcome.ALLOWED));
        PredictedAction predicted;
        if (answer.busy()) {
            predicted = PredictedAction.of(
                            Action.UNKNOWN,
                            "Its dry run got no decision in time.",
                            "Check again. If it stays so:  rejob doctor")
                    .withDiff(diff);
        } else if (reply.ok() || answer.deniedByRejob()) {
            predicted =
                    decided(verdict, diff, reply.ok() ? ServerDefaults.apply(new Job(reply.orThrow())) : update.live());
        } else if (!reply.immutable()) {
            predicted = PredictedAction.refused(answer.obstacle(stored)).withDiff(diff);
        } else if (answer.verdict().isEmpty() && in.bypass().isEmpty() && !target.policyUnknown()) {
            predicted = PredictedAction.of(
                            Action.REJECT,
                            "Kubernetes refuses the change, and Rejob did not answer.",
                            "To see why:  rejob doctor")
                    .withDiff(diff);
        } else {
            predicted = simulated.action() == Action.REJECT
                    ? simulated
                    : PredictedAction.of(
                                    Action.REJECT, "", answer.obstacle(stored).remedy())
                            .withDiff(diff);
        }
        return predicted.byUnreadPolicy(target.policyUnknown() ? verdict.policy() : "");
    }

    /** A Job's own annotation or a rule that could be read most likely holds. The default is a mere guess. */
    private PredictedAction unlessPolicyUnknown(PredictedAction simulated) {
        boolean byPolicy = in.bypass().isEmpty()
                && !Set.of(Action.UNCHANGED, Action.UPDATE, Action.IGNORE).contains(simulated.action());
        boolean outranked = Set.of(Origin.Source.DEFAULT, Origin.Source.NAMESPACE_LABEL)
                .contains(settings.origin().source());
        return target.policyUnknown() && byPolicy && outranked
                ? simulated.instead(
                        Action.UNKNOWN,
                        "You may neither read all of the policy nor try the change. By what you may read, it "
                                + simulated.action().phrase() + ".",
                        "Check as the user who deploys, or give the rules with --policy.")
                : simulated;
    }

    private PredictedAction simulated(Facts given) {
        if (in.bypass().isEmpty()) {
            return decided(Decision.of(update, installation.policy()::resolve, installation.limits(), given));
        }
        boolean whole = update.wholeManifest() && !update.sent().spec().has("selector");
        if (!whole
                && (update.diff().isEmpty()
                        || given.tryUpdate(update.incoming()).result() == Facts.DryRun.Result.ACCEPTED)) {
            return accepted(update.incoming());
        }
        String refused = whole ? "to replace a Job with its manifest, changed or not." : "the change.";
        return PredictedAction.of(Action.REJECT, in.bypass().get() + ", and Kubernetes refuses " + refused, "")
                .withDiff(Terminal.lines(update.diff()));
    }

    private PredictedAction decided(DecisionResult result) {
        DryRunVerdict told = result.preview();
        return decided(
                told,
                result.verdict()
                        .finding()
                        .map(Finding::diff)
                        .map(Terminal::lines)
                        .orElse(List.of()),
                told.outcome() == Outcome.ALLOWED ? update.incoming() : update.mutablePart());
    }

    /** The result is the Job that would be stored if Rejob had nothing to rule on. */
    private PredictedAction decided(DryRunVerdict verdict, List<String> diff, Job result) {
        return verdict.outcome() == Outcome.ALLOWED || verdict.outcome() == Outcome.UNCHANGED
                ? accepted(result)
                : PredictedAction.of(verdict).withDiff(diff);
    }

    /** Predicts an update that Kubernetes accepts, and that leaves the given Job. */
    private PredictedAction accepted(Job result) {
        Diff diff = Diff.between(update.live(), result);
        if (!diff.isEmpty()) {
            return PredictedAction.of(Action.UPDATE, "Kubernetes allows this change on such a Job.", "")
                    .withDiff(Terminal.lines(diff));
        }
        String fields = SpecFields.MUTABLE.stream()
                .filter(field ->
                        !update.live().spec().path(field).equals(result.spec().path(field)))
                .sorted()
                .collect(Collectors.joining(", "));
        return fields.isEmpty()
                ? PredictedAction.of(Action.UNCHANGED, "", "")
                : PredictedAction.of(Action.UPDATE, "Only mutable fields differ: " + fields + ".", "");
    }

    /** The outcome under the audit rules, or outside audit mode, if that is more than Kubernetes' own. */
    Optional<Forecast.Trial> trial() {
        Policy policy = installation.policy();
        Subject subject = update.subject(target.namespaceLabels(stored.namespace()));
        if (installation.presence() == Installation.Presence.ABSENT
                || installation.excluded().contains(stored.namespace())
                || (policy.trial(subject).isEmpty() && installation.presence() != Installation.Presence.AUDITING)) {
            return Optional.empty();
        }
        Action would = decided(Decision.of(update, policy::enforced, installation.limits(), facts))
                .action();
        return would == Action.UNCHANGED || would == Action.UPDATE
                ? Optional.empty()
                : Optional.of(new Forecast.Trial(policy.enforced(subject), would));
    }
}
