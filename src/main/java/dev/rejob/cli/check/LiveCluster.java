package dev.rejob.cli.check;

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
import dev.rejob.core.decision.CreateAnswerer;
import dev.rejob.core.decision.Facts;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.Update;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.policy.Match;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunResult;
import dev.rejob.core.run.RunToken;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.ClusterException;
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
    boolean blind() {
        return session.blind();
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

    /** By the labels of Helm's own Secrets. */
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
        Reply reply = session.read(ApiResource.path(source));
        if (reply.code() == 403) {
            session.note("You may not read " + Configuration.describe(source) + ", so it is taken to be unchanged.");
            return Optional.empty();
        }
        return reply.found().map(JsonNode.class::cast);
    }

    @Override
    Optional<DryRunReply> ask(Call dryRun, Job manifest) {
        return hypothetical ? Optional.empty() : send(dryRun, manifest);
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
        return new UserFacts(session, installation, update);
    }

    @Override
    Validation validate(Job manifest, Optional<Update> update, boolean replacing) {
        Optional<DryRunReply> answer = send(
                Call.post(ApiResource.JOBS.in(manifest.namespace()), manifest.json())
                        .dryRun(),
                manifest);
        if (answer.isEmpty()) {
            session.note("You may not create Jobs in namespace " + manifest.namespace()
                    + ", so there was no dry run: validation and other webhooks are not counted.");
            return Validation.UNASKED;
        }
        Reply reply = answer.get().reply();
        if (answer.get().busy()) {
            throw new ClusterException("the cluster was too busy to answer a dry run.");
        }
        // The name may be taken, the deploy may bring its namespace along, and a deleted Job makes room in a quota.
        boolean excused = reply.conflict()
                || reply.notFound()
                || (replacing && reply.message().matches("(?s).*exceeded quota.*count/jobs.*"));
        // An update is not held to a create's rules.
        boolean refused = update.isEmpty() ? !reply.ok() && !excused : reply.code() == 400;
        return new Validation(
                (refused ? answer : update.flatMap(this::refusalOfMutablePart))
                        .map(refusal ->
                                refusal.obstacle(update.map(Update::live).orElse(manifest))),
                answer.get().unknownFields(),
                reply.warnings().stream()
                        .flatMap(warning -> CreateAnswerer.foreseenSkip(warning).stream())
                        .map(Text::plain)
                        .findFirst(),
                !hypothetical && !reply.notFound());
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

    /** Only Rejob has the key to compare inputs, so its answer to the dry run counts. That a Job has run at all, anyone can see. */
    @Override
    Optional<String> skip(Job manifest, Settings settings, Validation validation) {
        if (validation.skip().isPresent() || validation.asked()) {
            return validation.skip();
        }
        RunMemory memory = UserFacts.memory(session, RunKey.of(manifest, settings));
        if (!settings.run().once()) {
            if (memory.success().isPresent() && !session.may("create", manifest)) {
                session.note("Without a dry run, Rejob cannot be asked whether Job " + Text.plain(manifest.baseName())
                        + " is unchanged. If it is, it would be skipped.");
            }
            return Optional.empty();
        }
        return memory.success()
                .filter(run -> RunToken.fresh(manifest, memory.tokens(), memory.latestIs(RunResult.State.Failed))
                        .isEmpty())
                .map(run -> "The run of Job \"" + Text.plain(run.job()) + "\" succeeded at "
                        + run.result().time() + ".");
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

    /** For a dry-run PUT, which a change of status must not turn into a conflict. */
    static Job unversioned(Job job) {
        return job.editMetadata(metadata -> metadata.remove(List.of("resourceVersion", "managedFields")));
    }

    @Override
    public List<String> notes() {
        return session.notes();
    }
}
