package dev.rejob.cli.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Requester;
import dev.rejob.kube.Call;
import dev.rejob.kube.ClusterException;
import dev.rejob.sandbox.Authority;
import dev.rejob.sandbox.Identity;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Tls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Against a server that answers with what it saw of the caller. */
class ConnectionTest {
    private static final String V1 = "client.authentication.k8s.io/v1";
    private static final String EXEC = "exec: {apiVersion: " + V1 + ", command: ./bin/login%s}";
    private static final String PAST = "2020-01-01T00:00:00Z";
    private static final Authority AUTHORITY = new Authority("test");
    private static final HttpsServer SERVER =
            Io.call(() -> HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0));
    private static final int PORT = SERVER.getAddress().getPort();
    private static final String DIRECT = "server: 'https://127.0.0.1:" + PORT + "'";

    @TempDir
    Path folder;

    @BeforeAll
    static void serve() {
        SERVER.setHttpsConfigurator(new HttpsConfigurator(Tls.context(AUTHORITY.pem(), AUTHORITY.server())) {
            @Override
            public void configure(HttpsParameters parameters) {
                SSLParameters tls = getSSLContext().getDefaultSSLParameters();
                tls.setWantClientAuth(true);
                parameters.setSSLParameters(tls);
            }
        });
        SERVER.createContext("/", exchange -> echo((HttpsExchange) exchange));
        SERVER.start();
    }

    @AfterAll
    static void stop() {
        SERVER.stop(0);
    }

    @Test
    void aPluginGetsItsArgumentsEnvAndClusterAsWritten() throws InputException {
        script("""
                echo 'a notice' >&2
                printf '%s|' "$@" "$PROFILE" > "$0.seen"
                printf %s "$KUBERNETES_EXEC_INFO" > "$0.info"
                cat
                """, token("first"));
        String options = ", args: ['a b', '$HOME; *', ''], env: [{name: PROFILE, value: prod}],"
                + " provideClusterInfo: true, interactiveMode: Never";
        String extension = ", extensions: [{name: client.authentication.k8s.io/exec, extension: {audience: shop}}]";

        try (Session session = open(DIRECT + extension, EXEC.formatted(options))) {
            assertThat(seen(session, "token")).isEqualTo("Bearer first");
        }

        assertThat(Io.read(folder.resolve("bin/login.seen"))).isEqualTo("a b|$HOME; *||prod|");
        assertThat(Json.parse(Io.read(folder.resolve("bin/login.info"))))
                .isEqualTo(Json.parse("""
                        {"kind": "ExecCredential", "apiVersion": "%s", "spec": {"interactive": false, "cluster": {
                          "server": "https://127.0.0.1:%d", "certificate-authority-data": "%s", "config": {"audience": "shop"}}}}
                        """.formatted(V1, PORT, AUTHORITY.bundle())));
    }

    @Test
    void aTokenIsRenewedWhenItExpiresOrIsRefusedAndNotOtherwise() throws InputException {
        script("", token("old").put("expirationTimestamp", PAST), token("revoked"), token("new"), token("needless"));

        try (Session session = open(DIRECT, EXEC.formatted(""))) {
            assertThat(seen(session, "token")).isEqualTo("Bearer new");
            assertThat(seen(session, "token")).isEqualTo("Bearer new");
        }
    }

    @Test
    void aCertificateIsRenewedAndAFailureLaterIsNamed() throws InputException {
        script("", certificate("ann"), certificate("bob"), certificate("cy"));

        try (Session session = open(DIRECT, EXEC.formatted(""))) {
            assertThat(seen(session, "certificate")).isEqualTo("CN=bob");
            assertThat(seen(session, "certificate")).isEqualTo("CN=cy");
            assertThatThrownBy(() -> seen(session, "certificate"))
                    .isInstanceOf(ClusterException.class)
                    .hasMessage("the credential plugin \"./bin/login\" failed with exit status 1.");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            exit 3                                      | failed with exit status 3.
            echo s3cret; exit                           | printed something other than an ExecCredential on standard output.
            exit                                        | printed something other than an ExecCredential on standard output.
            echo '{apiVersion: v0}'; exit               | which the kubeconfig asks for.
            echo apiVersion: client.authentication.k8s.io/v1; exit | gave neither a token nor a certificate with its key.
            """)
    void aPluginThatFailsNeverLeavesTheUserAnonymous(String script, String cause) {
        script(script);

        assertThatThrownBy(() -> open(DIRECT, EXEC.formatted("")))
                .isInstanceOf(InputException.class)
                .hasMessageEndingWith(cause)
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void aMissingPluginGivesItsHintUnlessATokenIsWrittenOut() throws InputException {
        String exec = EXEC.formatted(", installHint: \"Run:\\n  brew install login\"");

        assertThatThrownBy(() -> open(DIRECT, exec))
                .hasMessageEndingWith("was not found, or is not executable. Run: brew install login");
        assertThatThrownBy(() -> open(DIRECT, EXEC.formatted(", interactiveMode: Always")))
                .hasMessageEndingWith("standard input is not a terminal.");
        try (Session session = open(DIRECT, "token: written, " + exec)) {
            assertThat(seen(session, "token")).isEqualTo("Bearer written");
        }
    }

    @Test
    void aTokenFileIsReadAgain() throws InputException {
        Io.write(folder.resolve("token"), "one\n");
        try (Session session = open(DIRECT, "tokenFile: token")) {
            assertThat(seen(session, "token")).isEqualTo("Bearer one");
            Io.write(folder.resolve("token"), "two\n");
            assertThat(seen(session, "token")).isEqualTo("Bearer two");
        }
    }

    @Test
    void proxyUrlHoldsDespiteNoProxyAndGetsItsPassword() throws InputException, IOException {
        try (var proxy = new LoopbackProxy(PORT);
                Session session = open(
                        DIRECT + ", proxy-url: 'http://ann:a%3Ab+@" + proxy.address() + "'",
                        "token: t",
                        Map.of("NO_PROXY", "*"))) {
            assertThat(seen(session, "token")).isEqualTo("Bearer t");
            assertThat(proxy.requests.get(0))
                    .startsWith("CONNECT 127.0.0.1:" + PORT)
                    .contains(Base64.getEncoder().encodeToString("ann:a:b+".getBytes(UTF_8)));
        }
    }

    @Test
    void theEnvironmentsProxyFindsTheHostAndTheServerNameIsAskedFor() throws InputException, IOException {
        try (var proxy = new LoopbackProxy(PORT);
                Session session = open(
                        "server: 'https://api.localhost:" + PORT + "', tls-server-name: localhost",
                        "token: t",
                        Map.of("https_proxy", proxy.address()))) {
            assertThat(seen(session, "names")).contains("value=localhost");
            assertThat(seen(session, "host")).isEqualTo("api.localhost:" + PORT);
            assertThat(proxy.requests.get(0)).startsWith("CONNECT api.localhost:" + PORT);
        }
    }

    @Test
    void aServerNameThatIsAnAddressIsCheckedButNotSent() throws InputException {
        try (Session session =
                open("server: 'https://localhost:" + PORT + "', tls-server-name: 127.0.0.1", "token: t")) {
            assertThat(seen(session, "names")).isEqualTo("[]");
            assertThat(seen(session, "token")).isEqualTo("Bearer t");
        }
    }

    @Test
    void aCertificateForTheAddressDoesNotDoForAnotherServerName() throws InputException {
        try (Session session = open(DIRECT + ", tls-server-name: kubernetes", "token: t")) {
            assertThatThrownBy(() -> seen(session, "token")).isInstanceOf(ClusterException.class);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | ''      | ''    | ''     | own
            true  | ''      | ''    | chosen | chosen
            true  | ''      | named | chosen | named
            true  | ''      | default | ''   | default
            true  | option  | named | chosen | option
            false | ''      | ''    | chosen | default
            """)
    void inAPodTheNamespaceIsThePodsUnlessOneIsNamed(
            boolean inPod, String option, String ofContext, String variable, String expected) throws InputException {
        Path kubeconfig = Io.write(folder.resolve("config"), """
                current-context: here
                contexts: [{name: here, context: {cluster: c, namespace: '%s'}}]
                clusters: [{name: c, cluster: {%s}}]
                """.formatted(ofContext, DIRECT));
        PodAccount pod = pod(inPod ? "127.0.0.1" : "", variable);

        try (Session session = Session.open(kubeconfig, null, option, Requester.NOBODY, TlsFlags.NONE, pod)) {
            assertThat(session.namespace()).isEqualTo(expected);
        }
    }

    @Test
    void aPodWithoutAKubeconfigUsesItsServiceAccount() throws InputException {
        try (Session session = Session.open(null, null, null, Requester.NOBODY, TlsFlags.NONE, pod("127.0.0.1", ""))) {
            assertThat(session.namespace()).isEqualTo("own");
            assertThat(seen(session, "token")).isEqualTo("Bearer of-the-pod");
        }
    }

    private PodAccount pod(String host, String namespaceVariable) {
        Path account = folder.resolve("account");
        Io.write(account.resolve("token"), "of-the-pod");
        Io.write(account.resolve("namespace"), "own\n");
        Io.write(account.resolve("ca.crt"), AUTHORITY.pem());
        return new PodAccount(
                Map.of(
                        "KUBERNETES_SERVICE_HOST",
                        host,
                        "KUBERNETES_SERVICE_PORT",
                        "" + PORT,
                        "POD_NAMESPACE",
                        namespaceVariable),
                account);
    }

    private static void echo(HttpsExchange exchange) throws IOException {
        String token = String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"));
        var tls = (ExtendedSSLSession) exchange.getSSLSession();
        ObjectNode seen = Json.object()
                .put("token", token)
                .put("host", exchange.getRequestHeaders().getFirst("Host"))
                .put("names", tls.getRequestedServerNames().toString());
        try {
            seen.put("certificate", tls.getPeerPrincipal().getName());
        } catch (SSLPeerUnverifiedException e) {
            seen.put("certificate", "none");
        }
        byte[] body = Json.bytes(seen);
        exchange.sendResponseHeaders(token.endsWith("revoked") ? 401 : 200, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }

    private static String seen(Session session, String what) {
        return session.send(Call.get("/")).orThrow().path(what).asText();
    }

    private static ObjectNode token(String token) {
        return Json.object().put("token", token);
    }

    private static ObjectNode certificate(String user) {
        Identity identity = AUTHORITY.client(user);
        return Json.object()
                .put("clientCertificateData", identity.certificatePem())
                .put("clientKeyData", identity.keyPem())
                .put("expirationTimestamp", PAST);
    }

    /** Each run gives the next answer, and one beyond the last fails. */
    private void script(String first, JsonNode... answers) {
        for (int i = 0; i < answers.length; i++) {
            ObjectNode answer = Json.object().put("apiVersion", V1).put("kind", "ExecCredential");
            Io.write(
                    folder.resolve("bin/login." + (i + 1)),
                    answer.set("status", answers[i]).toString());
        }
        Path script = Io.write(
                folder.resolve("bin/login"),
                "#!/bin/sh\n" + first + "\necho >> \"$0.runs\"\ncat \"$0.$(grep -c '' \"$0.runs\")\" 2>/dev/null\n");
        assertThat(script.toFile().setExecutable(true)).isTrue();
    }

    private Session open(String cluster, String user) throws InputException {
        return open(cluster, user, Map.of());
    }

    private Session open(String cluster, String user, Map<String, String> environment) throws InputException {
        Io.write(folder.resolve("ca.crt"), AUTHORITY.pem());
        Path kubeconfig = Io.write(folder.resolve("config"), """
                current-context: here
                contexts: [{name: here, context: {cluster: c, user: u}}]
                clusters: [{name: c, cluster: {certificate-authority: ca.crt, %s}}]
                users: [{name: u, user: {%s}}]
                """.formatted(cluster, user));
        return Session.open(
                kubeconfig,
                null,
                null,
                Requester.NOBODY,
                TlsFlags.NONE,
                new PodAccount(environment, folder.resolve("account")));
    }
}
