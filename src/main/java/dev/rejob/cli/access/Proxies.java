package dev.rejob.cli.access;

import dev.rejob.config.yaml.InputException;
import io.netty.util.NetUtil;
import io.smallrye.common.net.CidrAddress;
import io.smallrye.common.net.Inet;
import io.vertx.core.net.ProxyOptions;
import io.vertx.core.net.ProxyType;
import java.net.InetAddress;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Chooses the proxy for a server by the rules of Go's {@code httpproxy}, which kubectl follows. fabric8 7.5 would send
 * loopback through the proxy, fail on {@code *} or {@code *.example.com} in NO_PROXY, ignore a port there, and take
 * {@code shop.test} to cover {@code myshop.test}.
 */
final class Proxies {
    private static final Pattern PROXY = Pattern.compile(
            "(?:(?<scheme>\\w+)://)?(?:(?<user>[^:/]*)(?::(?<password>.*))?@)?(?<host>\\[.+]|[^:/@]+)(?::(?<port>\\d{1,5}))?(?:/.*)?");
    private static final Pattern WITH_PORT = Pattern.compile("(\\[.+]|[^:]+):(\\d+)");

    private Proxies() {}

    /** A kubeconfig's {@code proxy-url} holds whatever the environment says, and for loopback too. */
    static Optional<ProxyOptions> choose(String server, String proxyUrl, Map<String, String> environment)
            throws InputException {
        if (!proxyUrl.isEmpty()) {
            return Optional.of(parse("proxy-url", proxyUrl));
        }
        URL url = url(server);
        String variable = url.getProtocol().equals("http") ? "HTTP_PROXY" : "HTTPS_PROXY";
        String proxy = variable(environment, variable);
        String host = url.getHost().toLowerCase(Locale.ROOT);
        String port = String.valueOf(url.getPort() < 0 ? url.getDefaultPort() : url.getPort());
        boolean direct = proxy.isEmpty()
                || host.equals("localhost")
                || address(host).filter(InetAddress::isLoopbackAddress).isPresent()
                || Stream.of(variable(environment, "NO_PROXY").split(",", -1))
                        .anyMatch(entry -> covers(entry.strip().toLowerCase(Locale.ROOT), host, port));
        return direct ? Optional.empty() : Optional.of(parse(variable, proxy));
    }

    private static URL url(String server) throws InputException {
        try {
            return new URL(server);
        } catch (MalformedURLException e) {
            throw new InputException("kubeconfig", "the server must be a URL that starts with https:// or http://.");
        }
    }

    private static String variable(Map<String, String> environment, String name) {
        String upper = environment.getOrDefault(name, "");
        return upper.isEmpty() ? environment.getOrDefault(name.toLowerCase(Locale.ROOT), "") : upper;
    }

    private static boolean covers(String entry, String host, String port) {
        if (entry.equals("*")) {
            return true;
        }
        CidrAddress network = Inet.parseCidrAddress(entry);
        if (network != null) {
            return address(host).filter(network::matches).isPresent();
        }
        Matcher withPort = WITH_PORT.matcher(entry);
        if (withPort.matches()) {
            return withPort.group(2).equals(port) && covers(withPort.group(1), host);
        }
        return !entry.isEmpty() && covers(entry, host);
    }

    private static boolean covers(String name, String host) {
        if (address(name).isPresent() || address(host).isPresent()) {
            return address(name).equals(address(host));
        }
        String domain = name.startsWith("*.") ? name.substring(1) : name;
        return domain.startsWith(".") ? host.endsWith(domain) : host.equals(domain) || host.endsWith("." + domain);
    }

    /** Parses an IP address. A name is never looked up. */
    private static Optional<InetAddress> address(String host) {
        return Optional.ofNullable(NetUtil.createInetAddressFromIpAddressString(host));
    }

    /** No message quotes the value, which may have a password. */
    private static ProxyOptions parse(String source, String value) throws InputException {
        Matcher url = PROXY.matcher(value.strip());
        if (!url.matches()) {
            throw new InputException(source, "not the URL of a proxy.");
        }
        String scheme =
                url.group("scheme") == null ? "http" : url.group("scheme").toLowerCase(Locale.ROOT);
        ProxyOptions proxy =
                switch (scheme) {
                    case "http" -> new ProxyOptions().setType(ProxyType.HTTP).setPort(80);
                    case "socks5", "socks5h" ->
                        new ProxyOptions().setType(ProxyType.SOCKS5).setPort(1080);
                    default ->
                        throw new InputException(
                                source, "Rejob can use an http:// or socks5:// proxy, not " + scheme + "://.");
                };
        try {
            proxy.setHost(url.group("host").replaceAll("[\\[\\]]", ""));
            Optional.ofNullable(url.group("port")).map(Integer::valueOf).ifPresent(proxy::setPort);
            if (url.group("user") != null) {
                proxy.setUsername(decode(url.group("user")))
                        .setPassword(url.group("password") == null ? "" : decode(url.group("password")));
            }
        } catch (IllegalArgumentException e) {
            throw new InputException(source, "not the URL of a proxy.");
        }
        return proxy;
    }

    private static String decode(String escaped) {
        return URLDecoder.decode(escaped.replace("+", "%2B"), StandardCharsets.UTF_8);
    }
}
