package dev.rejob.cli.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.access.Installation;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.cli.check.manifest.ServerDefaults;
import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.DryRunVerdict;
import dev.rejob.core.decision.Facts;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.Outcome;
import dev.rejob.core.decision.Update;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.policy.Match;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.ForbiddenException;
import dev.rejob.kube.Jobs;
import dev.rejob.kube.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A real cluster, which is only read and given dry runs. */
public final class LiveCluster extends DeployTarget {

    /** From this many Jobs of a namespace on, one list costs less than a call for each. */
    private static final int WORTH_A_LIST = 12;

    private static final Duration PATIENCE_WHEN_BUSY = Duration.ofSeconds(30);

    private final Session session;
    private final Installation installation;
    private final boolean hypothetical;
    /** The methods and namespaces for which the user has been turned away. */
    private final Set<List<String>> unauthorized = ConcurrentHashMap.newKeySet();

    // The Jobs of a deploy ask for the same objects.
    private final Map<ConfigSource, Reply> config = new ConcurrentHashMap<>();
    private final Map<String, Optional<List<Manifest>>> lists = new ConcurrentHashMap<>();

    /** The installation is hypothetical if it has a policy to try, of which the cluster's own answers know nothing. */
    public LiveCluster(Session session, Installation installation, boolean hypothetical) {
        this.session = session;
        this.installation = installation;
        this.hypothetical = hypothetical;
    }

    @Override
    public Installation installation() {
        return installation;
    }

    @Override
    String namespace() {
        return session.namespace();
    }

    @Override
    Requester requester() {
        if (installation.anyRule(Match::namesRequesters)) {
            session.note("Rules that name users or groups are matched against "
                    + Text.plain(session.user().name()) + ". If someone else deploys, give --as.");
        }
        return session.user();
    }

    @Override
    Map<String, String> namespaceLabels(String namespace) {
        return session.namespace(namespace).labels();
    }

    @Override
    boolean policyUnknown() {
        return session.policyUnknown();
    }

    @Override
    List<Optional<Job>> liveJobs(List<Job> manifests) {
        Map<String, Map<String, Job>> listed = new HashMap<>();
        manifests.stream()
                .collect(groupingBy(Job::namespace, mapping(Job::name, toSet())))
                .forEach((namespace, names) -> {
                    if (names.size() >= WORTH_A_LIST && session.may("list", ApiResource.JOBS, namespace)) {
                        listed.put(
                                namespace,
                                list(jobsIn(namespace), job -> names.contains(job.name())).stream()
                                        .collect(toMap(Job::name, job -> job)));
                    }
                });
        return Parallel.map(manifests, manifest -> {
            Map<String, Job> jobs = listed.get(manifest.namespace());
            return jobs != null || manifest.name().isEmpty()
                    ? Optional.ofNullable(jobs).map(all -> all.get(manifest.name()))
                    : session.jobs().get(manifest.namespace(), manifest.name(), Session.deadline());
        });
    }

    @Override
    Stream<Deployed> deployed(Optional<HelmOwner> release) {
        if (release.isEmpty()) {
            return Stream.empty();
        }
        String namespace = release.get().namespace();
        if (!session.may("list", ApiResource.JOBS, namespace)) {
            session.note("You may not list Jobs in namespace " + Text.plain(namespace)
                    + ", so those that Helm would delete are not shown.");
            return Stream.empty();
        }
        return list(
                        jobsIn(namespace).with("labelSelector", HelmOwner.LABEL + "=Helm"),
                        job -> HelmOwner.of(job).equals(release)
                                && job.controller().isEmpty())
                .stream()
                .map(job -> new Deployed(new Manifest("the cluster", 0, job.json()), job));
    }

    /** Reads the revision from the labels of Helm's own Secrets. */
    @Override
    Optional<Integer> revision(HelmOwner release) {
        if (!session.may("list", ApiResource.SECRETS, release.namespace())
                || !release.release().matches("[a-z0-9.-]{1,53}")) {
            return Optional.empty();
        }
        List<Integer> revisions = new ArrayList<>();
        session.cluster()
                .list(
                        Call.get(ApiResource.SECRETS.in(release.namespace()))
                                .with("labelSelector", "owner=helm,status=deployed,name=" + release.release())
                                .itemMetadataOnly(),
                        Session.deadline(),
                        secret -> revisions.add(
                                secret.at("/metadata/labels/version").asInt()));
        return revisions.stream().max(Comparator.naturalOrder());
    }

    private List<Job> list(Call call, Predicate<Job> wanted) {
        List<Job> jobs = new ArrayList<>();
        session.cluster().list(call, Session.deadline(), item -> {
            Job job = new Job(((ObjectNode) item).put("apiVersion", "batch/v1").put("kind", "Job"));
            if (wanted.test(job)) {
                jobs.add(job);
            }
        });
        return jobs;
    }

    private static Call jobsIn(String namespace) {
        return Call.get(ApiResource.JOBS.in(namespace));
    }

    @Override
    Optional<JsonNode> liveConfig(ConfigSource source) {
        Reply reply = config.computeIfAbsent(source, unread -> session.read(ApiResource.path(source)));
        if (reply.code() == 403) {
            session.note("You may not read " + Configuration.describe(source) + ", so it is not compared.");
            return Optional.empty();
        }
        return reply.found().map(JsonNode.class::cast);
    }

    @Override
    Optional<List<Manifest>> liveObjects(ApiResource resource, String kind, String namespace) {
        return lists.computeIfAbsent(resource.in(namespace), path -> {
            List<Manifest> objects = new ArrayList<>();
            try {
                session.cluster().list(Call.get(path), Session.deadline(), item -> {
                    ObjectNode object = ((ObjectNode) item)
                            .put("apiVersion", resource.apiVersion())
                            .put("kind", kind);
                    Json.remove(object.path("metadata"), List.of("managedFields"));
                    objects.add(new Manifest("the cluster", 0, object));
                });
            } catch (ForbiddenException noRight) {
                return Optional.empty();
            }
            return Optional.of(objects);
        });
    }

    @Override
    void forget() {
        config.clear();
        lists.clear();
    }

    @Override
    Optional<DryRunReply> ask(Call dryRun, Job manifest, DeployPlan plan) {
        return hypothetical ? Optional.empty() : send(dryRun, manifest, plan).filter(this::understood);
    }

    private boolean understood(DryRunReply answer) {
        if (answer.fromOtherRelease()) {
            session.note(
                    "The Rejob in the cluster is of another release than this command, so its decisions are simulated.");
        }
        return !answer.fromOtherRelease();
    }

    /**
     * Rejob takes the plan off the Job. Where the request does not reach it, an admission policy that lists the allowed
     * annotations may refuse the plan, so a refusal counts only if it is repeated without one.
     */
    private Optional<DryRunReply> send(Call dryRun, Job manifest, DeployPlan plan) {
        Optional<DryRunReply> answer = send(withPlan(dryRun, plan), manifest);
        if (answer.isEmpty()) {
            return answer;
        }
        Reply reply = answer.get().reply();
        boolean mayBeAboutPlan = !reply.ok()
                && !reply.conflict()
                && !reply.notFound()
                && !answer.get().busy()
                && !answer.get().fromOtherRelease()
                && answer.get().verdict().isEmpty();
        return mayBeAboutPlan ? send(dryRun, manifest) : answer;
    }

    private static Call withPlan(Call dryRun, DeployPlan plan) {
        ObjectNode body = new Job((ObjectNode) requireNonNull(dryRun.body()))
                .editMetadata(metadata -> {
                    Job stored = dryRun.subject();
                    // A patch that removes all annotations must now name them.
                    if (metadata.path("annotations").isNull()
                            && stored != null
                            && dryRun.contentType().contains("merge-patch")) {
                        stored.annotations().keySet().forEach(metadata.putObject("annotations")::putNull);
                    }
                })
                .withAnnotation(Markers.PLAN, plan.encode())
                .json();
        return new Call(
                dryRun.method(),
                dryRun.path(),
                dryRun.query(),
                dryRun.accept(),
                dryRun.contentType(),
                body,
                dryRun.subject());
    }

    /** The request itself shows whether the user may send it. */
    private Optional<DryRunReply> send(Call dryRun, Job manifest) {
        List<String> right = List.of(dryRun.method(), manifest.namespace());
        if (unauthorized.contains(right)) {
            return Optional.empty();
        }
        DryRunReply answer = Session.deadline()
                .poll(
                        () -> new DryRunReply(sendAgainOnSilence(dryRun), manifest),
                        reply -> !reply.busy(),
                        PATIENCE_WHEN_BUSY,
                        Duration.ZERO);
        if (answer.unauthorized()) {
            unauthorized.add(right);
            return Optional.empty();
        }
        return Optional.of(answer.conclusive());
    }

    /** A dry run waits for every webhook, and does no harm when it is repeated. */
    private Reply sendAgainOnSilence(Call dryRun) {
        try {
            return session.send(dryRun);
        } catch (ClusterException silence) {
            return session.send(dryRun);
        }
    }

    @Override
    Facts facts(Update update) {
        return new UserFacts(session, installation, update, Session.deadline());
    }

    @Override
    Validation tryCreate(Job manifest, String manager, DeployPlan plan, boolean replacing) {
        Optional<DryRunReply> answered = dryRunCreate(manifest, manager, plan);
        if (answered.isEmpty() || !understood(answered.get())) {
            return Validation.UNASKED;
        }
        DryRunReply answer = answered.get();
        Reply reply = answer.reply();
        // The name may be taken, the deploy may bring its namespace along, and a deleted Job makes room in a quota.
        boolean excused = reply.conflict()
                || reply.notFound()
                || (replacing && reply.message().matches("(?s).*exceeded quota.*count/jobs.*"));
        boolean refused = !reply.ok() && !excused && !answer.deniedByRejob();
        return new Validation(
                refused ? Optional.of(answer.obstacle(manifest)) : Optional.empty(),
                answer.unknownFields(),
                hypothetical || reply.notFound()
                        ? Optional.empty()
                        : Optional.of(answer.verdict().orElse(DryRunVerdict.of(Outcome.ALLOWED))));
    }

    /** An update is not held to a create's rules, so the create shows only whether the manifest can be read. */
    @Override
    Validation validate(Job manifest, Update update) {
        Optional<DryRunReply> answer = dryRunCreate(manifest, "", DeployPlan.NOTHING);
        if (answer.isEmpty()) {
            return Validation.UNASKED;
        }
        Optional<DryRunReply> refusal = answer.get().reply().code() == 400 ? answer : refusalOfMutablePart(update);
        return new Validation(
                refusal.map(refused -> refused.obstacle(update.live())),
                answer.get().unknownFields(),
                Optional.empty());
    }

    private Optional<DryRunReply> dryRunCreate(Job manifest, String manager, DeployPlan plan) {
        Call create = Call.post(ApiResource.JOBS.in(manifest.namespace()), manifest.json())
                .with("fieldManager", manager)
                .dryRun();
        Optional<DryRunReply> answer = send(create, manifest, plan);
        if (answer.isEmpty()) {
            session.note("You may not create Jobs in namespace " + manifest.namespace()
                    + ", so there was no dry run: validation and other webhooks are not counted.");
        } else if (answer.get().busy()) {
            throw new ClusterException("the cluster was too busy to answer a dry run.");
        }
        return answer;
    }

    @Override
    Optional<Obstacle> objectionToDelete(Job live) {
        // Where a delete has a body, the API server reads its options from that alone.
        ObjectNode options = Json.object().put("propagationPolicy", "Background");
        options.putArray("dryRun").add("All");
        Call delete = Call.delete(Jobs.path(live), options).dryRun();
        Optional<DryRunReply> answer = send(delete, live);
        if (answer.isEmpty()) {
            return installation.presence() == Installation.Presence.ENFORCING ? deleteGuard(live) : Optional.empty();
        }
        return answer.filter(given -> !given.reply().ok() && !given.reply().notFound() && !given.busy())
                .map(refusal -> deleteGuard(live)
                        .orElseGet(() -> new Obstacle(
                                "It would have to be deleted. "
                                        + refusal.obstacle(live).cause(),
                                "")));
    }

    @Override
    DryRunVerdict simulateCreate(Job manifest, Settings settings, DeployPlan plan) {
        return new SimulatedCreate(session, ServerDefaults.apply(manifest), settings)
                .verdict(plan, installation.limits());
    }

    @Override
    List<String> openRuns(RunKey key) {
        return UserFacts.memory(session, key).open().map(RecordedRun::job).toList();
    }

    /** An update of mutable fields alone is Kubernetes' to judge. */
    private Optional<DryRunReply> refusalOfMutablePart(Update update) {
        boolean onlyMutable = update.harmless()
                && !SkipMark.on(update.live())
                && PredictedAction.accepted(update, update.incoming()).action() == Action.UPDATE;
        if (!onlyMutable || !UserFacts.may(session, "update", update.live())) {
            return Optional.empty();
        }
        Reply reply = session.jobs()
                .tryUpdate(unversioned(update.mutablePart()), Session.deadline())
                .conclusive();
        return reply.code() == 422 ? Optional.of(new DryRunReply(reply, update.sent())) : Optional.empty();
    }

    /** Removes the version, so that a change of status cannot make a dry-run PUT conflict. */
    static Job unversioned(Job job) {
        return job.editMetadata(metadata -> metadata.remove(List.of("resourceVersion", "managedFields")));
    }

    @Override
    public List<String> notes() {
        return session.notes();
    }
}
