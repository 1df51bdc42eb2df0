package dev.rejob.cli.access;

import io.netty.util.NetUtil;
import java.security.KeyManagementException;
import java.security.SecureRandom;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLContextSpi;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSessionContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;

/**
 * TLS that asks for one server name, and accepts a certificate for that alone, whatever the address. fabric8 7.5 has no
 * setting for a kubeconfig's {@code tls-server-name}.
 */
final class NamedServerTls extends SSLContextSpi {
    private final SSLContext plain;
    private final String name;

    private NamedServerTls(SSLContext plain, String name) {
        this.plain = plain;
        this.name = name;
    }

    static SSLContext of(SSLContext plain, String name) {
        return new SSLContext(new NamedServerTls(plain, name), plain.getProvider(), plain.getProtocol()) {};
    }

    @Override
    protected SSLEngine engineCreateSSLEngine(String host, int port) {
        SSLEngine engine = plain.createSSLEngine(name, port);
        // By itself the JDK sends only a name that has a dot.
        if (NetUtil.createByteArrayFromIpAddressString(name) == null) {
            SSLParameters parameters = engine.getSSLParameters();
            parameters.setServerNames(List.of(new SNIHostName(name)));
            engine.setSSLParameters(parameters);
        }
        return engine;
    }

    @Override
    protected SSLEngine engineCreateSSLEngine() {
        return plain.createSSLEngine();
    }

    @Override
    protected void engineInit(KeyManager[] keys, TrustManager[] trust, SecureRandom random)
            throws KeyManagementException {
        plain.init(keys, trust, random);
    }

    @Override
    protected SSLSocketFactory engineGetSocketFactory() {
        return plain.getSocketFactory();
    }

    @Override
    protected SSLServerSocketFactory engineGetServerSocketFactory() {
        return plain.getServerSocketFactory();
    }

    @Override
    protected SSLSessionContext engineGetServerSessionContext() {
        return plain.getServerSessionContext();
    }

    @Override
    protected SSLSessionContext engineGetClientSessionContext() {
        return plain.getClientSessionContext();
    }
}
