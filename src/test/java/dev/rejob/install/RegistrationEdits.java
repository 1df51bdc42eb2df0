package dev.rejob.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.KubeCluster;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;

/** Dry runs of JSON patches to the registration, by the account of a Rejob in that namespace. */
final class RegistrationEdits {
    private static final String REFUSAL = "may change nothing in its registration but the secret path";

    private final Api rejob;

    /** Returns once the API server goes by the chart's roles and admission policy. */
    RegistrationEdits(KubeCluster cluster, String home) {
        rejob = cluster.asServiceAccount(home, "rejob").api();
        Wait.until(
                "the policy on Rejob's account",
                () -> send("add", "/webhooks/0/timeoutSeconds", "1").message().contains(REFUSAL));
    }

    Response send(String operation, String path, String yaml) {
        return rejob.patch(
                "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/zzz-rejob?dryRun=All",
                Api.JSON_PATCH,
                Trees.yaml("patch:\n- op: %s\n  path: %s\n  value: %s".formatted(operation, path, yaml))
                        .get("patch"));
    }

    void assertRefused(String operation, String path, String yaml) {
        Response response = send(operation, path, yaml);

        assertThat(response.message()).as(path + ": " + response.text()).contains(REFUSAL);
    }

    /** Whatever does not depend on whether the entries name a Service or a URL. */
    void assertTheRestIsRefused() {
        assertRefused("add", "/webhooks/0/rules/0/resources/-", "secrets");
        assertRefused("add", "/webhooks/0/namespaceSelector", "{}");
        assertRefused("remove", "/webhooks/0/matchConditions", "null");
        assertRefused("add", "/webhooks/0/clientConfig/caBundle", "Y2E=");
        assertRefused("add", "/webhooks/0/name", "other.rejob.dev");
        assertRefused("remove", "/webhooks/5", "null");
        assertRefused("remove", "/webhooks", "null");
        assertRefused(
                "add",
                "/webhooks/-",
                "{name: more.rejob.dev, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: 'https://127.0.0.1:1'}}");
        assertRefused("add", "/metadata/annotations/cert-manager.io~1inject-ca-from", "other/ca");
        assertRefused("add", "/metadata/finalizers", "[example.com/stay]");
    }
}
