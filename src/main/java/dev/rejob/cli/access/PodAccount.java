package dev.rejob.cli.access;

import dev.rejob.config.yaml.InputException;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * The service account of the pod that the command line may be running in, as client-go reads it. fabric8 would also obey
 * variables that kubectl does not know, such as KUBERNETES_MASTER and KUBERNETES_NAMESPACE.
 */
record PodAccount(Map<String, String> environment, Path folder) {
    static final Path FOLDER = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

    boolean present() {
        return !variable("KUBERNETES_SERVICE_HOST").isEmpty()
                && !variable("KUBERNETES_SERVICE_PORT").isEmpty()
                && Files.isRegularFile(tokenFile());
    }

    Path tokenFile() {
        return folder.resolve("token");
    }

    /** The way to the pod's own cluster, without the token. Of Helm's TLS flags, client-go takes only the CA here. */
    Config config(TlsFlags tls) {
        String host = variable("KUBERNETES_SERVICE_HOST");
        Config config = Config.empty();
        config.setMasterUrl("https://" + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + variable("KUBERNETES_SERVICE_PORT"));
        if (!tls.caFile().isEmpty()) {
            config.setCaCertFile(tls.caFile());
        } else if (Files.exists(folder.resolve("ca.crt"))) {
            config.setCaCertFile(folder.resolve("ca.crt").toString());
        }
        return config;
    }

    /** The namespace to use where neither an option nor the context names one. Outside a pod it is {@code default}. */
    String defaultNamespace() throws InputException {
        if (!present()) {
            return "default";
        }
        if (!variable("POD_NAMESPACE").isEmpty()) {
            return variable("POD_NAMESPACE");
        }
        Path file = folder.resolve("namespace");
        try {
            String own = Files.exists(file) ? Files.readString(file).strip() : "";
            return own.isEmpty() ? "default" : own;
        } catch (IOException e) {
            throw new InputException(file.toString(), "the pod's namespace cannot be read. Give --namespace.");
        }
    }

    private String variable(String name) {
        return environment.getOrDefault(name, "");
    }
}
