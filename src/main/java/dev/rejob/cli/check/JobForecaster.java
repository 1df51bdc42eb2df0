package dev.rejob.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.check.manifest.Deploy;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.core.decision.Advice;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.RunRule;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.RunMode;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.WhenRunning;
import dev.rejob.core.run.HelmCommandKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Follows one tool through what it does with one Job. */
final class JobForecaster {

    private final DeployTarget target;
    private final Configuration configuration;
    private final DeployMethod method;
    private final UpdateForecaster updates;
    private final Manifest source;
    private final Delivery delivery;
    private final Optional<Hook> hook;
    private final Job job;
    private final Optional<Job> live;
    private final DeploySteps steps;
    private final List<String> warnings = new ArrayList<>();
    private Settings settings;
    private Optional<Forecast.Trial> trial = Optional.empty();
    private List<String> unknownFields = List.of();

    /** Where Helm would stop, if that is not at the Job's own turn. */
    private Optional<HelmOrder.Stage> failsIn = Optional.empty();

    /** The release is Helm's, as named or guessed, or empty. */
    JobForecaster(
            UpdateForecaster updates,
            DeployMethod method,
            Manifest source,
            Optional<Job> stored,
            Delivery delivery,
            String release) {
        this.target = updates.target();
        this.configuration = updates.configuration();
        this.updates = updates;
        this.method = method;
        this.source = source;
        this.delivery = delivery;
        Job manifest = source.job(target.namespace())
                .hidingArguments(target.installation().hideArguments());
        this.hook = delivery.hook(manifest.json());
        boolean released = !method.release().isEmpty();
        HelmOwner owner = new HelmOwner(method.release(), target.namespace());
        this.job = released && hook.isEmpty() ? owner.mark(manifest) : manifest;
        this.live = stored.map(earlier ->
                released && Deploy.assumed(earlier) && Hook.on(earlier.json()).isEmpty()
                        ? owner.mark(earlier)
                        : earlier);
        this.settings = updates.settings(job);
        this.steps = new DeploySteps(source, job, settings, configuration, target, method, delivery, release);
    }

    HelmOrder.Placed forecast() {
        HelmRules helm = new HelmRules(method, delivery, job, live, hook, target.namespace());
        PredictedAction predicted = deployed(helm);
        if (delivery.strict() && !unknownFields.isEmpty() && predicted.action().passes()) {
            predicted = refused(new Obstacle(
                    "The manifest has an " + String.join(", an ", unknownFields) + ", which " + delivery.tool()
                            + " refuses.",
                    "Correct it, then deploy again."));
        } else {
            unknownFields.forEach(field ->
                    warnings.add("The manifest has an " + field + ". kubectl refuses that; some clients drop it."));
        }
        Optional<PredictedAction> afterWait = helm.afterWait(predicted);
        if (afterWait.isPresent()) {
            predicted = afterWait.get();
            failsIn = hook.isEmpty() ? Optional.of(HelmOrder.Stage.WAIT) : Optional.empty();
        }
        warnings.addAll(helm.warnings(predicted.action()));
        warnings.addAll(new Warnings(source, job, live, hook, settings, predicted.action()).in(configuration));
        if (predicted.waits()) {
            warnings.add("Whether it ends in time is not known. To hold the pipeline until it has, give --wait.");
        }
        return new HelmOrder.Placed(
                new Forecast(source, job, settings, predicted, trial, List.copyOf(warnings)),
                helm.stage(),
                failsIn.orElse(helm.stage()),
                hook.map(Hook::weight).orElse(0),
                live.isEmpty() && !method.installs());
    }

    private PredictedAction deployed(HelmRules helm) {
        Optional<Obstacle> foreign = helm.ownership();
        if (foreign.isPresent()) {
            // A rollback has no check of its own, and fails when it comes to the Job.
            if (method.command() != HelmCommandKind.ROLLBACK) {
                failsIn = Optional.of(HelmOrder.Stage.OWNERSHIP);
            }
            return refused(foreign.get());
        }
        if (hook.isPresent() && !method.mayRun(hook.get())) {
            return PredictedAction.of(Action.IDLE)
                    .because(
                            method.has(DeployMethod.Flag.NO_HOOKS)
                                    ? "Hooks are turned off."
                                    : "It runs on " + hook.get() + ".");
        }
        Optional<Obstacle> impossible = helm.impossible();
        if (impossible.isPresent()) {
            return refused(impossible.get());
        }
        if (live.isEmpty() && delivery.replacesOnly()) {
            return refused(new Obstacle(
                    "There is no such Job, and kubectl replace creates none.", "Deploy with kubectl apply."));
        }
        Optional<Obstacle> unpruned =
                helm.prunesBeforeHook() ? live.flatMap(target::objectionToDelete) : Optional.empty();
        if (unpruned.isPresent()) {
            // Helm 3 only logs a delete that fails, and then finds the hook's name taken.
            failsIn = method.revision().filter(DeployMethod.Revision::helm4).map(helm4 -> HelmOrder.Stage.PRUNING);
            return refused(unpruned.get());
        }
        if (live.isEmpty() || helm.prunesBeforeHook() || helm.mayLeaveHook()) {
            return created(live.isPresent());
        }
        if (hook.filter(Hook::deletedFirst).isPresent()) {
            return deletedAndCreated(live.get(), "");
        }
        if (hook.isPresent() && delivery.tool() == DeployTool.HELM) {
            return refused(helm.leftover());
        }
        if (delivery.replace() && delivery.force()) {
            return deletedAndCreated(
                    live.get(),
                    delivery.tool() == DeployTool.ARGO_CD
                            ? "With Force=true and Replace=true, Argo CD deletes and creates it on every sync."
                            : "A forced replace deletes and creates it, changed or not.");
        }
        PredictedAction updated = updated(live.get());
        if (updated.action() == Action.REJECT && delivery.force()) {
            PredictedAction forced = deletedAndCreated(
                    live.get(), "The change is rejected, whereupon the force option deletes and creates it.");
            return forced.withDiff(updated.diff());
        }
        return hook.isPresent() && updated.action().stays()
                ? updated.because("Its delete policy leaves the last hook in place, so " + delivery.tool()
                        + " applies this one over it.")
                : updated;
    }

    private PredictedAction updated(Job stored) {
        Optional<JsonNode> previous = Optional.empty();
        if (delivery.tool() == DeployTool.HELM && method.revision().isPresent()) {
            // Helm takes a Job over with the new manifest standing for the previous one too.
            previous = Optional.of(method.previous(job, target.namespace())
                    .map(known -> known.job(target.namespace()).json())
                    .orElseGet(Json::object));
        } else if (!delivery.tool().helm()
                && !delivery.serverSide()
                && (delivery.basis() == Delivery.Basis.NAMED
                        || stored.annotation(Deploy.LAST_APPLIED).isPresent())) {
            previous = Optional.of(Deploy.lastApplied(stored));
        }
        UpdateForecaster.Prediction prediction =
                updates.predict(new UpdateRequest(delivery, job, stored, previous), steps);
        settings = prediction.settings();
        trial = prediction.trial();
        unknownFields = prediction.unknownFields();
        return prediction.predicted();
    }

    private PredictedAction deletedAndCreated(Job stored, String why) {
        Optional<Obstacle> obstacle = target.objectionToDelete(stored);
        if (obstacle.isPresent()) {
            return refused(obstacle.get());
        }
        warnings.addAll(Warnings.onDeletion(stored, delivery.tool()));
        PredictedAction created = created(true);
        if (created.action().runs()
                && stored.phase() == Job.Phase.ACTIVE
                && remembered()
                && settings.whenRunning() == WhenRunning.REJECT) {
            return PredictedAction.unknown(
                    Optional.empty(),
                    "It would be deleted, and its create is refused if its pods have not stopped by then.",
                    "Deploy once it has ended.");
        }
        if (created.action() != Action.CREATE) {
            return created.because(why);
        }
        if (settings.mode().guards() && !settings.run().remembers()) {
            warnings.add("Rejob sees no update, so " + settings.mode()
                    + " does not stop it from running again. For that, " + Advice.setRun(RunMode.ONCE));
        }
        return created.as(Action.RECREATE).because(why);
    }

    private PredictedAction created(boolean replacing) {
        CreateRules rules = new CreateRules(source, delivery);
        Optional<Obstacle> uncreatable = rules.obstacle();
        if (uncreatable.isPresent()) {
            return refused(uncreatable.get());
        }
        warnings.addAll(rules.warnings());
        CreateForecaster.Prediction prediction =
                new CreateForecaster(target, job, settings, delivery.manager(), steps, replacing).predict();
        unknownFields = prediction.unknownFields();
        warnings.addAll(prediction.warnings());
        PredictedAction predicted = prediction.predicted();
        return hook.isPresent() && predicted.action() == Action.CREATE
                ? predicted.as(Action.HOOK).because(hook.get().describe())
                : predicted;
    }

    private boolean remembered() {
        return RunRule.remembers(job, settings)
                && target.installation().bypass(job.namespace()).isEmpty();
    }

    private static PredictedAction refused(Obstacle obstacle) {
        return PredictedAction.refused(Optional.empty(), obstacle);
    }
}
