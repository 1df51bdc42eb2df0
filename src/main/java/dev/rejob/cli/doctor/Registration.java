package dev.rejob.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.config.PolicyParser;
import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Policy;
import dev.rejob.kube.Reply;
import java.util.List;
import java.util.Optional;

/** Rejob's MutatingWebhookConfiguration. It has no entries if it is missing, or may not be read. */
record Registration(Reply reply) {

    static final String UPDATES = "jobs.rejob.dev";
    static final String CREATES = "runs-jobs.rejob.dev";
    static final String LABELLED_CREATES = "runs-namespaces.rejob.dev";
    static final String LABELLED_DELETES = "runs-deletes.rejob.dev";
    static final String GUARD = "guard-jobs.rejob.dev";

    /** The entries that carry the path secret. */
    static final List<String> DECIDING = List.of(UPDATES, CREATES, LABELLED_CREATES, LABELLED_DELETES);

    boolean readable() {
        return reply.ok();
    }

    Optional<JsonNode> entry(String name) {
        return Json.items(reply.body().path("webhooks"))
                .filter(entry -> Json.text(entry.path("name")).equals(name))
                .findFirst();
    }

    /** The part of the policy that the chart rendered its conditions from. Empty if it has not published that. */
    Optional<Policy> renderedPolicy() {
        JsonNode published = reply.body().at("/metadata/annotations").path("rejob.dev/registered-policy");
        if (!published.isTextual()) {
            return Optional.empty();
        }
        try {
            return Optional.of(PolicyParser.parse(InputFile.of("the registration", published.asText())));
        } catch (InputException ofALaterRelease) {
            return Optional.empty();
        }
    }

    JsonNode client(String entry) {
        return entry(entry).orElseGet(Json::object).path("clientConfig");
    }

    /** Whether that entry calls the same place in the same way as the one for updates. */
    boolean callsLikeUpdates(String entry) {
        return client(entry).equals(client(UPDATES));
    }

    /** Whether the API server calls a URL, so that Rejob need not run in a pod. */
    boolean external() {
        return client(UPDATES).has("url");
    }

    boolean hasPathSecret() {
        JsonNode client = client(UPDATES);
        return Json.text(external() ? client.path("url") : client.at("/service/path"))
                .contains("/mutate/");
    }

    String version() {
        return Json.text(reply.body().at("/metadata/labels").path("app.kubernetes.io/version"));
    }
}
