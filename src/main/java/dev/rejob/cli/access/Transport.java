package dev.rejob.cli.access;

import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.vertx.VertxHttpClientBuilder;
import io.netty.util.NetUtil;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.ProxyOptions;
import io.vertx.core.net.SocketAddress;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Optional;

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

    /**
     * fabric8 7.5 has no setting for a kubeconfig's {@code tls-server-name}, and never calls its own hook
     * {@code additionalConfig}. So the options are changed on their way to Vert.x.
     */
    @Override
    public HttpClient.Builder newBuilder() {
        InvocationHandler withOwnClients =
                (self, method, arguments) -> arguments != null && arguments[0] instanceof HttpClientOptions options
                        ? client(options)
                        : method.invoke(vertx, arguments);
        return new VertxHttpClientBuilder<>(this, intercepted(Vertx.class, withOwnClients));
    }

    private Object client(HttpClientOptions options) {
        // By itself the JDK sends only a name that has a dot.
        options.setForceSni(NetUtil.createByteArrayFromIpAddressString(serverName) == null);
        var client = vertx.createHttpClient(options.setProxyOptions(proxy.orElse(null)));
        if (serverName.isEmpty()) {
            return client;
        }
        return intercepted(io.vertx.core.http.HttpClient.class, (self, method, arguments) -> {
            if (arguments != null && arguments[0] instanceof RequestOptions request) {
                // TLS asks for the host, and accepts a certificate for that alone. All else keeps the URL's address.
                request.setServer(SocketAddress.inetSocketAddress(request.getPort(), request.getHost()))
                        .putHeader("Host", request.getHost() + ":" + request.getPort())
                        .setHost(serverName);
            }
            return method.invoke(client, arguments);
        });
    }

    private static <T> T intercepted(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    @Override
    public void close() {
        var unused = vertx.close();
    }
}
