package dev.rejob.cli.check;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.access.Installation;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.cli.check.manifest.ManifestSet;
import dev.rejob.cli.check.manifest.ServerDefaults;
import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.Facts;
import dev.rejob.core.decision.Update;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.ForbiddenException;
import dev.rejob.kube.Reply;
import dev.rejob.runs.Installations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** A real cluster, which is only given dry runs, and read once. */
final class LiveCluster implements DeployTarget {
    private static final String FILE = "the cluster";
    private static final Duration PATIENCE_WHEN_BUSY = Duration.ofSeconds(30);
    private static final Map<String, String> VERBS =
            Map.of("POST", "create", "PUT", "update", "PATCH", "patch", "DELETE", "delete");

    private final Session session;
    private final Installation installation;
    private final boolean hypothetical;
    private final Map<String, Reply> objects = new ConcurrentHashMap<>();
    private final Map<String, Optional<ManifestSet>> lists = new ConcurrentHashMap<>();

    /** The installation is hypothetical if it has a policy to try, of which the cluster's own answers know nothing. */
    LiveCluster(Session session, Installation installation, boolean hypothetical) {
        this.session = session;
        this.installation = installation;
        this.hypothetical = hypothetical;
    }

    @Override
    public Installation installation() {
        return installation;
    }

    @Override
    public Requester requester() {
        return session.user();
    }

    @Override
    public Map<String, String> namespaceLabels(String namespace) {
        return session.namespace(namespace).labels();
    }

    @Override
    public List<String> notes() {
        return session.notes();
    }

    @Override
    public boolean policyUnknown() {
        return session.policyUnknown();
    }

    @Override
    public Optional<Job> liveJob(Manifest job) {
        return job.name().isEmpty()
                ? Optional.empty()
                : read(ApiResource.JOBS.one(job.namespace(), job.name()))
                        .found()
                        .map(Job::new);
    }

    @Override
    public Optional<Manifest> liveConfig(ConfigSource source) {
        Reply reply = read(ApiResource.path(source));
        if (reply.code() == 403) {
            session.note("You may not read " + Text.plain(source.toString()) + ", so it is not compared.");
            return Optional.empty();
        }
        return reply.found().map(object -> Manifest.of(FILE, object));
    }

    private Reply read(String path) {
        return objects.computeIfAbsent(path, session::read);
    }

    @Override
    public Optional<ManifestSet> liveObjects(String kind, String namespace) {
        return list(kind, namespace, "");
    }

    @Override
    public List<Manifest> deployed(String kind, Optional<HelmOwner> release) {
        if (release.isEmpty()) {
            return List.of();
        }
        Optional<ManifestSet> listed = list(kind, release.get().namespace(), HelmOwner.LABEL + "=Helm");
        if (listed.isEmpty() && kind.equals("Job")) {
            session.note("You may not list Jobs in namespace "
                    + Text.plain(release.get().namespace()) + ", so those that Helm would delete are not shown.");
        }
        return listed.stream()
                .flatMap(all -> all.ofKind(kind).stream())
                .filter(object -> {
                    Job stored = new Job(object.json());
                    return HelmOwner.of(stored).equals(release)
                            && stored.controller().isEmpty();
                })
                .toList();
    }

    private Optional<ManifestSet> list(String kind, String namespace, String selector) {
        ApiResource resource =
                switch (kind) {
                    case "Job" -> ApiResource.JOBS;
                    case "Service" -> ApiResource.SERVICES;
                    case "PersistentVolumeClaim" -> ApiResource.CLAIMS;
                    case "Endpoints" -> ApiResource.of("v1", "endpoints");
                    case "EndpointSlice" -> ApiResource.ENDPOINT_SLICES;
                    default -> ApiResource.of("apps/v1", kind.toLowerCase(Locale.ROOT) + "s");
                };
        Call call = Call.get(resource.in(namespace)).with("labelSelector", selector);
        return lists.computeIfAbsent(call.pathAndQuery(), unread -> {
            List<Manifest> items = new ArrayList<>();
            try {
                session.list(call, item -> {
                    ObjectNode typed = ((ObjectNode) item)
                            .put("apiVersion", resource.apiVersion())
                            .put("kind", kind);
                    items.add(Manifest.of(FILE, typed));
                });
            } catch (ForbiddenException noRight) {
                return Optional.empty();
            }
            return Optional.of(new ManifestSet(items, namespace));
        });
    }

    @Override
    public boolean pastFirstRevision(HelmOwner release) {
        return Installations.releases(session.snapshot(), release.namespace()).orElse(List.of()).stream()
                .filter(stored -> stored.name().equals(release.release()))
                .flatMap(stored -> stored.revisions().stream())
                .anyMatch(secret ->
                        secret.status().equals("deployed") && secret.revision().number() > 1);
    }

    /** The request itself shows whether the user may send it. */
    @Override
    public Optional<DryRunReply> dryRun(Call request, Job job) {
        DryRunReply answer = Session.deadline()
                .poll(
                        () -> new DryRunReply(sendAgainOnSilence(request.dryRun()), job, hypothetical),
                        reply -> !reply.busy(),
                        PATIENCE_WHEN_BUSY,
                        Duration.ZERO);
        if (answer.unauthorized()) {
            session.note(
                    "You may not %s Jobs in namespace %s, so there was no dry run: validation and other webhooks are not counted."
                            .formatted(VERBS.get(request.method()), job.namespace()));
            return Optional.empty();
        }
        if (answer.fromOtherRelease()) {
            session.note(
                    "The Rejob in the cluster is of another release than this command, so its decisions are simulated.");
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
    public Facts facts(Update update) {
        return new UserFacts(session, installation, update, Session.deadline());
    }

    @Override
    public PredictedAction simulateCreate(Job manifest, Settings settings, DeployPlan plan) {
        return new SimulatedCreate(session, ServerDefaults.apply(manifest), settings).predict(plan, installation);
    }
}
