package dev.rejob.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.admission.wire.Decider;
import dev.rejob.core.job.Job;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Balancer;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Tls;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Reviews as someone other than the API server could write them. */
final class Reviews {
    private Reviews() {}

    /** Claims that a cluster administrator changes the Job's image. */
    static JsonNode forged(Site site) {
        ObjectNode review = Trees.yaml("""
                apiVersion: admission.k8s.io/v1
                kind: AdmissionReview
                request:
                  uid: forged
                  operation: UPDATE
                  resource: {group: batch, version: v1, resource: jobs}
                  userInfo: {username: admin, groups: ["system:masters"]}
                """);
        Job live = site.job();
        review.withObject("/request").set("oldObject", live.json());
        review.withObject("/request")
                .set("object", new JobBuilder(live.json()).image("forged:1").json());
        return review;
    }

    /**
     * Posts to the registered path, secret included, from another loopback address than the API server's. It comes back for
     * as long as it is asked to, as the API server and its clients do.
     */
    static Response postFrom(String address, Sandbox sandbox, JsonNode review) {
        try (Balancer relay = new Balancer(List.of(sandbox.replicas().get(0).port())).from(address)) {
            Api api = Api.https(
                    "https://127.0.0.1:" + relay.port(),
                    Tls.context(sandbox.authority().pem()));
            return Wait.forValue(
                    "an answer that does not ask for a retry",
                    () -> Optional.of(api.post(sandbox.registeredPath(), review))
                            .filter(answer -> answer.status() != 429
                                    && answer.json().at("/response/status/code").asInt() != 429));
        }
    }

    /** Claims all that the webhook could say for a caller. */
    static Response postToController(Sandbox sandbox, String credential, JsonNode review) {
        return Api.http(sandbox.replicas().get(0).controllerPort())
                .header(Decider.LINK_HEADER, credential)
                .header(Decider.ADDRESS_HEADER, "127.0.0.1")
                .header(Decider.CERTIFIED_HEADER, "true")
                .header(Decider.CREDENTIAL_HEADER, credential)
                .header(
                        Decider.DEADLINE_HEADER,
                        Long.toString(Instant.now().plusSeconds(25).toEpochMilli()))
                .post(Decider.PATH, review);
    }

    static void assertOnlyADiff(Response response) {
        assertThat(response.json().at("/response/status/code").asInt())
                .as(response.text())
                .isEqualTo(403);
        assertThat(response.json().at("/response/status/message").asText())
                .contains("could not verify", "shop:1 -> forged:1");
    }
}
