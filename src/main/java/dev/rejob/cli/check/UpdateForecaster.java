package dev.rejob.cli.check;

import dev.rejob.cli.access.Installation;
import dev.rejob.cli.check.manifest.Deploy;
import dev.rejob.cli.check.manifest.FieldSet;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.cli.check.manifest.ServerDefaults;
import dev.rejob.cli.output.Terminal;
import dev.rejob.core.decision.Decision;
import dev.rejob.core.decision.DecisionResult;
import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.DryRunVerdict;
import dev.rejob.core.decision.Facts;
import dev.rejob.core.decision.Finding;
import dev.rejob.core.decision.Outcome;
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
        this.stored = stored;
        // Helm adds its marks as it deploys, so "helm template" does not show them.
        this.wanted = HelmOwner.of(stored)
                .filter(owner -> HelmOwner.of(in.job()).isEmpty())
                .map(owner -> owner.mark(in.job()))
                .orElse(in.job());
        this.written = written();
        // Through the same defaults as the manifest, so that a server of another version does not look like a change.
        Job live = ServerDefaults.apply(stored).hidingArguments(installation.hideArguments());
        Job owned = in.replaces() ? ServerDefaults.apply(wanted) : wanted;
        Job admitted = FieldSet.claim(ServerDefaults.apply(written), owned, live);
        this.update = new Update(live, admitted, target.requester(), true);
        this.facts = target.facts(update);
        this.settings = installation.policy().resolve(update.subject(target.namespaceLabels(stored.namespace())));
    }

    private Job written() {
        if (in.replaces()) {
            return wanted;
        }
        if (in.tool() == DeployTool.HELM && in.method().helmAsked()) {
            // Helm takes a Job over with the new manifest standing for the previous one too.
            Optional<Job> previous = in.method().previous().find(in.source()).map(Manifest::job);
            return Deploy.patched(previous.map(Job::json).orElseGet(Json::object), wanted, stored);
        }
        boolean sure = in.delivery().basis() == Delivery.Basis.NAMED
                || stored.annotation(Job.LAST_APPLIED).isPresent();
        return byAnnotation() && sure
                ? Deploy.patched(Deploy.lastApplied(stored), wanted, stored)
                : Deploy.applied(wanted, stored);
    }

    /** Whether the tool keeps its previous manifest on the Job. */
    private boolean byAnnotation() {
        return !in.tool().helm() && !in.serverSide() && !in.replaces();
    }

    Settings settings() {
        return settings;
    }

    PredictedAction predict() {
        boolean sendsNothing = !in.replaces()
                && !in.serverSide()
                && ServerDefaults.apply(written).json().equals(update.live().json());
        DeploySteps steps = new DeploySteps(in, settings);
        PredictedAction predicted = sendsNothing
                ? in.withUnknownFields(PredictedAction.of(Action.UNCHANGED), Optional.empty())
                : steps.foresee(this::ask);
        return predicted.action().stays() && predicted.action() != Action.KEEP
                ? new StayingJob(in, update.live(), settings, facts).explain(predicted, steps.changedConfig())
                : predicted;
    }

    private PredictedAction ask(DeployPlan plan) {
        Job sent = in.serverSide() ? wanted : written;
        if (byAnnotation()) {
            sent = sent.withAnnotation(
                    Job.LAST_APPLIED,
                    wanted.withoutAnnotation(Job.LAST_APPLIED).json().toString());
        }
        Optional<DryRunReply> answer = in.dryRun(job -> request(job).about(stored), sent, plan);
        PredictedAction predicted = answer.filter(given -> given.decides()
                        || (given.refusedByOthers() && !given.reply().immutable()))
                .map(given -> answered(given).byUnreadPolicy(target.policyUnknown() ? given.policy() : ""))
                .orElseGet(() -> unlessPolicyUnknown(simulated(facts)));
        return in.withUnknownFields(predicted, answer);
    }

    /** A client-side patch goes as a JSON patch with the same result, since admission sees only that. */
    private Call request(Job sent) {
        String path = Jobs.path(stored);
        if (in.replaces()) {
            return Call.put(path, sent.json());
        }
        if (!in.serverSide()) {
            return Call.jsonPatch(path, JobPatch.between(stored, sent));
        }
        // Controllers always force.
        boolean force = in.method().has(DeployMethod.Flag.FORCE_CONFLICTS)
                || !in.manager().matches("kubectl|helm");
        return new Call("PATCH", path, Map.of(), "application/json", "application/apply-patch+yaml", sent.json(), null)
                .with("force", force ? "true" : "");
    }

    /** The answer decides. A simulation lends its whole diff, and its words for a rejection that is not Rejob's. */
    private PredictedAction answered(DryRunReply answer) {
        PredictedAction simulated = simulated(target.quietFacts(update.live()));
        List<String> diff = simulated.diff().isEmpty() ? Terminal.lines(update.diff()) : simulated.diff();
        PredictedAction changed = PredictedAction.of(Action.UPDATE).withDiff(diff);
        Reply reply = answer.reply();
        if (answer.busy()) {
            return changed.instead(
                    Action.UNKNOWN,
                    "Its dry run got no decision in time.",
                    "Check again. If it stays so:  rejob doctor");
        }
        if (reply.ok() || answer.deniedByRejob()) {
            Job result = reply.ok() ? ServerDefaults.apply(new Job(reply.orThrow())) : update.live();
            return decided(answer.verdict().orElse(DryRunVerdict.of(Outcome.ALLOWED)), diff, result);
        }
        if (!reply.immutable()) {
            return PredictedAction.refused(answer.obstacle(stored)).withDiff(diff);
        }
        if (answer.verdict().isEmpty() && in.bypass().isEmpty() && !target.policyUnknown()) {
            return changed.instead(
                    Action.REJECT,
                    "Kubernetes refuses the change, and Rejob did not answer.",
                    "To see why:  rejob doctor");
        }
        return simulated.action() == Action.REJECT
                ? simulated
                : changed.instead(Action.REJECT, "", answer.obstacle(stored).remedy());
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
        Optional<Diff> diff = result.verdict().finding().map(Finding::diff);
        Job left = told.outcome() == Outcome.ALLOWED ? update.incoming() : update.mutablePart();
        return decided(told, diff.map(Terminal::lines).orElse(List.of()), left);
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
                ? PredictedAction.of(Action.UNCHANGED)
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
