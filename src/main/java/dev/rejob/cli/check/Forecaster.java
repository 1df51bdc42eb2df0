package dev.rejob.cli.check;

import dev.rejob.cli.check.WriteOrder.Turn;
import dev.rejob.cli.check.manifest.Deploy;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.cli.check.manifest.ManifestSet;
import dev.rejob.cli.check.manifest.VersionedName;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.HelmCommandKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/** Foresees a whole deploy: which tool makes it, what that does to each Job, and which Jobs it leaves out. */
final class Forecaster {
    private final PlannedDeploy deploy;
    private final DeployTarget target;
    private final DeployMethod method;
    private final DeletingHooks deletingHooks;
    private final Set<String> guesses = new ConcurrentSkipListSet<>();

    Forecaster(DeployTarget target, DeployMethod method, ManifestSet manifests) {
        this.deploy = new PlannedDeploy(target, method, manifests, PlannedDeploy.release(target, method, manifests));
        this.target = target;
        this.method = method;
        this.deletingHooks = DeletingHooks.among(manifests);
    }

    CheckReport report() {
        Optional<DeployTool> prevailing = PlannedDeploy.agreedOn(target, deploy.manifests(), Delivery::lastTool);
        List<Forecast> forecasts = new ArrayList<>(Parallel.map(
                deploy.manifests().ofKind("Job"), source -> forecast(JobInDeploy.of(deploy, source, prevailing))));
        Parallel.map(deploy.dropped("Job"), this::removal).forEach(removal -> removal.ifPresent(forecasts::add));
        forecasts.stream()
                .filter(forecast -> !forecast.action().passes())
                .flatMap(forecast -> forecast.place().stream())
                .map(Forecast.Place::stop)
                .min(Turn.ORDER)
                .ifPresent(stop -> forecasts.replaceAll(forecast -> forecast.stoppedAt(stop)));
        List<String> notes = new ArrayList<>(target.notes());
        notes.addAll(guesses);
        deploy.manifests().all().stream()
                .filter(manifest -> !manifest.isJob())
                .forEach(manifest -> notes.addAll(manifest.flaws().repeatedKeys()));
        return new CheckReport(forecasts, notes, target.policyUnknown());
    }

    private Forecast forecast(JobInDeploy in) {
        Forecast forecast = new JobForecaster(in).forecast();
        PredictedAction predicted = forecast.predicted();
        if (in.delivery().basis() == Delivery.Basis.ANNOTATION) {
            guesses.add(in.tool().title()
                    + " is taken to deploy the Jobs that have its annotations. If another tool does, give --tool.");
            predicted = predicted.warning(underKubectl(in, predicted.action()));
        } else if (in.delivery().basis() == Delivery.Basis.LIVE_JOB
                && (Hook.on(in.job().json()).isPresent() || predicted.action() == Action.REFUSE || in.forces())) {
            guesses.add(
                    in.tool().title() + " is taken to deploy, as it did last time. If another tool does, give --tool.");
        }
        return forecast.with(
                predicted.action().passes() ? predicted : unlessTheJobMakesWay(in, predicted, forecast.settings()));
    }

    /** kubectl passes over the annotations that the guess rests on. */
    private List<String> underKubectl(JobInDeploy in, Action guessed) {
        if (in.live().isEmpty()) {
            return List.of();
        }
        JobInDeploy plain = new JobInDeploy(deploy, in.source(), in.job(), in.live(), Delivery.UNKNOWN);
        Action other = new JobForecaster(plain).forecast().action();
        return other.passes() == guessed.passes()
                ? List.of()
                : List.of("This is a guess that " + in.tool().title()
                        + " deploys. If kubectl applies the manifest, the Job " + other.phrase()
                        + ". Say which with --tool.");
    }

    /** Some charts get round the immutable fields with a hook that deletes the old Job, or with the revision in its name. */
    private PredictedAction unlessTheJobMakesWay(JobInDeploy in, PredictedAction failure, Settings settings) {
        String otherwise = failure.action().phrase();
        Optional<Manifest> hook =
                deletingHooks.before(in).filter(first -> !failure.diff().isEmpty() && !settings.guardDelete());
        if (hook.isPresent()) {
            return failure.instead(
                    Action.UNKNOWN,
                    "The hook %s runs first, and seems to delete Jobs. If it deletes this one, the deploy creates it anew. If not, it %s. %s"
                            .formatted(Text.plain(hook.get().name()), otherwise, failure.reason()),
                    failure.remedy());
        }
        // A later revision that still has the Job shows that its name holds none. A hook is left behind either way.
        boolean mayHoldRevision = !method.helmAsked()
                && in.tool().helm()
                && new VersionedName(in.job().name()).holdsRevision(1)
                && in.live().filter(stored -> !Deploy.assumed(stored)).isPresent()
                && in.live()
                        .flatMap(HelmOwner::of)
                        .filter(target::pastFirstRevision)
                        .isEmpty();
        return mayHoldRevision
                ? failure.instead(
                        Action.UNKNOWN,
                        "helm template renders .Release.Revision as 1. If that is the 1 in its name, the deploy creates another Job. If not, this one "
                                + otherwise + ".",
                        DeployMethod.ASK_HELM)
                : failure;
    }

    private Optional<Forecast> removal(Manifest source) {
        Optional<Job> stored =
                target instanceof EarlierManifests ? Optional.of(Deploy.assumedLive(source)) : target.liveJob(source);
        if (stored.isEmpty()) {
            return Optional.empty();
        }
        Job live = stored.get();
        Settings settings = target.settings(deploy.marked(live));
        if (deploy.release().isPresent() && !method.helmAsked()) {
            guesses.add("The manifests are taken to be all of Helm release "
                    + Text.plain(deploy.release().get().release()) + ". To know, put rejob before the Helm command.");
        }
        boolean byHelm = deploy.release().isPresent() && !Deploy.assumed(live);
        PredictedAction predicted = PredictedAction.of(Action.REMOVE).warning(Warnings.onRemoval(settings));
        if (deploy.release().isPresent() && HelmOwner.spares(live)) {
            predicted = PredictedAction.of(Action.REMOVE, "Helm leaves it behind, by its resource policy.", "");
        } else if (byHelm) {
            Optional<Obstacle> obstacle = deploy.objectionToDelete(live);
            boolean helm4 = method.helmAsked() ? method.helm4() : Deploy.serverSide(live);
            if (obstacle.isEmpty()) {
                predicted =
                        predicted.because("Helm would delete it.").warning(Warnings.onDeletion(live, DeployTool.HELM));
            } else if (helm4 || method.command() == HelmCommandKind.UNINSTALL) {
                // Unless it uninstalls, Helm 3 only logs a delete that fails.
                predicted = PredictedAction.refused(obstacle.get()).because("It is no longer in the manifests.");
            }
        }
        Turn pruning = Turn.at(WriteOrder.Phase.PRUNING);
        Optional<Forecast.Place> place = byHelm ? Optional.of(new Forecast.Place(pruning, pruning)) : Optional.empty();
        return Optional.of(new Forecast(source, settings, predicted, Optional.empty(), place));
    }
}
