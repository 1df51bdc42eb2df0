package dev.rejob.configwatch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Json;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What is read from the installation.
 *
 * @param excluded the namespaces that the operator has excluded, or that the registration keeps from the webhook
 */
record WatchSetup(WatchOptions options, Set<String> excluded, String guardUid) {
    static WatchSetup read(WatchApi api, WatchOptions options) {
        JsonNode registration = api.send(Call.get(ApiResource.WEBHOOKS.one(options.registration())))
                .orThrow();
        Set<String> excluded = new HashSet<>(options.excluded());
        Json.items(registration.at("/webhooks/0/namespaceSelector/matchExpressions"))
                .filter(term -> Json.text(term.path("key")).equals("kubernetes.io/metadata.name")
                        && Json.text(term.path("operator")).equals("NotIn"))
                .forEach(term -> excluded.addAll(Json.strings(term.path("values"))));
        return new WatchSetup(options, excluded, new RerunGuard(api).uid());
    }

    boolean covers(String namespace) {
        return !excluded.contains(namespace)
                && (options.namespaces().isEmpty() || options.namespaces().contains(namespace));
    }

    /** A new object that the admission policy owns, so that it goes when the feature is turned off. */
    ObjectNode owned(String name) {
        return ApiResource.ADMISSION_POLICIES.dependent(name, "ValidatingAdmissionPolicy", WatchApi.NAME, guardUid);
    }

    /** The namespaces to open watches in. An empty name means all. */
    List<String> scopes() {
        return options.namespaces().isEmpty()
                ? List.of("")
                : options.namespaces().stream().distinct().filter(this::covers).toList();
    }
}
