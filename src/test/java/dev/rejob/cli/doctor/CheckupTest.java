package dev.rejob.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.admission.wire.AddressWarnings;
import dev.rejob.cli.access.Discovery;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.doctor.Diagnosis.Level;
import dev.rejob.cli.doctor.Diagnosis.Topic;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.decision.Answer;
import dev.rejob.core.decision.DoctorProbe;
import dev.rejob.core.job.Json;
import dev.rejob.kube.Call;
import dev.rejob.kube.Reply;
import dev.rejob.sandbox.Authority;
import dev.rejob.sandbox.Identity;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.KubeCluster;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Trees;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What no sandbox has: odd replies, pods, a Secret with a certificate, and a later date. */
class CheckupTest {
    private static final String JOBS = "/apis/batch/v1/namespaces/shop/jobs";
    private static final String SECRETS = "/api/v1/namespaces/rejob/secrets";
    private static final String DENIED = "admission webhook \"jobs.rejob.dev\" denied the request: ";

    private final List<ObjectNode> chart = Trees.documents(Io.read(Project.ROOT.resolve("k8s/install.yaml"))).stream()
            .filter(object -> object.path("kind").asText().matches("ConfigMap|MutatingWebhookConfiguration"))
            .toList();
    private final Map<String, JsonNode> objects = new HashMap<>();
    private final Authority authority = new Authority("rejob");
    private Function<Call, Reply> update = call -> status(
            call,
            403,
            DENIED
                    + ((Answer.Denied) DoctorProbe.answer(new DoctorProbe.ControllerInfo("0.2.0", "", false, true)))
                            .message());
    private Instant now = Instant.now();

    @BeforeEach
    void install() {
        chart.forEach(object -> objects.put(KubeCluster.pathOf(object), object));
        chart.get(1).withObject("/webhooks/0/clientConfig").put("caBundle", authority.bundle());
        JsonNode job = JobBuilder.job().metadata("{namespace: shop}").json();
        objects.put(JOBS, Trees.of(Map.of("items", List.of(job))));
        objects.put(JOBS + "/migrate", job);
        objects.put(SECRETS, Trees.yaml("items: []"));
        deployment(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            200 |                                                                        | FAILED  | got no answer
            403 | DENIED This dry run reached Rejob: {"version": "0.2.0", "policy": "", "audit": false, "covered": true} | OK | was answered
            403 | DENIED This dry run reached Rejob: {"fallback": "UNVERIFIED"}          | FAILED  | did not trust it
            403 | DENIED This dry run reached Rejob: {"fallback": "UNREACHABLE"}         | FAILED  | gave no decision
            403 | DENIED Rejob has too many changes                                      | WARNING | too busy
            403 | admission webhook "guard-jobs.rejob.dev" denied the request: no        | FAILED  | reached only a guard
            403 | admission webhook "other.example.com" denied the request: no           | UNKNOWN | other.example.com
            504 | Timeout                                                                | FAILED  | timed out
            500 | failed calling webhook "jobs.rejob.dev": Post "https://a/mutate/1-abc" | FAILED  | https://a/mutate/***
            """)
    void eachReplyToAProbeHasItsDiagnosis(int code, String message, Level level, String text) throws Exception {
        update = call -> status(call, code, String.valueOf(message).replace("DENIED ", DENIED));

        assertThat(on(Topic.PATH))
                .last()
                .asString()
                .startsWith(level + ": A dry-run update of Job shop/migrate")
                .contains(text);
        assertThat(checkup().proven()).isEqualTo(level == Level.OK);
    }

    @ParameterizedTest
    @CsvSource({"10.0.0.7, ok", "127.0.0.6, warning"})
    void anAddressThatAllCallersOfAPodShareIsAWarning(String address, String level) throws Exception {
        chart.get(1).withObject("/webhooks/0/clientConfig/service").put("path", "/mutate/secret");
        Function<Call, Reply> denial = update;
        update = call -> new Reply(call, 403, denial.apply(call).body(), AddressWarnings.known(List.of(address)));

        assertThat(on(Topic.CALLER))
                .last()
                .asString()
                .startsWith(level + ": It takes that secret only from " + address + ".");
    }

    @ParameterizedTest
    @CsvSource({"2, ok", "1, warning", "0, failed"})
    void countsReadyPods(int ready, String level) throws Exception {
        deployment(ready);

        assertThat(on(Topic.PODS))
                .containsExactly(level + ": Deployment rejob/rejob has " + ready + " of 2 pods ready.");
    }

    @ParameterizedTest
    @CsvSource({"1, ok, expires in 28d", "25, warning, expires in 4d", "31, failed, expired at"})
    void followsTheCertificateToItsEnd(int days, String level, String text) throws Exception {
        store(authority.server(now.plus(Duration.ofDays(30))));
        now = now.plus(Duration.ofDays(days)).plusSeconds(5);

        assertThat(on(Topic.CERTIFICATE))
                .anyMatch(line -> line.startsWith(level + ": The certificate in Secret rejob/own-tls " + text))
                .noneMatch(line -> line.contains("not issued"));
    }

    @Test
    void namesWhatIsWrongWithTheSecret() throws Exception {
        assertThat(on(Topic.CERTIFICATE)).contains("failed: Secret rejob/own-tls is missing, so no new pod can start.");

        store(new Authority("rejob").server());
        assertThat(on(Topic.CERTIFICATE))
                .contains(
                        "failed: The certificate in Secret rejob/own-tls was not issued by a CA in the registration's caBundle.",
                        "failed: The certificate in Secret rejob/own-tls is not for rejob.rejob.svc.");
    }

    @Test
    void aBrokenPolicyIsAFindingAmongOthers() throws Exception {
        chart.get(0).withObject("/data").put("policy.yaml", "defaults: {onChange: kepe}");

        assertThat(on(Topic.POLICY))
                .singleElement()
                .asString()
                .startsWith("failed: ")
                .contains("did you mean \"keep\"?");
        assertThat(on(Topic.VERSIONS)).isNotEmpty();
    }

    @Test
    void aMissingJobFailsItsOwnNamespaceAlone() throws Exception {
        JsonNode record =
                Trees.parse(Io.read(Project.ROOT.resolve("src/test/resources/stored/0.1.0/record-unfinished.json"))
                        .replace("shop", "bank"));
        objects.put(SECRETS, Trees.of(Map.of("items", List.of(record))));

        assertThat(checkup(false).diagnoses())
                .filteredOn(diagnosis -> diagnosis.topic() == Topic.SWAPS)
                .singleElement()
                .satisfies(swap -> {
                    assertThat(swap.level()).isEqualTo(Level.FAILED);
                    assertThat(swap.remedy()).contains("rejob restore -n ", "rejob dismiss -n ");
                });
        assertThat(on(Topic.SWAPS))
                .singleElement()
                .asString()
                .startsWith("warning: ")
                .contains("is missing");
    }

    private void deployment(int ready) {
        objects.put(
                "/apis/apps/v1/namespaces/rejob/deployments/rejob",
                Trees.yaml(
                        "{spec: {replicas: 2, template: {spec: {volumes: [{name: tls, secret: {secretName: own-tls}}]}}}, status: {readyReplicas: "
                                + ready + "}}"));
    }

    private void store(Identity identity) {
        objects.put(
                SECRETS + "/own-tls",
                Trees.of(Map.of(
                        "data",
                        Map.of(
                                "tls.crt",
                                Base64.getEncoder()
                                        .encodeToString(
                                                identity.certificatePem().getBytes(UTF_8))))));
    }

    private List<String> on(Topic topic) throws InputException {
        return checkup().diagnoses().stream()
                .filter(diagnosis -> diagnosis.topic() == topic)
                .map(diagnosis -> diagnosis.level() + ": " + diagnosis.text())
                .toList();
    }

    private Checkup checkup() throws InputException {
        return checkup(true);
    }

    private Checkup checkup(boolean named) throws InputException {
        Session session = new Session((call, deadline) -> answer(call), "shop", () -> {});
        return Checkup.of(session, new Discovery(session, null), named, "0.2.0", now);
    }

    private Reply answer(Call call) {
        if (call.path().endsWith("accessreviews")) {
            return new Reply(call, 201, Trees.yaml("status: {allowed: true}"));
        }
        if (!call.method().equals("GET")) {
            assertThat(call.query()).containsEntry("dryRun", "All");
            return update.apply(call);
        }
        return objects.containsKey(call.path())
                ? new Reply(call, 200, objects.get(call.path()))
                : status(call, 404, "not found");
    }

    private static Reply status(Call call, int code, String message) {
        return new Reply(call, code, Json.object().put("message", message));
    }

    @Test
    void aDiagnosisIsPrintedInWords() {
        assertThat(Json.tree(Topic.PODS.failed("None.", "Look.")))
                .isEqualTo(Trees.yaml("{topic: pods, status: failed, text: None., remedy: Look.}"));
    }
}
