package dev.rejob.cli.access;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Spelling;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedCluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses cluster and credentials as kubectl does. fabric8 alone falls back to the current context when the one asked for
 * does not exist, and to a made-up host when there is none: either could send a write to the wrong cluster.
 */
final class Kubeconfig {
    private static final ObjectMapper JSON = new ObjectMapper();

    private Kubeconfig() {}

    static Endpoint load(@Nullable Path explicit, @Nullable String context, Requester as, TlsFlags tls, PodAccount pod)
            throws InputException {
        List<File> files = files(explicit);
        if (files.isEmpty()) {
            if (context == null && pod.present()) {
                Config config = pod.config(tls);
                useTokenFile(config, pod.tokenFile());
                Impersonation.apply(config, new AuthInfo(), as);
                return new Endpoint(config, "", "", Optional.empty());
            }
            throw new InputException("kubeconfig", "none was found. Give --kubeconfig, or set KUBECONFIG.");
        }
        String where = files.stream().map(File::toString).collect(Collectors.joining(File.pathSeparator));
        var parsed = new io.fabric8.kubernetes.api.model.Config[files.size()];
        for (int i = 0; i < parsed.length; i++) {
            parsed[i] = parse(files.get(i));
        }
        NamedContext chosen = context(parsed, context, where);
        Cluster cluster = Stream.of(parsed)
                .flatMap(file -> all(file.getClusters()))
                .filter(named ->
                        Objects.equals(named.getName(), chosen.getContext().getCluster()))
                .findFirst()
                .map(NamedCluster::getCluster)
                .filter(found -> given(found.getServer()))
                .orElseThrow(() -> new InputException(
                        where, "context " + Spelling.quote(chosen.getName()) + " names no cluster with a server."));
        AuthInfo user = Stream.of(parsed)
                .flatMap(file -> all(file.getUsers()))
                .filter(named ->
                        Objects.equals(named.getName(), chosen.getContext().getUser()))
                .findFirst()
                .map(NamedAuthInfo::getUser)
                .orElseGet(AuthInfo::new);
        ExecConfig exec = user.getExec();
        // The merge would run it.
        user.setExec(null);
        tls.applyTo(cluster);
        Config config = Config.empty();
        KubeConfigUtils.merge(config, chosen.getName(), parsed);
        Impersonation.apply(config, user, as);
        String proxyUrl = Objects.requireNonNullElse(cluster.getProxyUrl(), "");
        if (!cluster.getServer().toLowerCase(Locale.ROOT).startsWith("https://")) {
            dropCredentials(config);
            return new Endpoint(config, proxyUrl, "", Optional.empty());
        }
        if (config.isTrustCerts() && (given(config.getCaCertFile()) || given(config.getCaCertData()))) {
            throw new InputException(where, "a certificate authority and insecure-skip-tls-verify exclude each other.");
        }
        if (given(user.getTokenFile())) {
            useTokenFile(config, config.getFileWithAuthInfo().toPath().resolveSibling(user.getTokenFile()));
        }
        String serverName = Objects.requireNonNullElse(cluster.getTlsServerName(), "");
        if (!serverName.matches("([A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?(\\.(?!$)|$))*|[\\p{XDigit}:]+")) {
            throw new InputException(where, "tls-server-name " + Spelling.quote(serverName) + " is not a host name.");
        }
        if (exec == null || !needsPlugin(user)) {
            return new Endpoint(config, proxyUrl, serverName, Optional.empty());
        }
        Path folder = config.getFileWithAuthInfo().toPath().toAbsolutePath().resolveSibling("");
        var plugin = new CredentialPlugin(exec, folder, describe(cluster, config));
        return new Endpoint(config, proxyUrl, serverName, Optional.of(plugin));
    }

    /** kubectl sends none of them without TLS, where anyone on the way could read them. */
    private static void dropCredentials(Config config) {
        config.setUsername(null);
        config.setPassword(null);
        config.setAuthProvider(null);
        // A provider also stops fabric8 from reading the token out of the kubeconfig again.
        config.setOauthTokenProvider(() -> "");
    }

    /** kubectl prefers any credential that is written out. */
    private static boolean needsPlugin(AuthInfo user) {
        return Stream.of(
                        user.getToken(),
                        user.getTokenFile(),
                        user.getUsername(),
                        user.getClientKey(),
                        user.getClientKeyData())
                .noneMatch(Kubeconfig::given);
    }

    /** The {@code spec.cluster} of an ExecCredential. */
    private static ObjectNode describe(Cluster cluster, Config config) throws InputException {
        ObjectNode described = JSON.valueToTree(cluster);
        Json.items(described.path("extensions"))
                .filter(named -> Json.text(named.path("name")).equals("client.authentication.k8s.io/exec"))
                .findFirst()
                .ifPresent(named -> described.set("config", named.path("extension")));
        described.remove(List.of("extensions", "certificate-authority"));
        if (!given(config.getCaCertData()) && given(config.getCaCertFile())) {
            try {
                described.put("certificate-authority-data", Files.readAllBytes(Path.of(config.getCaCertFile())));
            } catch (IOException e) {
                throw new InputException(config.getCaCertFile(), "the kubeconfig's CA file cannot be read.");
            }
        }
        return described;
    }

    private static List<File> files(@Nullable Path explicit) throws InputException {
        if (explicit == null) {
            return Config.getKubeconfigFilenames().stream()
                    .map(File::new)
                    .filter(File::isFile)
                    .toList();
        }
        if (!Files.exists(explicit)) {
            throw new InputException(explicit.toString(), "no such file.");
        }
        return List.of(explicit.toFile());
    }

    private static io.fabric8.kubernetes.api.model.Config parse(File file) throws InputException {
        if (file.isFile() && file.length() == 0) {
            return new io.fabric8.kubernetes.api.model.Config();
        }
        try {
            return KubeConfigUtils.parseConfig(file);
        } catch (KubernetesClientException e) {
            // The parser's own message may quote a token.
            throw new InputException(
                    file.toString(), file.canRead() ? "not a valid kubeconfig." : "permission denied.");
        }
    }

    private static NamedContext context(
            io.fabric8.kubernetes.api.model.Config[] files, @Nullable String asked, String where)
            throws InputException {
        String name = Stream.concat(Stream.ofNullable(asked), Stream.of(files).map(file -> file.getCurrentContext()))
                .filter(Kubeconfig::given)
                .findFirst()
                .orElseThrow(() -> new InputException(where, "no context is current. Give --context."));
        return Stream.of(files)
                .flatMap(file -> all(file.getContexts()))
                .filter(named -> name.equals(named.getName()) && named.getContext() != null)
                .findFirst()
                .orElseThrow(() -> new InputException(where, "there is no context " + Spelling.quote(name) + "."));
    }

    private static void useTokenFile(Config config, Path file) throws InputException {
        try {
            String first = Files.readString(file).strip();
            config.setOauthTokenProvider(() -> rotated(file).orElse(first));
        } catch (IOException e) {
            throw new InputException(file.toString(), "the token file cannot be read.");
        }
    }

    /** A projected token is replaced while a command waits. */
    private static Optional<String> rotated(Path tokenFile) {
        try {
            return Optional.of(Files.readString(tokenFile).strip()).filter(Kubeconfig::given);
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private static <T> Stream<T> all(@Nullable List<T> list) {
        return list == null ? Stream.empty() : list.stream();
    }

    private static boolean given(@Nullable String text) {
        return text != null && !text.isEmpty();
    }
}
