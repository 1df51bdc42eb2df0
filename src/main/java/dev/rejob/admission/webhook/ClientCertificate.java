package dev.rejob.admission.webhook;

import io.vertx.core.http.HttpServerRequest;
import java.security.cert.X509Certificate;
import java.util.Optional;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** Recognises the API server by its client certificate. The TLS handshake has checked the chain. */
public final class ClientCertificate {
    private final Optional<String> commonName;

    /**
     * Without a common name, no certificate counts.
     *
     * @param commonName the API server's name; the CA that signs its certificate usually signs users' too
     */
    public ClientCertificate(Optional<String> commonName) {
        this.commonName = commonName;
    }

    boolean shownBy(HttpServerRequest request) {
        return commonName.isPresent() && shows(request.sslSession(), commonName.get());
    }

    private static boolean shows(@Nullable SSLSession session, String name) {
        try {
            return session != null
                    && session.getPeerCertificates()[0] instanceof X509Certificate leaf
                    && new LdapName(leaf.getSubjectX500Principal().getName())
                            .getRdns().stream()
                                    .anyMatch(part -> part.getType().equals("CN")
                                            && part.getValue().equals(name));
        } catch (SSLPeerUnverifiedException | InvalidNameException noCertificate) {
            return false;
        }
    }
}
