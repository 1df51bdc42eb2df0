package dev.rejob.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Json;
import java.util.List;
import java.util.Optional;

/** Rejob's MutatingWebhookConfiguration. */
record Registration(JsonNode json) {

    static final String UPDATES = "jobs.rejob.dev";
    static final String CREATES = "runs-jobs.rejob.dev";
    static final String LABELLED_CREATES = "runs-namespaces.rejob.dev";
    static final String GUARD = "guard-jobs.rejob.dev";

    List<JsonNode> entries() {
        return Json.items(json.path("webhooks")).toList();
    }

    Optional<JsonNode> entry(String name) {
        return entries().stream()
                .filter(entry -> Json.text(entry.path("name")).equals(name))
                .findFirst();
    }

    /** Whether its chart knows run memory. The first release registers for updates alone. */
    boolean remembers() {
        return entry(CREATES).isPresent() || json.at("/metadata/annotations").has("rejob.dev/installation");
    }

    /** The entries that carry the path secret. */
    List<String> deciding() {
        return remembers() ? List.of(UPDATES, CREATES, LABELLED_CREATES) : List.of(UPDATES);
    }

    /** The CEL of one match condition. An entry that lacks it holds nothing back. */
    Optional<String> condition(String entry, String name) {
        return entry(entry)
                .map(found -> Json.items(found.path("matchConditions"))
                        .filter(condition -> Json.text(condition.path("name")).equals(name))
                        .map(condition -> Json.text(condition.path("expression")))
                        .findFirst()
                        .orElse("true"));
    }

    JsonNode client(String entry) {
        return entry(entry).orElseGet(Json::object).path("clientConfig");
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
        return Json.text(json.at("/metadata/labels").path("app.kubernetes.io/version"));
    }
}
