package dev.rejob.cli.check;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.check.manifest.Deploy;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.HelmCommandKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Foresees a whole deploy: which tool makes it, what that does to each Job, and which Jobs it leaves out. */
public final class Forecaster {

    /** {@code helm template} renders every revision as the first. */
    private static final Pattern FIRST_REVISION = Pattern.compile("(^|-)(r|rev)?0*1(-|$)");

    private final DeployTarget target;
    private final List<Manifest> manifests;
    private final DeployMethod method;
    private final UpdateForecaster updates;
    private final Set<String> guesses = new ConcurrentSkipListSet<>();

    public Forecaster(DeployTarget target, List<Manifest> manifests, DeployMethod method) {
        this.target = target;
        this.manifests = manifests;
        this.method = method;
        this.updates =
                new UpdateForecaster(target, target.installation(), new Configuration(manifests, target.namespace()));
    }

    public List<Forecast> forecasts() {
        target.forget();
        List<Manifest> sources = manifests.stream().filter(Manifest::isJob).toList();
        List<Job> named = sources.stream().map(this::named).toList();
        List<Optional<Job>> live = target.liveJobs(named);
        Optional<DeployTool> prevailing = sole(live.stream().flatMap(job -> job.flatMap(Delivery::lastTool).stream()));
        Optional<HelmOwner> release = release(live);
        List<HelmOrder.Placed> deploy = new ArrayList<>(Parallel.map(
                IntStream.range(0, sources.size()).boxed().toList(),
                i -> forecast(
                        sources.get(i),
                        live.get(i),
                        prevailing,
                        release.map(HelmOwner::release).orElse(""))));
        deploy.addAll(removals(named, release));
        return HelmOrder.apply(deploy);
    }

    /** What the forecasts so far had to assume. */
    public List<String> notes() {
        return Stream.concat(target.notes().stream(), guesses.stream()).toList();
    }

    private HelmOrder.Placed forecast(
            Manifest source, Optional<Job> live, Optional<DeployTool> prevailing, String release) {
        Job job = new Job(source.json());
        Delivery delivery = Delivery.of(method, job, live, prevailing);
        HelmOrder.Placed placed = new JobForecaster(updates, method, source, live, delivery, release).forecast();
        Forecast forecast = placed.forecast();
        if (delivery.basis() == Delivery.Basis.ANNOTATION) {
            forecast = withOtherGuess(forecast, delivery, live);
        } else if (delivery.basis() == Delivery.Basis.LIVE_JOB
                && (Hook.on(job.json()).isPresent()
                        || placed.failsIn() == HelmOrder.Stage.OWNERSHIP
                        || delivery.force())) {
            guesses.add(
                    delivery.tool() + " is taken to deploy, as it did last time. If another tool does, give --tool.");
        }
        if (placed.fails() && placed.failsIn() != HelmOrder.Stage.OWNERSHIP && live.isPresent()) {
            forecast = withDeletingHook(forecast, delivery);
        }
        if (!forecast.predicted().action().passes() && mayHoldRevision(job, delivery, live)) {
            forecast = forecast.with(PredictedAction.unknown(
                    forecast.predicted().diff(),
                    "helm template renders .Release.Revision as 1. If that is the 1 in its name, the deploy creates another Job. If not, this one "
                            + forecast.predicted().action().phrase() + ".",
                    "To know, put rejob before the Helm command:  rejob helm upgrade ..."));
        }
        return new HelmOrder.Placed(forecast, placed.stage(), placed.failsIn(), placed.weight(), placed.added());
    }

    /** Some charts get round the immutable fields with a hook that deletes the old Job. What a pod does cannot be foreseen. */
    private Forecast withDeletingHook(Forecast forecast, Delivery delivery) {
        PredictedAction otherwise = forecast.predicted();
        boolean aboutLiveJob =
                otherwise.diff().isPresent() && !forecast.settings().guardDelete();
        Optional<Manifest> hook = aboutLiveJob
                ? new DeletingHooks(updates.configuration(), method, delivery).before(forecast.source())
                : Optional.empty();
        if (hook.isEmpty()) {
            return forecast;
        }
        return forecast.with(PredictedAction.unknown(
                otherwise.diff(),
                "The hook %s runs first, and seems to delete Jobs. If it deletes this one, the deploy creates it anew. If not, it %s. %s"
                        .formatted(
                                Text.plain(hook.get().name()),
                                otherwise.action().phrase(),
                                otherwise.reason())
                        .strip(),
                otherwise.remedy()));
    }

    /** kubectl passes over the annotations that the guess rests on. */
    private Forecast withOtherGuess(Forecast forecast, Delivery delivery, Optional<Job> live) {
        guesses.add(delivery.tool()
                + " is taken to deploy the Jobs that have its annotations. If another tool does, give --tool.");
        if (live.isEmpty()) {
            return forecast;
        }
        Delivery plain = Delivery.by(DeployTool.KUBECTL, Delivery.Basis.NOTHING, method, forecast.job(), live);
        Action other = new JobForecaster(updates, method, forecast.source(), live, plain, "")
                .forecast()
                .forecast()
                .predicted()
                .action();
        return other.passes() == forecast.predicted().action().passes()
                ? forecast
                : forecast.withWarning("This is a guess that " + delivery.tool()
                        + " deploys. If kubectl applies the manifest, the Job " + other.phrase()
                        + ". Say which with --tool.");
    }

    /** A later revision that still has the Job shows that its name holds none. A hook is left behind either way. */
    private boolean mayHoldRevision(Job job, Delivery delivery, Optional<Job> live) {
        return method.revision().isEmpty()
                && delivery.tool().helm()
                && FIRST_REVISION.matcher(job.name()).find()
                && live.filter(stored -> !Deploy.assumed(stored))
                        .filter(stored ->
                                HelmOwner.of(stored).flatMap(target::revision).orElse(1) == 1)
                        .isPresent();
    }

    private List<HelmOrder.Placed> removals(List<Job> staying, Optional<HelmOwner> release) {
        Set<String> names = staying.stream().map(Job::toString).collect(Collectors.toSet());
        List<DeployTarget.Deployed> left = method.revision()
                .map(revision -> stillThere(revision.previous().stream()
                        .filter(job -> job.isJob() && !names.contains(named(job).toString()))
                        .toList()))
                .orElseGet(() -> target.deployed(release)
                        .filter(job -> !names.contains(job.live().toString()))
                        .toList());
        if (!left.isEmpty() && release.isPresent() && method.revision().isEmpty()) {
            guesses.add("The manifests are taken to be all of Helm release "
                    + Text.plain(release.get().release()) + ". To know, put rejob before the Helm command.");
        }
        return Parallel.map(left, job -> removal(job, release.isPresent()));
    }

    private List<DeployTarget.Deployed> stillThere(List<Manifest> jobs) {
        List<Optional<Job>> live =
                target.liveJobs(jobs.stream().map(this::named).toList());
        return IntStream.range(0, jobs.size())
                .boxed()
                .flatMap(i -> live.get(i).map(job -> new DeployTarget.Deployed(jobs.get(i), job)).stream())
                .toList();
    }

    /** The Helm release: the one that was named, or that the live Jobs agree on, or that the usual labels show. */
    private Optional<HelmOwner> release(List<Optional<Job>> live) {
        if (method.tool().filter(tool -> !tool.helm()).isPresent()) {
            return Optional.empty();
        }
        if (!method.release().isEmpty()) {
            return Optional.of(new HelmOwner(method.release(), target.namespace()));
        }
        return sole(live.stream().flatMap(job -> job.flatMap(HelmOwner::of).stream()))
                .or(() -> sole(manifests.stream()
                        .map(manifest -> manifest.json().at("/metadata/labels"))
                        .filter(labels ->
                                Json.text(labels.path(HelmOwner.LABEL)).equals("Helm")
                                        && labels.has("app.kubernetes.io/instance"))
                        .map(labels -> new HelmOwner(
                                Json.text(labels.path("app.kubernetes.io/instance")), target.namespace()))));
    }

    private HelmOrder.Placed removal(DeployTarget.Deployed deployed, boolean ofRelease) {
        Job live = deployed.live();
        Job job = method.release().isEmpty() ? live : new HelmOwner(method.release(), target.namespace()).mark(live);
        Settings settings = updates.settings(job);
        PredictedAction predicted = PredictedAction.of(Action.REMOVE);
        List<String> warnings = new ArrayList<>();
        boolean byHelm = ofRelease && !Deploy.assumed(live);
        if (ofRelease && HelmOwner.spares(live)) {
            predicted = predicted.because("Helm leaves it behind, by its resource policy.");
        } else {
            boolean helm4 = method.revision()
                    .map(DeployMethod.Revision::helm4)
                    .orElse(Delivery.lastTool(live).equals(Optional.of(DeployTool.HELM_SERVER_SIDE)));
            Optional<Obstacle> obstacle = byHelm ? target.objectionToDelete(live) : Optional.empty();
            // Unless it uninstalls, Helm 3 only logs a delete that fails.
            if (obstacle.isPresent() && (helm4 || method.command() == HelmCommandKind.UNINSTALL)) {
                predicted = PredictedAction.refused(Optional.empty(), obstacle.get())
                        .because("It is no longer in the manifests.");
            } else {
                predicted = predicted.because(byHelm && obstacle.isEmpty() ? "Helm would delete it." : "");
                warnings.addAll(Warnings.onRemoval(settings));
                warnings.addAll(byHelm && obstacle.isEmpty() ? Warnings.onDeletion(live, DeployTool.HELM) : List.of());
            }
        }
        HelmOrder.Stage stage = byHelm ? HelmOrder.Stage.PRUNING : HelmOrder.Stage.APART;
        return new HelmOrder.Placed(
                new Forecast(deployed.source(), job, settings, predicted, Optional.empty(), warnings),
                stage,
                stage,
                0,
                false);
    }

    /** A Job that has nothing but the manifest's name and namespace. */
    private Job named(Manifest manifest) {
        ObjectNode job = Json.object();
        job.putObject("metadata")
                .put("namespace", manifest.namespaceOr(target.namespace()))
                .put("name", manifest.name());
        return new Job(job);
    }

    private static <T> Optional<T> sole(Stream<T> values) {
        List<T> distinct = values.distinct().toList();
        return distinct.size() == 1 ? Optional.of(distinct.get(0)) : Optional.empty();
    }
}
