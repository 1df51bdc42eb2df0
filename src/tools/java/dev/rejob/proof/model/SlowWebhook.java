package dev.rejob.proof.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Mutator;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Wait;
import java.time.Duration;

/** Somebody else's webhook, which holds one client's creates after Rejob has decided on them. */
final class SlowWebhook implements AutoCloseable {
    /** The field manager of the creates that it holds. */
    static final String CLIENT = "slow-client";

    private static final Duration DELAY = Duration.ofSeconds(4);

    private final Mutator mutator;

    SlowWebhook(Namespace namespace) {
        mutator = Mutator.afterRejob(namespace, "CREATE", (job, request) -> hold(request));
        // It changes nothing, so on a busy machine it need refuse nothing either.
        String registration = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/zzzz-";
        namespace
                .api()
                .patch(registration + namespace.name(), Api.JSON_PATCH, """
                        [{"op": "replace", "path": "/webhooks/0/failurePolicy", "value": "Ignore"}]""")
                .orThrow();
    }

    @Override
    public void close() {
        mutator.close();
    }

    private static void hold(JsonNode request) {
        if (request.at("/options/fieldManager").asText().equals(CLIENT)
                && !request.path("dryRun").asBoolean()) {
            Wait.sleep(DELAY);
        }
    }
}
