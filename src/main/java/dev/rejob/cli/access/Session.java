package dev.rejob.cli.access;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.decision.Facts;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Keys;
import dev.rejob.core.policy.Match;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Subject;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Jobs;
import dev.rejob.kube.Reply;
import dev.rejob.kube.Right;
import dev.rejob.kube.Snapshot;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A connection with the user's own credentials, and notes on what they were not allowed to see. */
public final class Session implements AutoCloseable {
    /** For one step of a command, which may be a long list. Each call in it has a much shorter limit of its own. */
    private static final Duration STEP = Duration.ofMinutes(5);

    private final Cluster cluster;
    private final String namespace;
    private final Runnable disconnect;
    private final Set<String> notes = new LinkedHashSet<>();
    private final Map<Right, Boolean> rights = new HashMap<>();
    private final Map<String, Facts.Namespace> namespaces = new HashMap<>();
    private @Nullable Requester user;
    private final Set<String> unreadPolicy = new HashSet<>();

    /** Over any cluster, with the namespace to use where none is named. */
    public Session(Cluster cluster, String namespace, Runnable disconnect) {
        this.cluster = cluster;
        this.namespace = namespace;
        this.disconnect = disconnect;
    }

    /** Connects as the kubeconfig says, impersonating {@code as} unless that is {@link Requester#NOBODY}. */
    public static Session open(
            @Nullable Path kubeconfig, @Nullable String context, @Nullable String namespace, Requester as, TlsFlags tls)
            throws InputException {
        return open(kubeconfig, context, namespace, as, tls, new PodAccount(System.getenv(), PodAccount.FOLDER));
    }

    static Session open(
            @Nullable Path kubeconfig,
            @Nullable String context,
            @Nullable String namespace,
            Requester as,
            TlsFlags tls,
            PodAccount pod)
            throws InputException {
        try {
            Endpoint endpoint = Kubeconfig.load(kubeconfig, context, as, tls, pod);
            Config config = endpoint.config();
            config.setUserAgent("rejob-cli");
            String named = namespace == null || namespace.isEmpty() ? config.getNamespace() : namespace;
            String chosen = named == null || named.isEmpty() ? pod.defaultNamespace() : named;
            Connection connection = new Connection(endpoint, pod.environment());
            return new Session(withPlainErrors(connection, config.getMasterUrl()), chosen, connection::close);
        } catch (CredentialPlugin.Failure e) {
            throw new InputException("kubeconfig", String.valueOf(e.getMessage()));
        } catch (KubernetesClientException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw new InputException("kubeconfig", "its credentials cannot be used: " + cause.getMessage());
        }
    }

    /** Words the two failures that mean "wrong cluster" or "log in again" for a person, not for a log. */
    static Cluster withPlainErrors(Cluster cluster, String server) {
        return (call, deadline) -> {
            Reply reply;
            try {
                reply = cluster.send(call, deadline);
            } catch (CredentialPlugin.Failure e) {
                throw new ClusterException(String.valueOf(e.getMessage()));
            } catch (ClusterException e) {
                throw new ClusterException("the API server at " + server + " did not answer: "
                        + String.valueOf(e.getMessage()).replaceFirst(".*Exception: ", ""));
            }
            if (reply.code() == 401) {
                throw new ClusterException("the API server at " + server + " does not accept your credentials.");
            }
            return reply;
        };
    }

    public static Deadline deadline() {
        return Deadline.after(STEP);
    }

    public Cluster cluster() {
        return cluster;
    }

    public Jobs jobs() {
        return new Jobs(cluster);
    }

    public String namespace() {
        return namespace;
    }

    public Reply send(Call call) {
        return cluster.send(call, deadline());
    }

    public void list(Call call, Consumer<JsonNode> visitor) {
        cluster.list(call, deadline(), visitor);
    }

    public Snapshot snapshot() {
        return Snapshot.now(cluster, deadline());
    }

    public Optional<Job> job(String inNamespace, String name) {
        return jobs().get(inNamespace, name, deadline());
    }

    /** The reply is the object, 403 or 404. */
    public Reply read(String path) {
        Reply reply = send(Call.get(path));
        if (reply.code() != 403) {
            reply.found();
        }
        return reply;
    }

    /** Says, once, that an answer rests on an assumption. */
    public synchronized void note(String note) {
        notes.add(note);
    }

    /** Like {@link #note}, for a source of policy that could not be read. */
    synchronized void noteUnreadPolicy(String note) {
        unreadPolicy.add(note);
        note(note);
    }

    /** Whether a Job's policy may be other than it seems. */
    public synchronized boolean policyUnknown() {
        return !unreadPolicy.isEmpty();
    }

    /** Withdraws the notes on unread policy, when a command has learned the settings in another way or shows none. */
    public synchronized void dropPolicyNotes() {
        notes.removeAll(unreadPolicy);
        unreadPolicy.clear();
    }

    public synchronized List<String> notes() {
        return List.copyOf(notes);
    }

    public synchronized Requester user() {
        if (user == null) {
            JsonNode info = send(Call.post(ApiResource.OWN_IDENTITY.all(), Json.object()))
                    .orThrow()
                    .at("/status/userInfo");
            user = new Requester(
                    Json.text(info.path("username")),
                    Json.text(info.path("uid")),
                    Json.strings(info.path("groups")),
                    Map.of());
        }
        return user;
    }

    /** Says whom the rules are matched against, if that makes a difference. */
    public void noteRequester(Installation installation) {
        if (installation.anyRule(Match::namesRequesters)) {
            note("Rules that name users or groups are matched against " + Text.plain(user().name())
                    + ". For someone else, give --as.");
        }
    }

    public boolean may(String verb, Job job) {
        return may(Right.to(verb, job));
    }

    public boolean may(String verb, ApiResource resource, String inNamespace) {
        return may(new Right(verb, resource, inNamespace, ""));
    }

    private synchronized boolean may(Right right) {
        return rights.computeIfAbsent(right, unasked -> right.heldByCaller(cluster, deadline()));
    }

    /** Reads a namespace once. It has no labels if it does not exist yet, or may not be read. */
    public synchronized Facts.Namespace namespace(String name) {
        return namespaces.computeIfAbsent(name, unread -> {
            Reply reply = send(Call.namespace(name));
            if (reply.code() == 403) {
                noteUnreadPolicy("You may not read namespace " + name + ", so a " + Keys.ON_CHANGE
                        + " label on it is not counted.");
                return Facts.Namespace.of(Json.object());
            }
            return Facts.Namespace.of(reply.found().orElseGet(Json::object));
        });
    }

    /** What the policy is matched against if this user deploys the Job. */
    public Subject subject(Job job) {
        return JobRequest.subjectOf(job, user(), namespace(job.namespace()).labels());
    }

    /** Spares {@link #namespace(String)} a call for each, where the user may list them. */
    public void readAllNamespaces() {
        if (may("list", ApiResource.NAMESPACES, "")) {
            Call call = Call.get(ApiResource.NAMESPACES.all()).itemMetadataOnly();
            list(call, item -> namespaces.put(Json.text(item.at("/metadata/name")), Facts.Namespace.of(item)));
        }
    }

    @Override
    public void close() {
        disconnect.run();
    }
}
