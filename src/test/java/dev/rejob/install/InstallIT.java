package dev.rejob.install;

import static dev.rejob.install.SampleJobs.NEW_IMAGE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.LongTier;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Chart;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.ControlPlane;
import dev.rejob.sandbox.Identity;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.KubeCluster;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Installing, upgrading and removing Rejob on a real API server. Its pods are created, and never run. */
@Order(11)
class InstallIT {
    private static final String REGISTRATION =
            "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/zzz-rejob";
    private static final String JOB_RUNS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/jobruns.rejob.dev";
    private static final Map<String, String> RESTRICTED = Map.of("pod-security.kubernetes.io/enforce", "restricted");
    private static final String EVERYTHING = "--set=networkPolicy.enabled=true,serviceMonitor.enabled=true,"
            + "prometheusRule.enabled=true,dashboard.enabled=true,policyReaders[0].kind=Group,policyReaders[0].name=ci";

    @AutoClose
    private static ControlPlane cluster;

    @BeforeAll
    static void start() {
        cluster = ControlPlane.builder().start();
        cluster.namespaceNamed("rejob", RESTRICTED);
        CertManager.define(cluster);
        CertManager.define(cluster, "monitoring.coreos.com", "ServiceMonitor");
        CertManager.define(cluster, "monitoring.coreos.com", "PrometheusRule");
    }

    /** An uninstall leaves the definition, and Helm lends it to no release in another namespace. */
    @AfterEach
    void removeJobRuns() {
        cluster.api().delete(JOB_RUNS);
        Wait.until("the definition to go", () -> !cluster.api().answers(JOB_RUNS));
    }

    @ParameterizedTest(name = "Helm {0}")
    @ValueSource(ints = {3, 4})
    void installsUpgradesAndUninstalls(int version) {
        Namespace home = cluster.namespace("rejob", RESTRICTED);
        Command helm = version == 3 ? home.helm3() : home.helm4();
        Namespace shop = cluster.namespace();
        SampleJobs.create(shop, "once", "annotations: {rejob.dev/on-change: keep, rejob.dev/guard-delete: 'true'}", "");

        helm.ok("install", "rejob", Project.CHART.toString());
        Wait.until(
                "two pods to pass the restricted level",
                () -> home.api().list(home.path("pods")).size() == 2);
        awaitGuard(shop);
        JsonNode written = writeAsTheControllersDo();

        helm.ok(
                "upgrade",
                "rejob",
                Project.CHART.toString(),
                EVERYTHING,
                "--set=singleContainer=true,policy.defaults.onChange=keep");
        assertThat(firstClientConfig()).isEqualTo(written);
        Wait.until(
                "a single-container pod",
                () -> home.api().list(home.path("pods")).stream()
                        .anyMatch(pod ->
                                pod.at("/spec/containers/0/name").asText().equals("rejob")));

        helm.ok("uninstall", "rejob");
        Wait.until(
                "the stock error",
                () -> SampleJobs.tryPatch(shop, "once", NEW_IMAGE).status() == 422);
        Wait.until(
                "the delete guard to go",
                () -> shop.api().delete(shop.jobPath("once")).succeeded());
        assertThat(Chart.render(EVERYTHING).objects())
                .map(object ->
                        KubeCluster.pathOf(object).replace("/namespaces/rejob/", "/namespaces/" + home.name() + "/"))
                .filteredOn(path -> cluster.api().get(path).status() != 404)
                .containsExactly(JOB_RUNS);
    }

    /** With {@code --reuse-values}, the defaults of the installed chart take the place of this one's. */
    @ParameterizedTest(name = "Helm {0}")
    @ValueSource(ints = {3, 4})
    void anUpgradeThatInheritsRejectFromAnEarlierChartSaysHowToDropIt(int version, @TempDir Path earlier) {
        Namespace home = cluster.namespace();
        Command helm = version == 3 ? home.helm3() : home.helm4();
        Io.write(earlier.resolve("Chart.yaml"), "{apiVersion: v2, name: rejob, version: 0.2.0}");
        ObjectNode values = Trees.yaml(Io.read(Project.CHART.resolve("values.yaml")));
        values.withObject("/policy/defaults").put("onChange", "reject");
        Io.write(earlier.resolve("values.yaml"), Trees.toYaml(values));
        helm.ok("install", "rejob", earlier.toString(), "--set=policy.defaults.run=when-changed");
        Command upgrade = helm.with("upgrade", "rejob", Project.CHART.toString(), "--dry-run=server");

        String notes = upgrade.ok("--reuse-values").stdout();
        assertThat(notes).contains("onChange: reject beside run: when-changed");
        String[] advice = notes.substring(notes.indexOf("--reset-then")).strip().split("\\s+");

        assertThat(upgrade.ok(advice).stdout()).contains("run: when-changed").doesNotContain("onChange: reject");
    }

    @Test
    void thePlainInstallAppliesTwiceAndOneCommandTurnsItOff() {
        Namespace shop = cluster.namespace();
        SampleJobs.create(shop, "once", "annotations: {rejob.dev/on-change: keep}", "");
        Command apply =
                cluster.kubectl().with("apply", "--validate=strict", "--filename", PlainInstall.FILE.toString());
        try {
            apply.ok();
            JsonNode written = writeAsTheControllersDo();
            apply.ok();
            assertThat(firstClientConfig()).isEqualTo(written);
            awaitGuard(shop);

            cluster.kubectl().ok("delete", "mutatingwebhookconfiguration", "zzz-rejob");
            Wait.until(
                    "the stock error",
                    () -> SampleJobs.tryPatch(shop, "once", NEW_IMAGE).status() == 422);
        } finally {
            Chart.render().objects().forEach(object -> cluster.api().delete(KubeCluster.pathOf(object)));
        }
    }

    @Test
    void certManagersObjectsFitItsSchemaWhichRefusesAStrayField() {
        Chart chart = Chart.render();
        assertThat(List.of("Issuer", "Certificate"))
                .allSatisfy(kind -> assertThat(chart.all(kind))
                        .hasSize(2)
                        .allSatisfy(object -> assertThat(dryRun(object)).isEqualTo(201)));

        ObjectNode mistyped = chart.all("Certificate").get(0);
        mistyped.withObject("/spec/privateKey").put("rotation", "Never");
        assertThat(dryRun(mistyped)).isEqualTo(400);
    }

    @Test
    void theHostNetworkIsAValidDeploymentThatTheRestrictedLevelObjectsTo() {
        ObjectNode deployment =
                Chart.render("--set=hostNetwork=true,ports.https=10260").one("Deployment");
        new Namespace(cluster, "rejob").label("pod-security.kubernetes.io/warn", "restricted");

        var response = cluster.api().post("/apis/apps/v1/namespaces/rejob/deployments?dryRun=All", deployment);

        assertThat(response.status()).as(response.text()).isEqualTo(201);
        assertThat(response.warnings()).anyMatch(warning -> warning.contains("hostNetwork=true"));
    }

    @ParameterizedTest(name = "{0} rules")
    @ValueSource(ints = {500, 3000})
    @LongTier
    void theApiServerTakesTheGuardOfALargePolicy(int count) {
        String rules = IntStream.range(0, count)
                .mapToObj("{match: {namespaces: ['team-%d-*'], names: ['*-init']}, onChange: keep}"::formatted)
                .collect(Collectors.joining(",", "policy: {rules: [", "]}"));
        var chart = new Chart(
                Trees.documents(Chart.template().stdin(rules).ok("--values=-").stdout()));
        assertThat(dryRun(chart.one("MutatingWebhookConfiguration"))).isEqualTo(201);
    }

    @Test
    void listedNamespacesBoundTheRightToWriteJobs() {
        Namespace listed = cluster.namespace();
        Namespace other = cluster.namespace();
        Namespace home = cluster.namespace();
        SampleJobs.create(listed, "job", "", "");
        SampleJobs.create(other, "job", "", "");
        home.helm4().ok("install", "rejob", Project.CHART.toString(), "--set=namespaces={" + listed.name() + "}");
        try {
            Api rejob = cluster.asServiceAccount(home.name(), "rejob").api();
            Wait.until(
                    "the right to delete",
                    () -> rejob.delete(listed.jobPath("job")).succeeded());

            assertThat(rejob.get(other.jobPath("job")).status()).isEqualTo(200);
            assertThat(rejob.delete(other.jobPath("job")).status()).isEqualTo(403);
            assertThat(rejob.get(listed.path("secrets")).status()).isEqualTo(200);
            assertThat(rejob.get(other.path("secrets")).status()).isEqualTo(403);
            assertThat(rejob.get(home.path("secrets")).status()).isEqualTo(200);
        } finally {
            home.helm4().ok("uninstall", "rejob");
        }
    }

    @Test
    void rejobsAccountChangesNothingInItsRegistrationButTheSecretPath() {
        Namespace home = cluster.namespace();
        home.helm4().ok("install", "rejob", Project.CHART.toString());
        try {
            RegistrationEdits edits = new RegistrationEdits(cluster, home.name());

            edits.assertRefused("add", "/webhooks/0/clientConfig/service/name", "elsewhere");
            edits.assertRefused("add", "/webhooks/0/clientConfig/service/namespace", "elsewhere");
            edits.assertRefused("add", "/webhooks/0/clientConfig/service/port", "9000");
            edits.assertRefused("add", "/webhooks/0/clientConfig/service/path", "/guard");
            edits.assertRefused("add", "/webhooks/0/clientConfig", "{url: 'https://127.0.0.1:1/mutate/1-ab'}");
            edits.assertRefused("add", "/webhooks/5/clientConfig/service/path", "/mutate/1-ab");
            edits.assertTheRestIsRefused();
            edits.send("add", "/webhooks/0/clientConfig/service/path", "/mutate/1-ab")
                    .orThrow();
        } finally {
            home.helm4().ok("uninstall", "rejob");
        }
    }

    @Test
    void theCertificateScriptsPrintedCommandsWorkAndARenewalKeepsTheCa(@TempDir Path parent) throws Exception {
        Namespace home = cluster.namespace();
        Path folder = parent.resolve("it's here");
        Command generate = Command.of(Project.ROOT.resolve("certs/generate"), folder.toString(), home.name());
        generate.ok();
        String ca = Io.read(folder.resolve("ca.crt"));
        String first = Io.read(folder.resolve("tls.crt"));

        List<String> printed = generate.ok().stdout().lines().toList();
        cluster.shell().ok(printed.get(1));
        String rendered = cluster.shell()
                .ok("'" + String.join("' '", Chart.template().words()) + "'" + printed.get(3))
                .stdout();

        var renewed = Identity.certificates(Io.read(folder.resolve("tls.crt"))).get(0);
        renewed.verify(Identity.certificates(ca).get(0).getPublicKey());
        Command.of("openssl", "verify", "-x509_strict", "-purpose=sslserver", "-CAfile=ca.crt", "tls.crt")
                .in(folder)
                .ok();
        assertThat(renewed).isNotEqualTo(Identity.certificates(first).get(0));
        assertThat(renewed.getSubjectAlternativeNames()).containsExactly(List.of(2, "rejob." + home.name() + ".svc"));
        assertThat(home.api().get(home.path("secrets/rejob-tls")).status()).isEqualTo(200);
        assertThat(rendered).contains("caBundle: LS0t").doesNotContain("cert-manager.io");
    }

    /** No pod runs, so the call must fail for want of an endpoint, before any address is dialled. */
    private static void awaitGuard(Namespace shop) {
        Wait.until(
                "the guard", () -> SampleJobs.tryPatch(shop, "once", NEW_IMAGE).status() == 500);
        assertThat(SampleJobs.tryPatch(shop, "once", NEW_IMAGE).message()).contains("endpoints");
    }

    /** The path comes from Rejob's controller, and the CA from cert-manager's injector. */
    private static JsonNode writeAsTheControllersDo() {
        String patch = """
                {webhooks: [{name: jobs.rejob.dev, clientConfig: {caBundle: "%s", service: {path: /mutate/secret}}}]}
                """.formatted(cluster.authority().bundle());
        cluster.api()
                .patch(REGISTRATION + "?fieldManager=controllers", Api.STRATEGIC_PATCH, Trees.yaml(patch))
                .orThrow();
        return firstClientConfig();
    }

    private static JsonNode firstClientConfig() {
        return cluster.api().get(REGISTRATION).orThrow().at("/webhooks/0/clientConfig");
    }

    private static int dryRun(JsonNode object) {
        String collection = KubeCluster.pathOf(object).replaceFirst("/[^/]+$", "");
        return cluster.api()
                .post(collection + "?dryRun=All&fieldValidation=Strict", object)
                .status();
    }
}
