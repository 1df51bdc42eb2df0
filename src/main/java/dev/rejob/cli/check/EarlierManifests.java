package dev.rejob.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.access.Installation;
import dev.rejob.cli.check.manifest.Deploy;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.cli.check.manifest.ServerDefaults;
import dev.rejob.cli.check.manifest.SharedTrees;
import dev.rejob.core.decision.Decision;
import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.DryRunVerdict;
import dev.rejob.core.decision.Facts;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.Outcome;
import dev.rejob.core.decision.QuietFacts;
import dev.rejob.core.decision.RunFacts;
import dev.rejob.core.decision.Update;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Match;
import dev.rejob.core.policy.Policy;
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
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Stands in for a cluster that has had these manifests deployed, and has no other webhook. */
public final class EarlierManifests extends DeployTarget {
    private final List<Manifest> earlier;
    private final Installation installation;
    private final String namespace;
    private final Requester requester;
    private final Instant now;
    private final boolean runsHooks;
    private final Set<String> services;
    private final Map<List<String>, Manifest> jobs = new LinkedHashMap<>();
    private final Map<String, Map<String, String>> namespaceLabels = new HashMap<>();

    /** Manifests that name no namespace go to the given one, or else to the only one that other Jobs name. */
    public EarlierManifests(
            List<Manifest> earlier,
            List<Manifest> later,
            Policy policy,
            Optional<String> namespace,
            Requester requester,
            DeployMethod method,
            Instant now) {
        List<Manifest> both = Stream.concat(earlier.stream(), later.stream()).toList();
        this.earlier = earlier;
        this.installation = Installation.assumed(Installation.USUAL_NAMESPACE, policy);
        this.namespace = namespace.orElseGet(() -> soleNamespace(both));
        this.requester = requester;
        this.now = now;
        this.services = both.stream()
                .filter(manifest -> manifest.kind().equals("Service"))
                .map(Manifest::name)
                .collect(Collectors.toSet());
        this.runsHooks = method.tool()
                .map(tool -> tool.helm() || tool == DeployTool.ARGO_CD)
                .orElse(true);
        earlier.stream()
                .filter(manifest -> manifest.isJob() && !manifest.name().isEmpty())
                .forEach(job -> jobs.put(key(job), job));
        both.stream()
                .filter(manifest -> manifest.kind().equals("Namespace"))
                .forEach(named -> namespaceLabels.put(
                        named.name(), Json.stringMap(named.json().at("/metadata/labels"))));
    }

    /** An export names its namespace and a manifest often does not; they are still the same Job. */
    private static String soleNamespace(List<Manifest> manifests) {
        List<String> named = manifests.stream()
                .filter(Manifest::isJob)
                .map(Manifest::namespace)
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
        return named.size() == 1 ? named.get(0) : "default";
    }

    private List<String> key(Manifest job) {
        return List.of(job.namespaceOr(namespace), job.name());
    }

    @Override
    public Installation installation() {
        return installation;
    }

    @Override
    String namespace() {
        return namespace;
    }

    @Override
    Requester requester() {
        return requester;
    }

    @Override
    Map<String, String> namespaceLabels(String name) {
        return namespaceLabels.getOrDefault(name, Map.of());
    }

    /** A hook that is deleted once it has succeeded is gone. */
    private Optional<Job> live(Manifest job) {
        boolean gone = !job.exported()
                && runsHooks
                && Hook.on(job.json()).filter(Hook::deletedOnSuccess).isPresent();
        return gone ? Optional.empty() : Optional.of(SharedTrees.share(Deploy.assumedLive(job, namespace)));
    }

    @Override
    List<Optional<Job>> liveJobs(List<Job> manifests) {
        return manifests.stream()
                .map(manifest -> Optional.ofNullable(jobs.get(List.of(manifest.namespace(), manifest.name())))
                        .flatMap(this::live))
                .toList();
    }

    @Override
    Stream<Deployed> deployed(Optional<HelmOwner> release) {
        return jobs.values().stream().map(job -> new Deployed(job, Deploy.assumedLive(job, namespace)));
    }

    @Override
    Optional<Integer> revision(HelmOwner release) {
        return Optional.empty();
    }

    @Override
    Optional<JsonNode> liveConfig(ConfigSource source) {
        return new Configuration(earlier, namespace).find(source).map(Manifest::json);
    }

    @Override
    Optional<List<Manifest>> liveObjects(ApiResource resource, String kind, String inNamespace) {
        return Optional.of(earlier);
    }

    /** The policy is the one that was given. */
    @Override
    boolean policyUnknown() {
        return false;
    }

    @Override
    Optional<DryRunReply> ask(Call dryRun, Job manifest, DeployPlan plan) {
        return Optional.empty();
    }

    @Override
    Optional<Obstacle> objectionToDelete(Job live) {
        return deleteGuard(live);
    }

    @Override
    List<String> openRuns(RunKey key) {
        return List.of();
    }

    @Override
    Facts facts(Update update) {
        return new QuietFacts(
                update.live(),
                new Facts.Namespace(namespaceLabels(update.live().namespace()), false),
                now,
                ServerDefaults::apply);
    }

    @Override
    Validation tryCreate(Job manifest, String manager, DeployPlan plan, boolean replacing) {
        return Validation.UNASKED;
    }

    @Override
    Validation validate(Job manifest, Update update) {
        return Validation.UNASKED;
    }

    @Override
    DryRunVerdict simulateCreate(Job manifest, Settings settings, DeployPlan plan) {
        Job job = ServerDefaults.apply(manifest);

        RunMemory memory = memory(RunKey.of(manifest, settings), plan);
        RunFacts facts =
                new AssumedRun(job, inputsOf(job), memory, List.of(), Optional.empty(), Optional.empty(), plan, now);
        DryRunVerdict verdict = Decision.ofCreate(
                        new JobRequest.Create(job, requester(), true),
                        settings,
                        installation.limits(),
                        () -> facts,
                        now)
                .preview();
        if (verdict.outcome() != Outcome.SKIPPED) {
            return verdict;
        }
        if (mayChangeTarget(job, settings, plan)) {
            return new DryRunVerdict(
                    Outcome.UNAVAILABLE,
                    "The deploy first changes a volume claim, a Service or what stands behind one. Only a cluster shows whether the Job works on that.",
                    "Check against the cluster.",
                    "",
                    false);
        }
        // The rule's own words would give a time at which it ran.
        String reason = "Job \"" + Text.plain(memory.latest().orElseThrow().job())
                + "\" of the earlier manifests is taken to have succeeded"
                + (settings.run().once() ? "." : ", with the same inputs.");
        return new DryRunVerdict(Outcome.SKIPPED, reason, "", verdict.policy(), false);
    }

    /** Any Service is taken to be addressed by a Job that names one, or reads a ConfigMap or Secret. */
    private boolean mayChangeTarget(Job job, Settings settings, DeployPlan plan) {
        Set<String> words = new HashSet<>();
        ServiceName.forEachIn(job.spec(), job.namespace(), word -> words.add(word.name()));
        boolean mayAddress =
                !Configuration.workload(job).uses().isEmpty() || words.stream().anyMatch(services::contains);
        return Stream.concat(plan.changed().stream(), plan.claims().stream().map(claim -> TargetWrite.CLAIM + claim))
                .filter(name -> !settings.ignoreChanges().coversSource(name.replaceFirst("^" + DeployPlan.GONE, "")))
                .anyMatch(name -> name.startsWith(DeployPlan.GONE)
                        || (!settings.run().once() && (mayAddress || name.startsWith(TargetWrite.CLAIM))));
    }

    /** The first earlier Job under the key has had its run, in the Helm release's last revision if there is one. */
    private RunMemory memory(RunKey key, DeployPlan plan) {
        RunMemory blank = RunMemory.blank(key.key(), "");
        Optional<Job> ran = earlier.stream()
                .filter(Manifest::isJob)
                .map(job -> SharedTrees.share(Deploy.assumedLive(job, namespace)))
                .filter(job -> keyOf(job).equals(key))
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
                return RunRequest.unseen(job.name(), "", time).withInputs(Optional.of(inputsOf(job)));
            }
        };
        Job named = ran.get()
                .editMetadata(metadata -> metadata.put("name", ran.get().baseName()));
        return blank.withObserved(named, true, details, now).in(known);
    }

    private RunKey keyOf(Job job) {
        return RunKey.of(
                job,
                installation.policy().resolve(JobRequest.subjectOf(job, requester, namespaceLabels(job.namespace()))));
    }

    private static RunInputs inputsOf(Job job) {
        return AssumedRun.inputsOf(job, "");
    }

    @Override
    public List<String> notes() {
        return requester.equals(Requester.NOBODY) && installation.anyRule(Match::namesRequesters)
                ? List.of("Rules that name users or groups are not counted. Say who deploys with --as and --as-group.")
                : List.of();
    }
}
