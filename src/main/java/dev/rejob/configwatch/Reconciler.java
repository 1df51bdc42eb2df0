package dev.rejob.configwatch;

import static java.util.stream.Collectors.toMap;

import dev.rejob.configwatch.WatchReporter.Outcome;
import dev.rejob.core.decision.Rerun;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.Subject;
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
import org.jboss.logging.Logger;

/** One look at a workload, from top to bottom: read, compare with the baseline, let it settle, act. */
record Reconciler(WatchApi api, WatchSetup setup, Policy policy, BaselineStore store, WatchReporter reports) {
    private static final Logger LOG = Logger.getLogger(Reconciler.class);

    private static final NextLook WHILE_HELM_WORKS = NextLook.after(Duration.ofSeconds(3));

    /** All that {@link PodStart} reads. */
    private static final Projection POD_START = Projection.of("metadata.creationTimestamp", "status");

    NextLook look(WorkloadName target, WorkloadNotes memory) {
        NextLook next;
        try {
            next = setup.covers(target.namespace()) ? reconcile(target, memory) : forget(target);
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

    WatchSettings interest(Workload workload) {
        return WatchSettings.of(policy, workload.subject(Map.of()));
    }

    RerunRecovery recovery() {
        return new RerunRecovery(api, new Records(api.cluster(), setup.options().home()), store, reports, reruns());
    }

    private JobRerunner reruns() {
        return new JobRerunner(api, store, reports, policy, setup.options());
    }

    private NextLook reconcile(WorkloadName target, WorkloadNotes memory) {
        Workload workload = api.find(ApiResource.path(target))
                .map(json -> new Workload(target.kind(), json))
                .orElse(null);
        if (workload == null && target.kind() == WorkloadName.Kind.JOB) {
            return recovery().look(target, memory).orElseGet(() -> forget(target));
        }
        if (workload == null || workload.terminating() || !interest(workload).any()) {
            return forget(target);
        }
        memory.uid = workload.uid();
        Map<ConfigSource, Reading> readings = readSources(workload, memory);
        var change = new ConfigChange(store, reports, workload, updateBaseline(workload, readings), readings, memory);
        Map<ConfigSource, String> digests = digests(readings);
        if (change.sources().isEmpty()) {
            memory.digests = digests;
            return change.close();
        }
        if (!digests.equals(memory.digests)) {
            memory.seenRunning |= workload.job().filter(reruns()::running).isPresent();
            memory.settledAt = Instant.now().plus(setup.options().settle());
            memory.digests = digests;
        }
        Duration unsettled = Duration.between(Instant.now(), memory.settledAt);
        return unsettled.isNegative() ? answer(change) : NextLook.after(unsettled);
    }

    private NextLook forget(WorkloadName target) {
        store.delete(target);
        return NextLook.NEVER;
    }

    private Map<ConfigSource, Reading> readSources(Workload workload, WorkloadNotes memory) {
        WatchSettings interest = interest(workload);
        List<String> gaps = interest.gaps(workload, setup.options().secrets());
        if (!gaps.isEmpty()) {
            reports.tellOnce(workload, memory, Outcome.UNWATCHED, String.join(" ", gaps));
        }
        Map<ConfigSource, Use> uses = interest.uses(workload, setup.options().secrets());
        // A reading that is older than the workload, or than the interest in its source, could hide a change.
        memory.sources = Set.copyOf(uses.keySet());
        return api.read(uses, store.key());
    }

    private BaselineStore.Slot updateBaseline(Workload workload, Map<ConfigSource, Reading> readings) {
        BaselineStore.Slot slot = store.read(workload.target());
        Baseline baseline = slot.baseline()
                .map(stored -> stored.carriedTo(workload, readings, store.key()))
                .orElseGet(() -> Baseline.first(workload, readings, store.key()));
        // A deploy may write the workload first and its configuration second, still ahead of the new pods.
        Baseline settled = baseline.changedWithin(setup.options().settle(), readings)
                .map(written -> startedBetween(workload, baseline.since(), written)
                        ? baseline.withPodStarted()
                        : baseline.accepting(readings))
                .orElse(baseline);
        return store.write(slot, settled);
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

    private NextLook answer(ConfigChange change) {
        Workload workload = change.workload();
        Optional<String> release = pendingRelease(workload);
        if (release.isPresent()) {
            change.memory().heldForHelm = true;
            return change.postpone(
                    "Helm is at work on its release " + Text.clip(release.get(), 63) + ".", WHILE_HELM_WORKS);
        }
        if (change.memory().heldForHelm) {
            // The workload was read before the release, so Helm may have changed it since.
            change.memory().heldForHelm = false;
            return NextLook.after(Duration.ZERO);
        }
        Optional<String> lacking = ConfigChange.lacking(change.readings());
        if (lacking.isPresent()) {
            return change.postpone("a new pod could not start: " + lacking.get(), NextLook.ON_CHANGE);
        }
        Optional<Job> job = workload.job();
        WatchSettings interest = job.isPresent() ? reruns().interest(workload) : interest(workload);
        Optional<Settings> inForce = interest.inForceFor(change.sources());
        boolean audit = setup.options().audit();
        interest.onTrialFor(change.sources())
                .or(() -> audit ? inForce : Optional.empty())
                .ifPresent(settings -> audit(change, settings));
        if (inForce.isEmpty() || audit) {
            return change.accept();
        }
        return job.isPresent()
                ? reruns().act(change, job.get(), inForce.get())
                : new WorkloadRoller(api, store.key()).act(change);
    }

    /** In the middle of an upgrade the configuration is new, and the workload is old or yet to be migrated for. */
    private Optional<String> pendingRelease(Workload workload) {
        Subject subject = workload.subject(Map.of());
        String namespace = subject.annotations().getOrDefault(HelmRelease.NAMESPACE_ANNOTATION, subject.namespace());
        return Optional.ofNullable(subject.annotations().get(HelmRelease.NAME_ANNOTATION))
                .filter(name ->
                        Installations.releases(Snapshot.now(api.cluster(), Deadline.after(Rerun.TIME)), namespace)
                                .orElse(List.of())
                                .stream()
                                .anyMatch(release -> release.name().equals(name) && release.pending()));
    }

    private void audit(ConfigChange change, Settings settings) {
        String would = change.workload()
                .job()
                .map(job -> reruns().forecast(change, job, settings))
                .orElse("the pods would be rolled.");
        change.tellOnce(Outcome.AUDITED, change.summary() + ": " + would);
    }

    private static Map<ConfigSource, String> digests(Map<ConfigSource, Reading> readings) {
        return readings.entrySet().stream()
                .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().digest()));
    }
}
