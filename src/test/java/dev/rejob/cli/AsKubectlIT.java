package dev.rejob.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.rejob.sandbox.Authority;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Tls;
import dev.rejob.sandbox.Tool;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Given the same kubeconfig and options, Rejob presents itself to a server as the real kubectl does. */
class AsKubectlIT {
    private static final Authority AUTHORITY = new Authority("test");

    private final Set<String> seen = ConcurrentHashMap.newKeySet();
    private HttpServer server;

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        server.stop(0);
    }

    /** Where a row expects nothing, neither program sends a request. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            https | token: t                                          |                         | {authorization=[Bearer t]}
            http  | token: t                                          |                         | {}
            HTTP  | tokenFile: token, as: a                           |                         | {impersonate-user=[a]}
            http  | username: ann, password: s3cret                   |                         | {}
            https | token: t, as: a, as-uid: '7', as-groups: [g]      | --as=b                  | {authorization=[Bearer t], impersonate-group=[g], impersonate-uid=[7], impersonate-user=[b]}
            http  | as: a, as-uid: '7', as-groups: [g]                | --as-group=h --as-uid=8 | {impersonate-group=[h], impersonate-uid=[8], impersonate-user=[a]}
            http  | as: a, as-user-extra: {example.com/a b%: [v, w]}  |                         | {impersonate-extra-example.com/a b%=[v, w], impersonate-user=[a]}
            https | token: t, as-groups: [g]                          |                         |
            https | token: t                                          | --as-uid=8              |
            """)
    void theServerSeesTheSameCaller(String scheme, String user, String options, String expected) throws IOException {
        serve(scheme.equals("https"));
        Io.write(folder.resolve("ca.crt"), AUTHORITY.pem());
        Io.write(folder.resolve("token"), "from-a-file");
        Path kubeconfig = Io.write(folder.resolve("config"), """
                current-context: here
                contexts: [{name: here, context: {cluster: c, user: u}}]
                clusters: [{name: c, cluster: {server: '%s://127.0.0.1:%d', certificate-authority: ca.crt}}]
                users: [{name: u, user: {%s}}]
                """.formatted(
                        scheme, server.getAddress().getPort(), user));
        List<String> words = Stream.concat(
                        Stream.of("--kubeconfig=" + kubeconfig),
                        options == null ? Stream.empty() : Stream.of(options.split(" ")))
                .toList();
        List<String> callers = Stream.ofNullable(expected).toList();

        Tool.KUBECTL.command().env("HOME", folder).with(words).run("get", "--raw=/");
        assertThat(seen).as("kubectl").containsExactlyElementsOf(callers);

        seen.clear();
        Result result = Cli.run(
                Stream.concat(Stream.of("forget", "migrate"), words.stream()).toArray(String[]::new));
        assertThat(seen).as(result.output()).containsExactlyElementsOf(callers);
        assertThat(result.stderr())
                .contains(expected == null ? "needs a user too" : "does not accept your credentials");
    }

    private void serve(boolean tls) throws IOException {
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        server = tls ? HttpsServer.create(address, 0) : HttpServer.create(address, 0);
        if (server instanceof HttpsServer secure) {
            secure.setHttpsConfigurator(new HttpsConfigurator(Tls.context(AUTHORITY.pem(), AUTHORITY.server())) {
                /** By default it would take only the one cipher that the build allows this JVM's clients. */
                @Override
                public void configure(HttpsParameters parameters) {}
            });
        }
        server.createContext("/", this::refuse);
        server.start();
    }

    /** With 401, on which a client may look for another credential and try again. */
    private void refuse(HttpExchange exchange) throws IOException {
        Map<String, List<String>> caller = new TreeMap<>();
        exchange.getRequestHeaders()
                .forEach((name, values) ->
                        caller.put(URLDecoder.decode(name, UTF_8).toLowerCase(Locale.ROOT), values));
        caller.keySet().removeIf(name -> !name.matches("authorization|impersonate-.*"));
        seen.add(caller.toString());
        exchange.getRequestBody().readAllBytes();
        exchange.sendResponseHeaders(401, -1);
        exchange.close();
    }
}
