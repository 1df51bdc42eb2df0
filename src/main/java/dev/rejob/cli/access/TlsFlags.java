package dev.rejob.cli.access;

import io.fabric8.kubernetes.api.model.Cluster;
import java.nio.file.Path;

/**
 * What Helm's flags say about the server's certificate. They outrank the kubeconfig.
 *
 * @param caFile empty if not given
 * @param serverName empty if not given
 */
public record TlsFlags(String caFile, String serverName, boolean insecure) {
    public static final TlsFlags NONE = new TlsFlags("", "", false);

    /** As in client-go, either way of trusting the server replaces all that the kubeconfig says about that. */
    void applyTo(Cluster cluster) {
        if (insecure || !caFile.isEmpty()) {
            cluster.setInsecureSkipTlsVerify(insecure);
            cluster.setCertificateAuthorityData(null);
            cluster.setCertificateAuthority(
                    caFile.isEmpty() ? null : Path.of(caFile).toAbsolutePath().toString());
        }
        if (!serverName.isEmpty()) {
            cluster.setTlsServerName(serverName);
        }
    }
}
