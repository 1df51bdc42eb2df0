package dev.rejob.cli.check;

import dev.rejob.cli.access.Installation;
import dev.rejob.cli.check.manifest.Deploy;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.cli.check.manifest.ManifestSet;
import dev.rejob.cli.check.manifest.ServerDefaults;
import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.RunFacts;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Match;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.HelmRevision;
import dev.rejob.core.run.JobDetails;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunRequest;
import dev.rejob.core.run.ServiceName;
import dev.rejob.core.run.Target;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.Workload;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Stands in for a cluster that has had these manifests deployed, and has no other webhook. */
record EarlierManifests(
        ManifestSet earlier, ManifestSet later, Installation installation, Requester requester, DeployMethod method)
        implements DeployTarget {

    /** An export names its namespace and a manifest often does not; they are still the same Job. */
    static String likelyNamespace(List<Manifest> earlier, List<Manifest> later) {
        Stream<Manifest> jobs = Stream.concat(earlier.stream(), later.stream()).filter(Manifest::isJob);
        return PlannedDeploy.sole(jobs.map(Manifest::namespace).filter(name -> !name.isEmpty()))
                .orElse("default");
    }

    @Override
    public Map<String, String> namespaceLabels(String name) {
        return both("Namespace")
                .filter(object -> object.name().equals(name))
                .reduce((first, last) -> last)
                .map(object -> Json.stringMap(object.json().at("/metadata/labels")))
                .orElse(Map.of());
    }

    @Override
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (requester.equals(Requester.NOBODY) && installation.anyRule(Match::namesRequesters)) {
            notes.add("Rules that name users or groups are not counted. Say who deploys with --as and --as-group.");
        }
        if (method.release().isEmpty()
                && installation.anyRule(match -> !match.helmReleases().isEmpty())) {
            notes.add(
                    "Rendered manifests do not name their Helm release. For the rules that match on it, give --release.");
        }
        return notes;
    }

    /** A hook that is deleted once it has succeeded is gone. */
    @Override
    public Optional<Job> liveJob(Manifest job) {
        boolean runsHooks = method.tool()
                .map(tool -> tool.helm() || tool == DeployTool.ARGO_CD)
                .orElse(true);
        return earlier.find(job)
                .filter(old -> !runsHooks
                        || Hook.on(old.json()).filter(Hook::deletedOnSuccess).isEmpty()
                        || old.exported())
                .map(Deploy::assumedLive);
    }

    @Override
    public Optional<Manifest> liveConfig(ConfigSource source) {
        return earlier.find(source);
    }

    @Override
    public Optional<ManifestSet> liveObjects(String kind, String namespace) {
        return Optional.of(earlier);
    }

    @Override
    public List<Manifest> deployed(String kind, Optional<HelmOwner> release) {
        return earlier.ofKind(kind).stream()
                .filter(object -> !object.name().isEmpty())
                .toList();
    }

    @Override
    public PredictedAction simulateCreate(Job manifest, Settings settings, DeployPlan plan) {
        Job job = ServerDefaults.apply(manifest);
        RunMemory memory = memory(RunKey.of(manifest, settings), plan);
        RunInputs spec = AssumedRun.inputsOf(job, "");
        RunFacts facts =
                new AssumedRun(job, spec, memory, List.of(), Optional.empty(), Optional.empty(), plan, Instant.now());
        PredictedAction predicted = AssumedRun.predict(job, settings, installation, () -> facts);
        if (predicted.action() != Action.SKIP) {
            return predicted;
        }
        if (!settings.run().once()
                && (!plan.claims().isEmpty() || (!plan.touched().isEmpty() && mayAddressAService(job)))) {
            return PredictedAction.of(
                    Action.UNKNOWN,
                    "The deploy first changes a volume claim, a Service or what stands behind one. Only a cluster shows whether the Job works on that.",
                    "Check against the cluster.");
        }
        // The rule's own words would give a time at which it ran.
        String reason = "Job \"" + Text.plain(memory.latest().orElseThrow().job())
                + "\" of the earlier manifests is taken to have succeeded"
                + (settings.run().once() ? "." : ", with the same inputs.");
        return PredictedAction.of(Action.SKIP, reason, "");
    }

    /** Any Service is taken to be addressed by a Job that names one, or reads a ConfigMap or Secret. */
    private boolean mayAddressAService(Job job) {
        Set<String> words = new HashSet<>();
        ServiceName.forEachIn(job.spec(), job.namespace(), word -> words.add(word.name()));
        return !Workload.of(job).uses().isEmpty()
                || both("Service").map(Manifest::name).anyMatch(words::contains);
    }

    /** The first earlier Job under the key has had its run, in the Helm release's last revision if there is one. */
    private RunMemory memory(RunKey key, DeployPlan plan) {
        RunMemory blank = RunMemory.blank(key.key(), "");
        Optional<Job> ran = earlier.ofKind("Job").stream()
                .map(Deploy::assumedLive)
                .filter(job -> RunKey.of(job, settings(job)).equals(key))
                .findFirst();
        if (ran.isEmpty()) {
            return blank;
        }
        KnownInstallation known = KnownInstallation.BLANK
                .atSuccess(Target.of(List.of()), false)
                .seenAt(plan.helm().map(helm -> new HelmRevision(helm.release(), 1, "")));
        JobDetails details = new JobDetails() {
            @Override
            public RunRequest request(Job job, Instant time) {
                return RunRequest.unseen(job.name(), "", time).withInputs(Optional.of(AssumedRun.inputsOf(job, "")));
            }
        };
        Job named = ran.get()
                .editMetadata(metadata -> metadata.put("name", ran.get().baseName()));
        return blank.withObserved(named, true, details, Instant.now()).in(known);
    }

    private Stream<Manifest> both(String kind) {
        return Stream.concat(earlier.ofKind(kind).stream(), later.ofKind(kind).stream());
    }
}
