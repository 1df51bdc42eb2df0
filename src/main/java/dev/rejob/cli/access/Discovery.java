package dev.rejob.cli.access;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.access.Installation.Presence;
import dev.rejob.config.PolicyParser;
import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.core.decision.SwapLimits;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Durations;
import dev.rejob.core.policy.Policy;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Reply;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds Rejob in a cluster through the objects that its chart installs, as far as the user may read them. */
public final class Discovery {

    private static final String PUBLISHED = "rejob.dev/installation";

    private static final int FORMAT = 1;

    /** The annotation {@link #PUBLISHED}, which everyone may read. */
    private record Published(int version, String namespace, boolean hideArguments) {}

    /** {@code installation.json} of the chart's ConfigMap. */
    private record Options(
            int version,
            boolean audit,
            boolean readOnly,
            Set<String> excludedNamespaces,
            Optional<Set<String>> writeNamespaces,
            boolean readInputs,
            int swapLimit,
            String swapWindow,
            boolean configWatch,
            boolean configWatchSecrets,
            boolean hideArguments) {
        Installation.Watching watching() {
            if (!configWatch) {
                return Installation.Watching.OFF;
            }
            return configWatchSecrets ? Installation.Watching.WITH_SECRETS : Installation.Watching.CONFIG_MAPS;
        }

        SwapLimits limits() {
            SwapLimits usual = SwapLimits.DEFAULT;
            return new SwapLimits(
                    usual.patience(), swapLimit, Durations.parse(swapWindow).orElse(usual.window()));
        }
    }

    private final Session session;
    private final boolean unregistered;
    private final String namespace;
    private final boolean hideArguments;

    /** Takes Rejob's namespace from its registration, unless the user has named one. */
    public Discovery(Session session, @Nullable String namespace) {
        Reply registration = session.read(ApiResource.WEBHOOKS.one(Installation.REGISTRATION));
        String annotation =
                Json.text(registration.body().at("/metadata/annotations").path(PUBLISHED));
        Published published = Json.record(Json.parse(annotation), Published.class)
                .filter(data -> data.version() == FORMAT)
                .orElse(new Published(FORMAT, Installation.USUAL_NAMESPACE, false));
        this.session = session;
        this.unregistered = registration.notFound();
        this.namespace = namespace != null ? namespace : published.namespace();
        this.hideArguments = published.hideArguments();
    }

    public boolean hidesArguments() {
        return hideArguments;
    }

    public String namespace() {
        return namespace;
    }

    /** What is installed; or, given a policy to try, what would be with that one installed and enforced. */
    public Installation installation(Optional<Policy> tried) throws InputException {
        Installation assumed =
                Installation.assumed(Presence.ENFORCING, namespace, tried.orElse(Policy.NONE), hideArguments);
        if (unregistered) {
            session.note("Rejob is not installed in this cluster."
                    + (tried.isPresent() ? " This is what would happen once it is, with that policy." : ""));
            return tried.isPresent() ? assumed : Installation.assumed(Presence.ABSENT, namespace, Policy.NONE, false);
        }
        Reply reply = session.read(ApiResource.CONFIG_MAPS.one(namespace, "rejob"));
        if (!reply.ok()) {
            String cause = (reply.notFound() ? "There is no" : "You may not read") + " ConfigMap rejob in namespace "
                    + namespace;
            if (tried.isPresent()) {
                session.note(cause + ", so Rejob is taken to be enforcing.");
            } else {
                session.noteUnreadPolicy(
                        cause
                                + ", so central rules and audit mode are not counted. Give the rules with --policy, or Rejob's namespace with --rejob-namespace.");
            }
            return assumed;
        }
        JsonNode data = reply.orThrow().path("data");
        Policy policy = tried.isPresent()
                ? tried.get()
                : PolicyParser.parse(InputFile.of(
                        "policy.yaml of ConfigMap " + namespace + "/rejob", Json.text(data.path("policy.yaml"))));
        Options options = Json.record(Json.parse(Json.text(data.path("installation.json"))), Options.class)
                .orElse(null);
        if (options == null || options.version() != FORMAT) {
            session.note(
                    "The installed Rejob does not describe itself in a format known to this one, so it is taken to be enforcing.");
            return Installation.assumed(Presence.ENFORCING, namespace, policy, hideArguments);
        }
        if (options.audit()) {
            session.note("Rejob is in audit, and changes nothing."
                    + (tried.isPresent() ? " This is what would happen once it enforces that policy." : ""));
        }
        return new Installation(
                options.audit() && tried.isEmpty() ? Presence.AUDITING : Presence.ENFORCING,
                namespace,
                policy,
                options.excludedNamespaces(),
                options.writeNamespaces().orElse(Set.of()),
                options.readOnly(),
                options.readInputs(),
                options.limits(),
                options.watching(),
                options.hideArguments());
    }
}
