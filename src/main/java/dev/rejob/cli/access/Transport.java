package dev.rejob.cli.access;

import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.vertx.VertxHttpClientBuilder;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.net.ProxyOptions;
import java.lang.reflect.Proxy;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.TrustManager;

/**
 * Makes HTTP clients that go through a proxy and expect a server name. The factory on the class path is Quarkus's, which
 * needs Quarkus to be running.
 */
final class Transport implements HttpClient.Factory, AutoCloseable {
    private final Optional<ProxyOptions> proxy;
    private final String serverName;
    private final Vertx vertx;

    Transport(Optional<ProxyOptions> proxy, String serverName) {
        this.proxy = proxy;
        this.serverName = serverName;
        // Only the system's resolver knows the names that a VPN adds.
        System.setProperty("vertx.disableDnsResolver", "true");
        this.vertx = Vertx.vertx(new VertxOptions()
                .setUseDaemonThread(true)
                .setFileSystemOptions(
                        new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false)));
    }

    @Override
    public HttpClient.Builder newBuilder() {
        return new VertxHttpClientBuilder<Transport>(this, adjusting()) {
            @Override
            public VertxHttpClientBuilder<Transport> sslContext(KeyManager[] keys, TrustManager[] trust) {
                super.sslContext(keys, trust);
                if (!serverName.isEmpty()) {
                    sslContext = NamedServerTls.of(sslContext, serverName);
                }
                return this;
            }
        };
    }

    /**
     * The server name needs an option of the Vert.x client that fabric8 7.5 does not offer, and it never calls its own hook
     * {@code additionalConfig}. So the options are changed on their way to Vert.x.
     */
    private Vertx adjusting() {
        return (Vertx) Proxy.newProxyInstance(
                Vertx.class.getClassLoader(), new Class<?>[] {Vertx.class}, (self, method, arguments) -> {
                    if (arguments != null && arguments[0] instanceof HttpClientOptions options) {
                        options.setProxyOptions(proxy.orElse(null));
                        // Vert.x would put the URL's host in place of the server name.
                        options.setForceSni(serverName.isEmpty());
                    }
                    return method.invoke(vertx, arguments);
                });
    }

    @Override
    public void close() {
        var unused = vertx.close();
    }
}
