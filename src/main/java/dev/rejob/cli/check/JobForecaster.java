package dev.rejob.cli.check;

import dev.rejob.cli.check.WriteOrder.Phase;
import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.RunRule;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.WhenRunning;
import dev.rejob.core.run.HelmCommandKind;
import java.util.List;
import java.util.Optional;

/** Follows one tool through what it does with one Job. Used once. */
final class JobForecaster {
    private final JobInDeploy in;
    private final HelmRules helm;
    private Settings settings;
    private Optional<Forecast.Trial> trial = Optional.empty();
    /** Where Helm would stop, if that is not at the Job's own turn. */
    private Optional<Phase> stopsAfter = Optional.empty();

    JobForecaster(JobInDeploy in) {
        this.in = in;
        this.helm = new HelmRules(in);
        this.settings = in.target().settings(in.job());
    }

    Forecast forecast() {
        // Helm stops at once if an upgrade cannot add an object. Otherwise it goes on with the other objects.
        if (in.hook().isEmpty() && (in.live().isPresent() || in.method().installs())) {
            stopsAfter = Optional.of(Phase.OBJECTS);
        }
        PredictedAction sent = deployed();
        PredictedAction predicted = helm.afterWait(sent);
        if (predicted.action() != sent.action() && in.hook().isEmpty()) {
            stopsAfter = Optional.of(Phase.WAIT);
        }
        List<String> warnings = new Warnings(in, settings, predicted.action()).find();
        Optional<Forecast.Place> place = helm.turn()
                .map(turn -> new Forecast.Place(
                        turn, stopsAfter.map(WriteOrder.Turn::at).orElse(turn)));
        return new Forecast(in.source(), settings, predicted.warning(warnings), trial, place);
    }

    private PredictedAction deployed() {
        Optional<Hook> hook = in.hook();
        Optional<Obstacle> foreign = helm.ownership();
        // A rollback has no check of its own, and fails when it comes to the Job.
        if (foreign.isPresent() && in.command() != HelmCommandKind.ROLLBACK) {
            stopsAfter = Optional.of(Phase.OWNERSHIP);
        }
        Optional<Obstacle> obstacle = foreign.or(helm::impossible);
        if (obstacle.isPresent()) {
            return PredictedAction.refused(obstacle.get());
        }
        if (hook.isPresent() && in.method().helmAsked() && helm.turn().isEmpty()) {
            boolean off = in.method().has(DeployMethod.Flag.NO_HOOKS);
            return PredictedAction.of(
                    Action.IDLE, off ? "Hooks are turned off." : "It runs on " + hook.get() + ".", "");
        }
        if (in.live().isEmpty()) {
            return in.delivery().surelyKubectl() && in.replaces() && !in.forces()
                    ? PredictedAction.of(
                            Action.REFUSE,
                            "There is no such Job, and kubectl replace creates none.",
                            "Deploy with kubectl apply.")
                    : created();
        }
        Job stored = in.live().get();
        if (helm.prunesBeforeHook(stored)) {
            Optional<Obstacle> unpruned = in.deploy().objectionToDelete(stored);
            // Helm 3 only logs a delete that fails, and then finds the hook's name taken.
            stopsAfter = unpruned.filter(failure -> in.method().helm4()).map(failure -> Phase.PRUNING);
            return unpruned.map(PredictedAction::refused).orElseGet(this::created);
        }
        if (helm.mayLeaveHook()) {
            return created();
        }
        if (hook.filter(Hook::deletedFirst).isPresent()) {
            return deletedAndCreated(stored, "");
        }
        if (hook.isPresent() && in.tool() == DeployTool.HELM) {
            return PredictedAction.refused(helm.leftover(stored));
        }
        if (in.replaces() && in.forces()) {
            return deletedAndCreated(
                    stored,
                    in.tool() == DeployTool.ARGO_CD
                            ? "With Force=true and Replace=true, Argo CD deletes and creates it on every sync."
                            : "A forced replace deletes and creates it, changed or not.");
        }
        return updated(stored);
    }

    private PredictedAction updated(Job stored) {
        UpdateForecaster update = new UpdateForecaster(in, stored);
        settings = update.settings();
        trial = update.trial();
        PredictedAction updated = update.predict();
        if (updated.action() == Action.REJECT && in.forces()) {
            return deletedAndCreated(
                            stored, "The change is rejected, whereupon the force option deletes and creates it.")
                    .withDiff(updated.diff());
        }
        return in.hook().isPresent() && updated.action().stays()
                ? updated.because("Its delete policy leaves the last hook in place, so "
                        + in.tool().title() + " applies this one over it.")
                : updated;
    }

    private PredictedAction deletedAndCreated(Job stored, String why) {
        Optional<Obstacle> obstacle = in.deploy().objectionToDelete(stored);
        if (obstacle.isPresent()) {
            return PredictedAction.refused(obstacle.get());
        }
        PredictedAction created = created().warning(Warnings.onDeletion(stored, in.tool()));
        boolean remembered =
                RunRule.remembers(in.job(), settings) && in.bypass().isEmpty();
        if (created.action().runs()
                && stored.phase() == Job.Phase.ACTIVE
                && remembered
                && settings.whenRunning() == WhenRunning.REJECT) {
            return created.instead(
                    Action.UNKNOWN,
                    "It would be deleted, and its create is refused if its pods have not stopped by then.",
                    "Deploy once it has ended.");
        }
        return created.action() == Action.CREATE
                ? created.as(Action.RECREATE).because(why).warning(Warnings.onUnseenRun(settings))
                : created.because(why);
    }

    private PredictedAction created() {
        PredictedAction predicted = new CreateForecaster(in, settings).predict();
        return in.hook()
                .filter(hook -> predicted.action() == Action.CREATE)
                .map(hook -> predicted.as(Action.HOOK).because(hook.tool() + " creates it anew on " + hook + "."))
                .orElse(predicted);
    }
}
