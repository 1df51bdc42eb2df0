package dev.rejob.cli;

import static dev.rejob.cli.Sample.JOB;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.LongTier;
import dev.rejob.Tier;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Authority;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Server;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** One installation, from its first minute through one fault after another. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Execution(ExecutionMode.SAME_THREAD)
class DoctorIT {
    private static final String POLICY = """
            rules:
              - {name: kept, match: {names: [migrate, "a.b?*"]}, onChange: keep}
              - name: every-criterion
                match:
                  namespaces: shop
                  names: init
                  helmReleases: [shop, "*"]
                  labels: {tier: "d*", app.kubernetes.io/name: shop}
                  users: ['CI "bot" (1)\\\\$', jörg]
                  groups: "system:*"
                run: once
            """;

    private final Sandbox sandbox = Sandbox.builder()
            .set("singleContainer=" + Tier.pick(true, false))
            .policy(POLICY)
            .start();
    private final Namespace shop = sandbox.cluster().namespaceNamed("shop", Map.of());

    @AfterAll
    void stop() {
        sandbox.close();
    }

    @Test
    @Order(1)
    void provesThePathOnAClusterWithoutAJob() {
        Result result =
                Cli.run("doctor", "--kubeconfig", sandbox.cluster().kubeconfig().toString());

        assertThat(result.stdout())
                .contains(
                        "ok       path          A dry-run create in namespace default was answered by Rejob's controller.",
                        "No update was tried, since there is no Job. Its entry has the same address, path and CA.",
                        "Rejob recognises the API server, which has the path secret.",
                        "It takes that secret only from 127.0.0.1.",
                        "The CA in the registration's caBundle expires in 89d",
                        "The certificate that the webhook serves expires in 89d",
                        "has 2 rules, and by default on-change: reject and run: always. The controller has it in force.",
                        "warning  policy        Rule \"kept\" matches no Job.",
                        "ok       rights        system:serviceaccount:rejob:rejob has the ",
                        "ok       rights        The admission policy rejob-own-account is in force.",
                        "ok       memory ",
                        "ok       swaps ",
                        "Kubernetes "
                                + sandbox.api()
                                        .get("/version")
                                        .orThrow()
                                        .path("gitVersion")
                                        .asText(),
                        "Rejob is in the path. 0 failed")
                .doesNotContain("unknown  ");
        assertThat(result.exit()).isZero();
    }

    @Test
    @Order(2)
    void triesAnUpdateAndWritesNothing() {
        shop.apply(JOB.toString());
        shop.kubelet().succeed("migrate");
        JsonNode before = shop.job("migrate");
        double decisions = sandbox.metric("rejob_decisions_total");

        JsonNode report = doctor(shop, "-o", "json").orThrow().json();

        assertThat(report.path("healthy").asBoolean()).isTrue();
        assertThat(report.path("checks").findValuesAsText("text"))
                .contains("A dry-run update of Job shop/migrate was answered by Rejob's controller.")
                .doesNotContain("Rule \"kept\" matches no Job.");
        assertThat(sandbox.api().list("/apis/batch/v1/jobs"))
                .extracting(job -> job.path("metadata"))
                .containsExactly(before.path("metadata"));
        assertThat(sandbox.api().list("/apis/rejob.dev/v1/jobruns"))
                .noneMatch(run -> run.toString().contains("doctor"));
        assertThat(sandbox.api().list("/api/v1/events?fieldSelector=source%3Drejob"))
                .isEmpty();
        assertThat(sandbox.api().list("/api/v1/namespaces/rejob/secrets")).isEmpty();
        assertThat(sandbox.metric("rejob_decisions_total")).isEqualTo(decisions);
    }

    @Test
    @Order(3)
    void saysWhatTheUserMayNotRead() {
        shop.grant("team", "jobs", "create");

        Result team = doctor(shop.as("team"));
        Result stranger = doctor(shop.as("stranger"));

        assertThat(team.orThrow().stdout())
                .contains(
                        "unknown  policy        You may not read ConfigMap rejob/rejob.",
                        "unknown  rights ",
                        "unknown  swaps ",
                        "the webhook serves expires in");
        assertThat(stranger.stdout())
                .contains("cannot create resource \"jobs\"", "No dry run proved that Rejob is in the path. 0 failed");
        assertThat(stranger.exit()).isEqualTo(1);
    }

    @Test
    @Order(4)
    void anExcludedNamespaceFailsUnlessItIsRejobsOwn() {
        assertThat(failing(new Namespace(sandbox.cluster(), "kube-system")))
                .contains("Rejob leaves out namespace kube-system");
        assertThat(doctor(new Namespace(sandbox.cluster(), "rejob")).orThrow().stdout())
                .contains("create in namespace default was answered", "update of Job shop/migrate was answered");
    }

    @Test
    @Order(5)
    void findsAPolicyThatWasEditedApartFromTheChart() {
        String edited = POLICY
                + "  - {name: seed, match: {names: seed}, run: when-changed}\n  - {name: vault, match: {namespaces: vault}, onChange: protect}\n";
        patch("/api/v1/namespaces/rejob/configmaps/rejob", "/data/policy.yaml", edited);
        assertThat(failing(shop)).contains("The controller has another policy in force.");

        sandbox.setPolicy(edited);
        assertThat(failing(shop))
                .contains(
                        "The controller has it in force.",
                        "does not know of rule \"seed\", so it may keep",
                        "does not know of rule \"vault\", so it may keep",
                        "2 failed");

        String everywhere = edited + "defaults: {run: once}\n";
        sandbox.setPolicy(everywhere);
        assertThat(failing(shop)).contains("does not know of the defaults");
        sandbox.register(everywhere);
        Wait.until("the new registration", () -> doctor(shop).succeeded());
    }

    @Test
    @Order(6)
    void namesACertificateThatTheApiServerDoesNotTrust() {
        setBundle(new Authority("other").bundle());
        assertThat(await("x509")).contains("Make the caBundle that of its issuer.", "No dry run proved");
        setBundle(sandbox.authority().bundle());
        Wait.until("the old CA", () -> doctor(shop).succeeded());
    }

    @Test
    @Order(7)
    void namesMissingRightsAndGuardsAndAnErasedSecret() {
        shop.kubectl().ok("delete", "clusterrolebinding/rejob");
        shop.kubectl().ok("delete", "validatingadmissionpolicybinding", "rejob-guard-once", "rejob-own-account");
        for (int entry = 0; entry < 3; entry++) {
            patch(sandbox.registrationPath(), "/webhooks/" + entry + "/clientConfig/url", sandbox.webhookUrl());
        }

        assertThat(await("update of Job shop/migrate reached Rejob, which did not trust it"))
                .contains(
                        "The registration has no path secret.",
                        "Rejob's account may not get, patch mutatingwebhookconfigurations.admissionregistration.k8s.io zzz-rejob.",
                        "rejob-guard-once has no binding that denies",
                        "failed   rights        The admission policy rejob-own-account has no binding that denies");
    }

    @Test
    @Order(8)
    void anOutageIsNotSilent() {
        sandbox.servers().forEach(Server::kill);
        assertThat(failing(shop)).contains("create in namespace shop got no answer from Rejob.", "connection refused");

        sandbox.api().delete(sandbox.registrationPath()).orThrow();
        assertThat(failing(shop)).contains("Rejob is not installed, or is turned off.");
    }

    @Test
    @Order(9)
    @LongTier
    void inAuditTheProbeIsAnsweredToo() {
        try (Sandbox audit = Sandbox.builder().set("audit=true").start()) {
            Namespace namespace = audit.namespace();
            namespace.apply(JOB.toString());
            assertThat(Cli.in(namespace, "doctor").orThrow().stdout())
                    .contains("Rejob is in audit", "/migrate was answered", "In audit, none refuses anything.");

            audit.controller().kill();
            assertThat(Cli.in(namespace, "doctor").stdout())
                    .contains("reached the webhook, but its controller gave no decision", "No dry run proved");
        }
    }

    private Result doctor(Namespace namespace, String... options) {
        Result result = Cli.in(
                namespace,
                Stream.concat(Stream.of("doctor"), Stream.of(options)).toArray(String[]::new));
        assertThat(result.output()).doesNotContain(Sample.PASSWORD).doesNotContainPattern("[0-9a-f]{48}");
        return result;
    }

    private String failing(Namespace namespace) {
        Result result = doctor(namespace);
        assertThat(result.exit()).as(result.output()).isEqualTo(1);
        return result.stdout();
    }

    /** The API server follows a registration with a delay. */
    private String await(String text) {
        Wait.until(text, () -> doctor(shop).stdout().contains(text));
        return failing(shop);
    }

    private void setBundle(String bundle) {
        int entries = sandbox.api()
                .get(sandbox.registrationPath())
                .orThrow()
                .path("webhooks")
                .size();
        IntStream.range(0, entries)
                .forEach(entry ->
                        patch(sandbox.registrationPath(), "/webhooks/" + entry + "/clientConfig/caBundle", bundle));
    }

    private void patch(String object, String path, String value) {
        sandbox.api()
                .patch(object, Api.JSON_PATCH, Trees.of(List.of(Map.of("op", "replace", "path", path, "value", value))))
                .orThrow();
    }
}
