package dev.rejob.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.JobBuilder;
import dev.rejob.cli.access.Discovery;
import dev.rejob.cli.access.Installation;
import dev.rejob.cli.access.Readers;
import dev.rejob.cli.access.Session;
import dev.rejob.config.PolicyParser;
import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Requester;
import dev.rejob.sandbox.Chart;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Tool;
import dev.rejob.sandbox.Trees;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Helm renders, without a cluster. */
class ChartIT {
    private static final Chart DEFAULT = Chart.render();

    @Test
    void thePlainInstallIsTheRenderedChart() {
        assertThat(Io.read(PlainInstall.FILE)).as("Run scripts/render-install").isEqualTo(PlainInstall.render());
    }

    @Test
    void theKustomizationBuildsThePlainInstall() {
        String built = Tool.KUBECTL
                .command()
                .ok("kustomize", Project.ROOT.resolve("k8s").toString())
                .stdout();
        assertThat(Trees.documents(built))
                .containsExactlyInAnyOrderElementsOf(Trees.documents(Io.read(PlainInstall.FILE)));
    }

    @Test
    void theChartHasTheApplicationsVersion() {
        JsonNode chart = Trees.yaml(Io.read(Project.CHART.resolve("Chart.yaml")));
        assertThat(Io.read(Project.ROOT.resolve("pom.xml")))
                .containsPattern("<artifactId>rejob</artifactId>\\s*<version>"
                        + chart.get("appVersion").asText() + "<");
    }

    @ParameterizedTest
    @EnumSource(names = {"HELM_3", "HELM_4"})
    void lints(Tool helm) {
        Result lint = helm.command().run("lint", "--strict", "--kube-version=1.30.0", Project.CHART.toString());
        assertThat(lint.exit()).as(lint.output()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            replicaCount=3                                | replicaCount
            history.limt=3                                | limt
            policy.defaults.onChange=recreat              | onChange
            policy.rules[0].match.namespace=shop          | namespace
            waitLimit=soon                                | waitLimit
            namespaces={shop*}                            | namespaces
            readOnly=true,configWatch.enabled=true        | rights that readOnly withholds
            readOnly=true,history.logs=true               | rights that readOnly withholds
            ports.https=9000                              | must all differ
            certificate.existingSecret=mine               | needs certificate.caBundle
            certificate.issuerRef.kind=ClusterIssuer      | name
            callerCheck.pathSecret.enabled=false          | would trust no review
            callerCheck.clientCertificate.commonName=api  | needs both
            callerCheck.trustedRanges={10.0.0.1}          | trustedRanges
            callerCheck.trustedRanges={10.0.0.256/32}     | trustedRanges
            waitLimit=0s                                  | waitLimit must be a time above zero
            swapWindow=null                               | swapWindow must be a time
            history.maxAge=10000000s                      | history.maxAge must be a time
            callerCheck.pathSecret.rotation=00h           | callerCheck.pathSecret.rotation must be a time
            configWatch.enabled=true,configWatch.settle=0s | configWatch.settle must be a time
            swapLimit=2147483648                          | swapLimit must be a whole number
            history.limit=null                            | history.limit must be a whole number
            ports.controller=null                         | ports.controller must be a whole number
            certificate.openShiftServiceCa=true,certificate.existingSecret=mine | give none of
            callerCheck.clientCertificate.commonName=api,callerCheck.clientCertificate.ca=-----BEGIN CERTIFICATE----- | no whole PEM
            """)
    void refusesBadValuesByName(String value, String cause) {
        Result render = Chart.template().run("--set=" + value);
        assertThat(render.succeeded()).isFalse();
        assertThat(render.stderr()).contains(cause);
    }

    @Test
    void aValueThatIsNotInUseIsNotChecked() {
        assertThat(Chart.render("--set=configWatch.settle=0s").objects()).isEqualTo(DEFAULT.objects());
    }

    /** With {@code --reuse-values}, the values of the installed release take the place of the chart's defaults. */
    @Test
    void valuesThatAnEarlierReleaseLacksMayBeAbsent() {
        Chart reused = Chart.render("--set=hideArguments=null,readOnly=null,certificate.openShiftServiceCa=null");
        assertThat(reused.objects()).isEqualTo(DEFAULT.objects());
    }

    @ParameterizedTest
    @ValueSource(strings = {"{run: when-changed}", "{run: when-changed, onChange: null}"})
    void aDefaultRunDecidesUpdatesToo(String defaults) throws InputException {
        Result render =
                Chart.template().stdin("policy: {defaults: " + defaults + "}").ok("--values=-");
        Policy policy =
                PolicyParser.parse(InputFile.of("rendered", new Chart(Trees.documents(render.stdout())).policy()));

        assertThat(policy.resolve(JobRequest.subjectOf(JobBuilder.job().document(), Requester.NOBODY, Map.of()))
                        .describe())
                .isEqualTo("run: when-changed (default)");
    }

    @Test
    void aLabelIsGuardedOnJobsOnlyIfItsRuleCanMatchOne() {
        Result render = Chart.template().stdin("""
                configWatch: {enabled: true}
                policy:
                  rules:
                    - {match: {kinds: Job, labels: {setup: x}}, watchConfig: true}
                    - {match: {kinds: [Deployment], labels: {web: x}}, watchConfig: true}
                    - {match: {labels: {any: x}}, watchConfig: true}
                """).ok("--values=-");

        assertThat(Trees.documents(render.stdout()))
                .flatMap(object -> object.findValuesAsText("rejob.dev/guarded-labels"))
                .containsExactly("[\"any\",\"setup\"]");
    }

    @Test
    void exclusionsAndHiddenArgumentsReachTheProcesses() {
        List<JsonNode> containers = Chart.render("--set=excludedNamespaces={a,b},hideArguments=true")
                .containers();
        assertThat(containers.get(0).path("args").toString()).contains("\"--excluded-namespaces=a,b\"");
        assertThat(containers)
                .hasSize(2)
                .allMatch(container -> container.path("args").toString().contains("--hide-arguments"));
        assertThat(DEFAULT.pod().toString()).doesNotContain("--excluded-namespaces", "--hide-arguments");
    }

    @Test
    void theCommandLineReadsWhatTheChartPublishes() throws Exception {
        Chart chart = Chart.render("--namespace=ops", "--set=hideArguments=true");
        chart.one("MutatingWebhookConfiguration").remove("webhooks");

        for (String kind : List.of("ConfigMap", "MutatingWebhookConfiguration")) {
            Session reader = Readers.of(List.of(chart.one(kind)));
            Installation found =
                    new Discovery(reader, kind.equals("ConfigMap") ? "ops" : null).installation(Optional.empty());

            assertThat(found.namespace()).as(kind).isEqualTo("ops");
            assertThat(found.hideArguments()).as(kind).isTrue();
        }
    }

    @Test
    void meshesStayOutOfThePodUnlessAsked() {
        JsonNode usual = DEFAULT.one("Deployment").at("/spec/template/metadata");
        assertThat(usual.at("/labels/sidecar.istio.io~1inject").textValue()).isEqualTo("false");
        assertThat(usual.at("/labels/istio.io~1dataplane-mode").textValue()).isEqualTo("none");
        assertThat(usual.at("/annotations/linkerd.io~1inject").textValue()).isEqualTo("disabled");

        JsonNode asked = Chart.render(
                        "--set-string=podLabels.sidecar\\.istio\\.io/inject=true,podAnnotations.linkerd\\.io/inject=enabled")
                .one("Deployment")
                .at("/spec/template/metadata");
        assertThat(asked.at("/labels/sidecar.istio.io~1inject").textValue()).isEqualTo("true");
        assertThat(asked.at("/annotations/linkerd.io~1inject").textValue()).isEqualTo("enabled");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noScratchVolumeHoldsUpClusterAutoscaler(boolean single) {
        Chart chart = single ? Chart.render("--set=singleContainer=true") : DEFAULT;
        String evictable = chart.one("Deployment")
                .at("/spec/template/metadata/annotations")
                .path("cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes")
                .asText();

        assertThat(Trees.list(chart.pod().path("volumes")))
                .filteredOn(volume -> volume.has("emptyDir"))
                .extracting(volume -> volume.path("name").asText())
                .containsExactlyInAnyOrder(evictable.split(","));
    }

    @Test
    void tunnelAgentsMayCallTheWebhookAndAreNoDestination() {
        JsonNode policy = Chart.render(
                        "--set=networkPolicy.enabled=true,networkPolicy.apiServer[0].ipBlock.cidr=192.0.2.1/32")
                .one("NetworkPolicy");
        JsonNode open = Chart.render("--set=networkPolicy.enabled=true").one("NetworkPolicy");

        assertThat(policy.at("/spec/ingress/0/from").toString()).contains("192.0.2.1/32", "konnectivity-agent");
        assertThat(policy.at("/spec/egress/0/to").toString())
                .contains("192.0.2.1/32")
                .doesNotContain("konnectivity-agent");
        assertThat(open.at("/spec/ingress/0").has("from")).isFalse();
    }

    @Test
    void aksIsToldToLeaveTheSelectorsAlone() {
        JsonNode annotations = DEFAULT.one("MutatingWebhookConfiguration").at("/metadata/annotations");
        assertThat(annotations.path("admissions.enforcer/disabled").textValue()).isEqualTo("true");
    }

    @Test
    void openShiftsServiceCaReplacesCertManager() {
        Chart chart = Chart.render("--set=certificate.openShiftServiceCa=true");
        String annotation = "/metadata/annotations/service.beta.openshift.io~1";

        assertThat(chart.objects().toString()).doesNotContain("cert-manager", "\"caBundle\":");
        assertThat(chart.one("MutatingWebhookConfiguration")
                        .at(annotation + "inject-cabundle")
                        .textValue())
                .isEqualTo("true");
        assertThat(chart.pod().findValues("secretName"))
                .containsExactly(chart.one("Service").at(annotation + "serving-cert-secret-name"));
    }

    @ParameterizedTest
    @ValueSource(ints = {54, 55})
    void theCertificateHasASubjectThatFitsWhateverTheNamespace(int length) {
        Chart chart = Chart.render("--namespace=" + "n".repeat(length), "--set=certificate.issuerRef.name=self-signed");
        assertThat(chart.one("Certificate").at("/spec/commonName").asText()).hasSizeBetween(1, 64);
    }

    @Test
    void onlyTheControllerHasAToken() {
        assertThat(DEFAULT.pod().path("automountServiceAccountToken").asBoolean(true))
                .isFalse();
        assertThat(DEFAULT.containers())
                .filteredOn(container ->
                        container.path("volumeMounts").findValuesAsText("name").contains("token"))
                .singleElement()
                .satisfies(container -> {
                    assertThat(container.path("name").asText()).isEqualTo("controller");
                    assertThat(container.path("restartPolicy").asText()).isEqualTo("Always");
                });
    }

    @Test
    void noRuleHasAWildcardAndSecretsAreReadOnlyWhereJobsAreWritten() {
        assertThat(rules("ClusterRole")).isNotEmpty().noneMatch(rule -> rule.contains("*"));
        assertThat(DEFAULT.all("ClusterRole"))
                .filteredOn(role -> role.path("rules").toString().contains("secrets"))
                .extracting(role -> role.at("/metadata/name").asText())
                .containsExactly("rejob-write-jobs");
        assertThat(rules("Role")).isNotEmpty().noneMatch(rule -> rule.contains("*"));
    }

    @Test
    void auditModeHasNoEntryThatFailsClosed() {
        JsonNode registration = Chart.render("--set=audit=true").one("MutatingWebhookConfiguration");
        assertThat(registration.findValuesAsText("failurePolicy")).containsOnly("Ignore");
    }

    @Test
    void aPolicyChangeDoesNotRestartThePods() {
        Chart changed = Chart.render("--set=policy.defaults.onChange=recreate");
        assertThat(changed.policy()).contains("recreate");
        assertThat(changed.one("Deployment")).isEqualTo(DEFAULT.one("Deployment"));
    }

    @Test
    void anExistingIssuerReplacesTheChartsOwnCa() {
        Chart chart = Chart.render("--values=" + Project.ROOT.resolve("certs/existing-issuer.yaml"));
        assertThat(chart.all("Issuer")).isEmpty();
        assertThat(chart.one("Certificate").at("/spec/issuerRef/name").asText()).isEqualTo("internal-ca");
    }

    @Test
    void theCertificateNamesTheServiceAndFillsTheMountedSecret() {
        JsonNode registration = DEFAULT.one("MutatingWebhookConfiguration");
        String injected = registration
                .at("/metadata/annotations/cert-manager.io~1inject-ca-from")
                .asText();
        JsonNode service = registration.at("/webhooks/0/clientConfig/service");

        assertThat(DEFAULT.one("Service").at("/metadata/name")).isEqualTo(service.get("name"));
        assertThat(DEFAULT.all("Certificate"))
                .filteredOn(certificate -> injected.equals(
                        "rejob/" + certificate.at("/metadata/name").asText()))
                .singleElement()
                .satisfies(certificate -> {
                    assertThat(certificate.at("/spec/dnsNames/0").asText())
                            .isEqualTo(
                                    "%s.%s.svc",
                                    service.get("name").asText(),
                                    service.get("namespace").asText());
                    assertThat(DEFAULT.pod().findValues("secretName"))
                            .containsExactly(certificate.at("/spec/secretName"));
                });
    }

    private static List<String> rules(String kind) {
        return DEFAULT.all(kind).stream()
                .flatMap(role -> Trees.list(role.path("rules")).stream())
                .map(JsonNode::toString)
                .toList();
    }
}
