package dev.rejob.admission.webhook;

import static dev.rejob.admission.webhook.SampleReviews.ENVELOPE;
import static dev.rejob.admission.webhook.SampleReviews.change;
import static dev.rejob.admission.webhook.SampleReviews.review;
import static io.restassured.RestAssured.given;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.equalTo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.sandbox.Ports;
import dev.rejob.sandbox.Trees;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.QuarkusTestProfile;
import io.quarkus.test.junit.TestProfile;
import io.restassured.response.ValidatableResponse;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The webhook role on its own, with no controller behind it. */
@QuarkusTest
@TestProfile(WebhookResourceTest.Alone.class)
class WebhookResourceTest {
    public static final class Alone implements QuarkusTestProfile {
        @Override
        public String[] commandLineParameters() {
            return new String[] {"--role=webhook", "--controller-port=" + Ports.free()};
        }

        @Override
        public Map<String, String> getConfigOverrides() {
            return Map.of(
                    "quarkus.http.host",
                    "127.0.0.1",
                    "quarkus.http.test-port",
                    "0",
                    "quarkus.management.host",
                    "127.0.0.1",
                    "quarkus.management.test-port",
                    "0");
        }
    }

    private static ValidatableResponse post(String path, Object body) {
        return given().contentType("application/json")
                .body(body.toString().getBytes(UTF_8))
                .post(path)
                .then();
    }

    private static JsonNode answer(ObjectNode review) {
        return Trees.parse(post("/mutate/any-secret", review)
                        .statusCode(200)
                        .extract()
                        .asString())
                .path("response");
    }

    private static ObjectNode request(String fields) {
        ObjectNode review = change();
        review.withObject("/request").setAll(Trees.yaml(fields));
        return review;
    }

    static Stream<String[]> badBodies() {
        return Stream.of(
                new String[] {"", "the body is empty"},
                new String[] {"[]", "the body is not a JSON object"},
                new String[] {"{\"value\": hunter2}", "the body is malformed JSON at line 1, column 11"},
                new String[] {ENVELOPE, "the body is malformed JSON at line 1, column 61"},
                new String[] {"{} {}", "the body goes on after the end of its JSON object"},
                new String[] {"{\"kind\":\"Job\"}", "the body is not an AdmissionReview of admission.k8s.io/v1"},
                new String[] {ENVELOPE + "}", "the AdmissionReview has no request.uid"},
                new String[] {
                    change().toString().replace("oldObject", "other"),
                    "request.oldObject is not a Job with metadata and a spec"
                },
                new String[] {
                    review(JobBuilder.job(), JobBuilder.job().metadata("{name: other}"))
                            .toString(),
                    "request.object and request.oldObject are not the same Job"
                },
                new String[] {
                    "{\"a\":" + "[".repeat(100_000),
                    "the body is nested too deeply or has too many parts: Document nesting depth (101) exceeds the maximum allowed (100)"
                },
                new String[] {
                    "{\"a\":[" + "{},".repeat(1_000_000) + "0]}",
                    "the body is nested too deeply or has too many parts: Token count (500001) exceeds the maximum allowed (500000)"
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"/mutate", "/mutate/any-secret"})
    void aBadBodyGetsItsCauseAndNothingElse(String path) {
        badBodies().forEach(pair -> post(path, pair[0]).statusCode(400).body(equalTo(pair[1] + "\n")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{operation: DELETE}",
                "{subResource: status}",
                "{resource: {group: batch, resource: cronjobs}}",
                "{resource: {group: volcano.sh, resource: jobs}}"
            })
    void aDeleteAndAnythingButAJobIsAllowedUntouched(String fields) {
        assertThat(answer(request(fields))).isEqualTo(Trees.yaml("{uid: u1, allowed: true}"));
    }

    @Test
    void aCreateIsLeftUnstampedWithAWarning() {
        JsonNode answer = answer(request("{operation: CREATE}"));
        assertThat(answer.path("allowed").asBoolean()).isTrue();
        assertThat(answer.has("patch")).isFalse();
        assertThat(answer.at("/warnings/0").asText()).contains("is not skipped");
    }

    @Test
    void aChangeIsForbiddenWithItsDiff() {
        post("/mutate/any-secret", change())
                .body("response.allowed", equalTo(false))
                .body("response.status.code", equalTo(403))
                .body("response.status.reason", equalTo("Forbidden"))
                .body("response.status.message", equalTo("""
                        Job "migrate": this change needs a new Job, and Rejob's controller cannot be reached, so the Job is untouched.
                          ~ container main: image shop:1 -> shop:2
                        Deploy again when it is back."""));
    }

    @Test
    void aSuspendedJobPassesUntouched() {
        JobBuilder suspended = JobBuilder.job().spec("{suspend: true, manualSelector: true}");
        assertThat(answer(review(suspended, suspended.pod("{nodeSelector: {pool: a}}"))))
                .isEqualTo(Trees.yaml("{uid: u1, allowed: true}"));
    }
}
