package dev.rejob.admission.controller;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.rejob.admission.wire.AddressProbe;
import dev.rejob.admission.wire.Tokens;
import dev.rejob.core.job.Json;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Jobs;
import dev.rejob.kube.Reply;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a random secret in the registered path of the webhook. The live registration is its only home, so replicas
 * agree on it without talking, and it is there for exactly as long as the API server uses it.
 */
public final class PathSecret {
    /** The registration's main entry. The guard entries have no secret, since a failing call shows its URL to the client. */
    static final String ENTRY = "jobs.rejob.dev";

    /** The entries for creates and deletes, which share the secret. */
    private static final String RUN_ENTRIES = "runs-";

    private static final Logger LOG = Logger.getLogger(PathSecret.class);

    /** The secret starts with the time at which it was made, in seconds. */
    private static final Pattern PATH = Pattern.compile("/mutate/(([0-9]{1,12})-[0-9a-f]{48})$");

    /** API servers learn of a new path through a watch, and use the old one until then. */
    private static final Duration OVERLAP = Duration.ofSeconds(30);

    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    private final Cluster cluster;
    private final String registration;
    private final Duration rotation;
    private final Clock clock;

    /** Each secret that was replaced, and until when it still counts. */
    private final Map<String, Instant> retired = new ConcurrentHashMap<>();

    private volatile @Nullable String current;
    private volatile boolean registered;
    private Instant lastRead = Instant.MIN;
    private String lastFault = "";

    public PathSecret(Cluster cluster, String registration, Duration rotation, Clock clock) {
        this.cluster = cluster;
        this.registration = registration;
        this.rotation = rotation;
        this.clock = clock;
    }

    boolean registered() {
        return registered;
    }

    static boolean wellFormed(String credential) {
        return PATH.matcher("/mutate/" + credential).matches();
    }

    boolean matches(String credential) {
        if (known(credential)) {
            return true;
        }
        // The other replica may have just written it.
        if (wellFormed(credential)) {
            rereadSince(clock.instant());
        }
        return known(credential);
    }

    /** Reads the registration, and writes a new secret if it has none or an old one. */
    public synchronized void reconcile() {
        lastRead = clock.instant();
        try {
            JsonNode configuration =
                    cluster.send(Call.get(path()), Deadline.after(TIMEOUT)).orThrow();
            if (!adopt(configuration)) {
                Reply reply = cluster.send(
                        Call.jsonPatch(path(), newSecret(configuration)).with("fieldManager", Jobs.MANAGER),
                        Deadline.after(TIMEOUT));
                // On a conflict, the other replica was first.
                adopt((reply.conflict() ? cluster.send(Call.get(path()), Deadline.after(TIMEOUT)) : reply).orThrow());
            }
            registered = current != null;
            lastFault = "";
        } catch (ClusterException e) {
            registered = false;
            String fault = String.valueOf(e.getMessage());
            if (!fault.equals(lastFault)) {
                LOG.warnf("The path secret could not be checked or registered: %s", fault);
            }
            lastFault = fault;
        }
    }

    /** All who wait here share one read, so guesses keep at most one call to the API server in flight. */
    private synchronized void rereadSince(Instant asked) {
        if (!lastRead.isAfter(asked)) {
            reconcile();
        }
    }

    boolean known(String credential) {
        String secret = current;
        Instant now = clock.instant();
        retired.values().removeIf(now::isAfter);
        return (secret != null && Tokens.same(secret, credential))
                || retired.keySet().stream().anyMatch(old -> Tokens.same(old, credential));
    }

    /** Takes the registration's secret as the current one, and says whether it has one that is young enough. */
    private boolean adopt(JsonNode configuration) {
        Matcher matcher = PATH.matcher(target(mainEntry(configuration)));
        String found = matcher.find() ? matcher.group(1) : null;
        String previous = current;
        if (previous != null && !previous.equals(found)) {
            retired.put(previous, clock.instant().plus(OVERLAP));
        }
        current = found;
        return found != null
                && Json.items(configuration.path("webhooks"))
                        .filter(PathSecret::sharesSecret)
                        .allMatch(webhook -> target(webhook).endsWith("/" + found))
                && Instant.ofEpochSecond(Long.parseLong(matcher.group(2)))
                        .plus(rotation)
                        .isAfter(clock.instant());
    }

    private ArrayNode newSecret(JsonNode configuration) {
        String path = "/mutate/" + clock.instant().getEpochSecond() + "-" + Tokens.random();
        ArrayNode patch = Json.array();
        patch.addObject()
                .put("op", "replace")
                .put("path", "/metadata/resourceVersion")
                .set("value", configuration.at("/metadata/resourceVersion"));
        JsonNode webhooks = configuration.path("webhooks");
        for (int entry = 0; entry < webhooks.size(); entry++) {
            JsonNode url = webhooks.path(entry).at("/clientConfig/url");
            if (sharesSecret(webhooks.path(entry))) {
                String field = url.isTextual() ? "url" : "service/path";
                patch.addObject()
                        .put("op", "add")
                        .put("path", "/webhooks/" + entry + "/clientConfig/" + field)
                        .put("value", url.asText().replaceFirst("^(https://[^/]+).*", "$1") + path);
            }
        }
        return patch;
    }

    /** The API server keeps one pool of connections for each path, and a probe is to see those that reviews use. */
    private static boolean sharesSecret(JsonNode webhook) {
        String name = Json.text(webhook.path("name"));
        return name.equals(ENTRY) || name.equals(AddressProbe.ENTRY) || name.startsWith(RUN_ENTRIES);
    }

    private static String target(JsonNode webhook) {
        JsonNode client = webhook.path("clientConfig");
        return Json.text(client.has("url") ? client.path("url") : client.at("/service/path"));
    }

    private JsonNode mainEntry(JsonNode configuration) {
        return Json.items(configuration.path("webhooks"))
                .filter(webhook -> Json.text(webhook.path("name")).equals(ENTRY))
                .findFirst()
                .orElseThrow(() -> new ClusterException("the registration " + registration + " has no entry " + ENTRY));
    }

    private String path() {
        return ApiResource.WEBHOOKS.one(registration);
    }
}
