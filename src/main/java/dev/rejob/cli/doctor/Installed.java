package dev.rejob.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.access.Discovery;
import dev.rejob.cli.access.Installation;
import dev.rejob.cli.access.Session;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Policy;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Reply;
import java.util.Optional;

/**
 * The chart's objects, each read once, as far as the user may.
 *
 * @param installation the chart's values, without the policy
 */
record Installed(
        Session session, Installation installation, Registration registration, Reply configuration, Reply deployment) {

    static final String REINSTALL = "Apply the chart again: helm upgrade, or kubectl apply of the plain install.";

    static Installed read(Session session, Discovery discovery) throws InputException {
        String namespace = discovery.namespace();
        return new Installed(
                session,
                // A policy that cannot be parsed is a finding, and must not end the examination.
                discovery.installation(Optional.of(Policy.NONE)),
                new Registration(session.read(ApiResource.WEBHOOKS.one(Installation.REGISTRATION))),
                session.read(ApiResource.CONFIG_MAPS.one(namespace, "rejob")),
                session.read(ApiResource.DEPLOYMENTS.one(namespace, "rejob")));
    }

    String namespace() {
        return installation.namespace();
    }

    boolean covers(String namespace) {
        return !installation.excluded().contains(namespace);
    }

    /** Whether the chart was rendered with {@code audit}. */
    Optional<Boolean> audit() {
        JsonNode audit = Json.parse(data("installation.json")).path("audit");
        return audit.isBoolean() ? Optional.of(audit.asBoolean()) : Optional.empty();
    }

    String data(String key) {
        return Json.text(configuration.body().path("data").path(key));
    }

    String kubectl(String arguments) {
        return "kubectl -n " + Text.shellWord(namespace()) + " " + arguments;
    }

    String controllerLog() {
        return kubectl("logs deployment/rejob --all-containers");
    }
}
