package dev.rejob.gitops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.sandbox.Identity;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Tls;
import dev.rejob.sandbox.Wait;
import java.io.IOException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** cert-manager's own controllers, with the chart's objects. The test stands in for the kubelet, which mounts the Secret. */
@Tag("gitops")
class CertManagerIT {
    private static final String HOST = "rejob.rejob.svc";

    @Test
    void theWebhookServesWhatIsIssuedAndRenewedAndTheInjectedBundleVouchesForBoth() throws Exception {
        try (Sandbox sandbox = Sandbox.builder().singleProcess().start()) {
            Namespace home = new Namespace(sandbox.cluster(), Sandbox.NAMESPACE);
            sandbox.cluster().kubectl().ok("apply", "--server-side", "-f", GitOpsDriver.PROGRAMS.resolve("crds") + "/");
            sandbox.cluster().kubectl().ok("wait", "--for=condition=Established", "crd", "--all");
            CompletableFuture<Result> controllers =
                    sandbox.cluster().client(GitOpsDriver.program("drivers")).async("cert-manager");
            try {
                Stream.of("Issuer", "Certificate")
                        .flatMap(kind -> sandbox.chart().all(kind).stream())
                        .forEach(sandbox.cluster()::apply);
                Identity issued = mount(sandbox, home, null, controllers);
                Wait.until(
                        "the CA to be injected",
                        () -> !bundle(sandbox).equals(sandbox.authority().pem()));
                String injected = bundle(sandbox);
                Wait.until("the certificate to be served", () -> serves(sandbox, injected, issued));

                // As cmctl renew does.
                home.kubectl()
                        .ok(
                                "patch",
                                "certificate",
                                "rejob",
                                "--subresource=status",
                                "--type=json",
                                "-p",
                                "[{\"op\":\"add\",\"path\":\"/status/conditions/-\",\"value\":{\"type\":\"Issuing\",\"status\":\"True\",\"reason\":\"ManuallyTriggered\",\"lastTransitionTime\":\"%s\"}}]"
                                        .formatted(Instant.now()));
                Identity renewed = mount(sandbox, home, issued, controllers);
                Wait.until("the renewed one to be served", () -> serves(sandbox, injected, renewed));

                assertThat(renewed.key()).isNotEqualTo(issued.key());
                assertThat(renewed.certificate().getSubjectAlternativeNames()).containsExactly(List.of(2, HOST));
                assertThat(bundle(sandbox)).isEqualTo(injected);
            } finally {
                controllers.cancel(true);
            }
        }
    }

    private static Identity mount(
            Sandbox sandbox, Namespace home, Identity earlier, CompletableFuture<Result> controllers) {
        String name =
                sandbox.chart().all("Certificate").get(1).at("/spec/secretName").asText();
        return Wait.forValue("a new certificate", () -> {
            assertThat(controllers.getNow(null)).isNull();
            JsonNode data = home.api().get(home.path("secrets/" + name)).json().path("data");
            if (!data.has("tls.crt")) {
                return Optional.empty();
            }
            Stream.of("tls.crt", "tls.key")
                    .forEach(file -> Io.write(sandbox.certificateFolder().resolve(file), decoded(data.path(file))));
            return Optional.of(Identity.parse(decoded(data.path("tls.crt")), decoded(data.path("tls.key"))))
                    .filter(found -> earlier == null || !found.certificate().equals(earlier.certificate()));
        });
    }

    private static boolean serves(Sandbox sandbox, String trusted, Identity expected) {
        try (SSLSocket socket = (SSLSocket) Tls.context(trusted)
                .getSocketFactory()
                .createSocket("127.0.0.1", sandbox.replicas().get(0).port())) {
            socket.startHandshake();
            return socket.getSession().getPeerCertificates()[0].equals(expected.certificate());
        } catch (IOException untrusted) {
            return false;
        }
    }

    private static String bundle(Sandbox sandbox) {
        return decoded(sandbox.api().get(sandbox.registrationPath()).orThrow().at("/webhooks/0/clientConfig/caBundle"));
    }

    private static String decoded(JsonNode base64) {
        return new String(Base64.getDecoder().decode(base64.asText()), UTF_8);
    }
}
