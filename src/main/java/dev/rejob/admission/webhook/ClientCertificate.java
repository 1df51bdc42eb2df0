package dev.rejob.admission.webhook;

import io.vertx.core.http.HttpServerRequest;
import java.security.cert.X509Certificate;
import java.util.Optional;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;

/**
 * Recognises the API server by its client certificate. The TLS handshake has checked the chain.
 *
 * @param commonName the API server's, since its CA usually signs users' certificates too. Without one, none counts.
 */
public record ClientCertificate(Optional<String> commonName) {
    boolean shownBy(HttpServerRequest request) {
        SSLSession session = request.sslSession();
        try {
            return commonName.isPresent()
                    && session != null
                    && session.getPeerCertificates()[0] instanceof X509Certificate leaf
                    && new LdapName(leaf.getSubjectX500Principal().getName())
                            .getRdns().stream()
                                    .anyMatch(part -> part.getType().equals("CN")
                                            && part.getValue().equals(commonName.get()));
        } catch (SSLPeerUnverifiedException | InvalidNameException noCertificate) {
            return false;
        }
    }
}
