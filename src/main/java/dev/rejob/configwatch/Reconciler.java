package dev.rejob.configwatch;

import static java.util.stream.Collectors.toMap;

import dev.rejob.configwatch.WatchReporter.Outcome;
import dev.rejob.core.decision.Rerun;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.HelmRelease;
import dev.rejob.core.watch.Baseline;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.PodStart;
import dev.rejob.core.watch.Reading;
import dev.rejob.core.watch.Use;
import dev.rejob.core.watch.WatchSettings;
import dev.rejob.core.watch.Workload;
import dev.rejob.core.watch.WorkloadName;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Projection;
import dev.rejob.kube.Snapshot;
import dev.rejob.runs.Installations;
import dev.rejob.runs.backups.Records;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jboss.logging.Logger;

/** One look at a workload, from top to bottom: read, compare with the baseline, let it settle, act. */
final class Reconciler implements Tracker.Handler {
    private static final Logger LOG = Logger.getLogger(Reconciler.class);

    private static final NextLook WHILE_HELM_WORKS = NextLook.after(Duration.ofSeconds(3));

    /** All that {@link PodStart} reads. */
    private static final Projection POD_START = Projection.of("metadata.creationTimestamp", "status");

    private final WatchApi api;
    private final WatchSetup setup;
    private final WatchOptions options;
    private final Policy policy;
    private final BaselineStore store;
    private final WatchReporter reports;
    private final BooleanSupplier leading;
    private final SourceReader sources;
    private final JobRerunner reruns;
    private final RerunRecovery recovery;
    private final WorkloadRoller rolls;

    Reconciler(
            WatchApi api,
            WatchSetup setup,
            Policy policy,
            BaselineStore store,
            WatchReporter reports,
            BooleanSupplier leading) {
        this.api = api;
        this.setup = setup;
        this.options = setup.options();
        this.policy = policy;
        this.store = store;
        this.reports = reports;
        this.leading = leading;
        this.sources = new SourceReader(api, store.key());
        this.reruns = new JobRerunner(api, store, reports, policy, options);
        this.recovery = new RerunRecovery(api, new Records(api.cluster(), options.home()), store, reruns, sources);
        this.rolls = new WorkloadRoller(api, store, reports);
    }

    @Override
    public NextLook look(Tracker.Visit visit) {
        if (!leading.getAsBoolean()) {
            return NextLook.after(Duration.ofSeconds(1));
        }
        WorkloadName target = visit.target();
        WorkloadNotes memory = visit.memory();
        NextLook next;
        try {
            next = reconcile(visit);
        } catch (ClusterException e) {
            String message = "A change of its configuration is not acted on until this has passed: " + e.getMessage();
            // One failed call is ordinary, and the next attempt comes in a second.
            if (memory.failing) {
                reports.failed(target, memory, message);
            } else {
                LOG.warnf("%s: %s", target, message);
                memory.failing = true;
            }
            return NextLook.RETRY;
        }
        Optional<String> refusal = store.refusal(target);
        if (refusal.isEmpty()) {
            memory.failing = false;
            return next;
        }
        reports.failed(
                target,
                memory,
                "Its baseline is held in memory only, so a change of its configuration can be missed if Rejob restarts: "
                        + refusal.get());
        return next.equals(NextLook.ON_CHANGE) ? NextLook.RETRY : next;
    }

    private NextLook reconcile(Tracker.Visit visit) {
        WorkloadNotes memory = visit.memory();
        if (visit.onlySources()
                && digests(sources.read(memory.uses, visit.askedAt())).equals(memory.digests)) {
            return NextLook.ON_CHANGE;
        }
        WorkloadName target = visit.target();
        if (!setup.covers(target.namespace())) {
            return forget(target);
        }
        Optional<Workload> found =
                api.send(Call.get(ApiResource.path(target))).found().map(json -> new Workload(target.kind(), json));
        if (found.isEmpty() && target.kind() == WorkloadName.Kind.JOB) {
            return recovery.look(target, memory).orElseGet(() -> forget(target));
        }
        if (found.isEmpty()
                || found.get().terminating()
                || !interest(found.get()).any()) {
            return forget(target);
        }
        Workload workload = found.get();
        memory.uid = workload.uid();
        Map<ConfigSource, Reading> readings = readSources(workload, visit);
        ConfigChange change = new ConfigChange(workload, updateBaseline(workload, readings), readings, memory);
        boolean news = !digests(readings).equals(memory.digests);
        if (change.sources().isEmpty()) {
            memory.digests = digests(readings);
            return closed(memory);
        }
        if (news) {
            memory.seenRunning |= workload.job().filter(reruns::running).isPresent();
            memory.settledAt = Instant.now().plus(options.settle());
            memory.digests = digests(readings);
        }
        Duration unsettled = Duration.between(Instant.now(), memory.settledAt);
        return unsettled.isNegative() ? answer(change).orElseGet(() -> closed(memory)) : NextLook.after(unsettled);
    }

    private NextLook forget(WorkloadName target) {
        store.delete(target);
        return NextLook.NEVER;
    }

    private WatchSettings interest(Workload workload) {
        return WatchSettings.of(policy, workload.subject(Map.of()));
    }

    private Map<ConfigSource, Reading> readSources(Workload workload, Tracker.Visit visit) {
        WorkloadNotes memory = visit.memory();
        WatchSettings interest = interest(workload);
        List<String> gaps = interest.gaps(workload, options.secrets());
        if (!gaps.isEmpty()) {
            reports.tellOnce(workload, memory, Outcome.UNWATCHED, String.join(" ", gaps));
        }
        Map<ConfigSource, Use> uses = interest.uses(workload, options.secrets());
        if (!uses.equals(memory.uses)) {
            memory.uses = uses;
            visit.follow().accept(Set.copyOf(uses.keySet()));
        }
        // A reading that is older than the workload, or than the interest in its source, could hide a change.
        return sources.read(uses, System.nanoTime());
    }

    private BaselineStore.Slot updateBaseline(Workload workload, Map<ConfigSource, Reading> readings) {
        BaselineStore.Slot slot = store.read(workload.target());
        Baseline baseline = slot.baseline()
                .map(stored -> stored.carriedTo(workload, readings, store.key()))
                .orElseGet(() -> Baseline.first(workload, readings, store.key()));
        // A deploy may write the workload first and its configuration second, still ahead of the new pods.
        return store.write(
                slot,
                baseline.changedWithin(options.settle(), readings)
                        .map(written -> startedBetween(workload, baseline.since(), written)
                                ? baseline.withPodStarted()
                                : baseline.accepting(readings))
                        .orElse(baseline));
    }

    private boolean startedBetween(Workload workload, Instant since, Instant change) {

        Call call = Call.pods(workload.target().namespace(), workload.podLabels());
        // A finished Job's pods may be gone.
        AtomicBoolean started = new AtomicBoolean(workload.job()
                .flatMap(Job::finishedAt)
                .filter(end -> !end.isAfter(change))
                .isPresent());
        api.cluster().list(call, POD_START, Deadline.after(Rerun.TIME), pod -> {
            if (PodStart.between(pod, since, change)) {
                started.set(true);
            }
        });
        return started.get();
    }

    /** Returns empty once the change is dealt with. */
    private Optional<NextLook> answer(ConfigChange change) {
        Workload workload = change.workload();
        Optional<String> release = pendingRelease(workload);
        if (release.isPresent()) {
            reports.tellOnce(
                    workload,
                    change.memory(),
                    Outcome.POSTPONED,
                    "%s, but Helm is at work on its release %s."
                            .formatted(change.summary(), Text.clip(release.get(), 63)));
            change.memory().heldForHelm = true;
            return Optional.of(WHILE_HELM_WORKS);
        }
        if (change.memory().heldForHelm) {
            // The workload was read before the release, so Helm may have changed it since.
            change.memory().heldForHelm = false;
            return Optional.of(NextLook.after(Duration.ZERO));
        }
        Optional<String> lacking = ConfigChange.lacking(change.readings());
        if (lacking.isPresent()) {
            reports.tellOnce(
                    workload,
                    change.memory(),
                    Outcome.POSTPONED,
                    "%s, but a new pod could not start: %s".formatted(change.summary(), lacking.get()));
            return Optional.of(NextLook.ON_CHANGE);
        }
        Optional<Job> job = workload.job();
        WatchSettings interest = job.isPresent() ? reruns.interest(workload) : interest(workload);
        Optional<Settings> inForce = interest.inForceFor(change.sources());
        Optional<Settings> onTrial = interest.onTrialFor(change.sources());
        if (onTrial.isPresent()) {
            audit(change, onTrial.get());
        } else if (options.audit() && inForce.isPresent()) {
            audit(change, inForce.get());
        }
        if (inForce.isEmpty() || options.audit()) {
            store.write(change.slot(), change.baseline().accepting(change.readings()));
            return Optional.empty();
        }
        return job.isPresent() ? reruns.act(change, job.get(), inForce.get()) : rolls.act(change);
    }

    /** In the middle of an upgrade the configuration is new, and the workload is old or yet to be migrated for. */
    private Optional<String> pendingRelease(Workload workload) {
        Map<String, String> annotations = workload.subject(Map.of()).annotations();
        String name = annotations.get(HelmRelease.NAME_ANNOTATION);
        if (name == null) {
            return Optional.empty();
        }
        String namespace = annotations.getOrDefault(
                HelmRelease.NAMESPACE_ANNOTATION, workload.target().namespace());
        return Installations.releases(Snapshot.now(api.cluster(), Deadline.after(Rerun.TIME)), namespace)
                .orElse(List.of())
                .stream()
                .filter(release -> release.name().equals(name) && release.pending())
                .map(HelmRelease::name)
                .findFirst();
    }

    private void audit(ConfigChange change, Settings settings) {
        String would = change.workload()
                .job()
                .map(job -> reruns.forecast(change, job, settings))
                .orElse("the pods would be rolled.");
        reports.tellOnce(change.workload(), change.memory(), Outcome.AUDITED, change.summary() + ": " + would);
    }

    private static NextLook closed(WorkloadNotes memory) {
        memory.seenRunning = false;
        memory.told.keySet().retainAll(Set.of(Outcome.UNWATCHED));
        return NextLook.ON_CHANGE;
    }

    private static Map<ConfigSource, String> digests(Map<ConfigSource, Reading> readings) {
        return readings.entrySet().stream()
                .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().digest()));
    }
}
