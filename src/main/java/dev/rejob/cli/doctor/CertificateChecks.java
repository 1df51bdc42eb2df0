package dev.rejob.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.doctor.Diagnosis.Topic;
import dev.rejob.core.decision.DoctorProbe;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Json;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Reply;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The CA that the API server trusts, the certificate in Rejob's Secret, and the one that the webhook serves. */
record CertificateChecks(Installed installed, Probes probes, Instant now) {
    /** cert-manager renews long before this, unless it is broken. */
    private static final Duration SOON = Duration.ofDays(7);

    private static final int DNS_NAME = 2;

    List<Diagnosis> run() {
        List<Diagnosis> found = new ArrayList<>();
        Registration registration = installed.registration();
        List<X509Certificate> trusted =
                parse(registration.client(Registration.UPDATES).path("caBundle"));
        if (registration.readable()) {
            found.add(bundle(trusted));
        }
        Optional<Instant> served = probes.results()
                .flatMap(result -> DoctorProbe.expiry(result.warnings()).stream())
                .findFirst();
        served.ifPresent(end -> found.add(lifetime("The certificate that the webhook serves", end)));
        if (!registration.external()) {
            found.addAll(stored(trusted, served));
        }
        return found;
    }

    private Diagnosis bundle(List<X509Certificate> trusted) {
        Optional<Instant> end = trusted.stream().map(CertificateChecks::expiry).max(Comparator.naturalOrder());
        if (end.isPresent()) {
            return lifetime("The CA in the registration's caBundle", end.get());
        }
        return probes.answered()
                ? Topic.CERTIFICATE.ok("The registration has no caBundle, and the API server's own roots suffice.")
                : Topic.CERTIFICATE.failed(
                        "The registration's caBundle holds no certificate.",
                        "Check that cert-manager's cainjector runs, or give the chart value certificate.caBundle.");
    }

    private List<Diagnosis> stored(List<X509Certificate> trusted, Optional<Instant> served) {
        Optional<String> mounted = Json.items(installed.deployment().body().at("/spec/template/spec/volumes"))
                .filter(volume -> Json.text(volume.path("name")).equals("tls"))
                .map(volume -> Json.text(volume.at("/secret/secretName")))
                .filter(name -> !name.isEmpty())
                .findFirst();
        String name = mounted.orElse("rejob-tls");
        String secret = "Secret " + installed.namespace() + "/" + name;
        Reply reply = installed.session().read(ApiResource.SECRETS.one(installed.namespace(), name));
        if (reply.code() == 403) {
            return List.of(Topic.CERTIFICATE.forbidden("read " + secret));
        }
        if (reply.notFound() && mounted.isEmpty()) {
            return List.of(Topic.CERTIFICATE.unknown(
                    "Without the Deployment, it is not known which Secret holds the certificate.", ""));
        }
        List<X509Certificate> chain = parse(reply.body().path("data").path("tls.crt"));
        if (chain.isEmpty()) {
            return List.of(Topic.CERTIFICATE.failed(
                    secret + (reply.notFound() ? " is missing" : " has no certificate in tls.crt")
                            + ", so no new pod can start.",
                    renewal()));
        }
        String what = "The certificate in " + secret;
        String host = "rejob." + installed.namespace() + ".svc";
        List<Diagnosis> found = new ArrayList<>(List.of(lifetime(what, expiry(chain.get(0)))));
        if (!trusted.isEmpty() && !vouchedFor(chain, trusted)) {
            found.add(
                    Topic.CERTIFICATE.failed(
                            what + " was not issued by a CA in the registration's caBundle.",
                            "Make the caBundle that of its issuer: check cert-manager's cainjector, or the chart value certificate.caBundle."));
        }
        if (!isFor(chain.get(0), host)) {
            found.add(
                    Topic.CERTIFICATE.failed(what + " is not for " + host + ".", "Issue one that has this DNS name."));
        }
        if (served.filter(end -> !end.equals(expiry(chain.get(0)))).isPresent()) {
            found.add(Topic.CERTIFICATE.warning(
                    "The webhook does not serve the certificate in " + secret + ".",
                    "A new one takes a minute or two to arrive. After that, see why it was refused:  "
                            + installed.controllerLog()));
        }
        return found;
    }

    private Diagnosis lifetime(String what, Instant end) {
        Duration left = Duration.between(now, end);
        if (left.isNegative()) {
            return Topic.CERTIFICATE.failed(what + " expired at " + end + ".", renewal());
        }
        String text = what + " expires in " + Text.age(left) + ", at " + end + ".";
        return left.compareTo(SOON) < 0 ? Topic.CERTIFICATE.warning(text, renewal()) : Topic.CERTIFICATE.ok(text);
    }

    private String renewal() {
        return "Issue a new one. With cert-manager, see why it has not:  " + installed.kubectl("describe certificates");
    }

    /** Signatures alone: each expiry is reported on its own. */
    private static boolean vouchedFor(List<X509Certificate> chain, List<X509Certificate> trusted) {
        X509Certificate first = chain.get(0);
        return trusted.stream().anyMatch(authority -> authority.equals(first) || signed(first, authority))
                || (chain.size() > 1
                        && signed(first, chain.get(1))
                        && vouchedFor(chain.subList(1, chain.size()), trusted));
    }

    private static boolean signed(X509Certificate certificate, X509Certificate issuer) {
        try {
            certificate.verify(issuer.getPublicKey());
            return true;
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    private static boolean isFor(X509Certificate certificate, String host) {
        try {
            return Stream.ofNullable(certificate.getSubjectAlternativeNames())
                    .flatMap(Collection::stream)
                    .filter(name -> name.get(0).equals(DNS_NAME))
                    .map(name -> String.valueOf(name.get(1)))
                    .anyMatch(name ->
                            name.equalsIgnoreCase(host) || name.equalsIgnoreCase(host.replaceFirst("^[^.]+", "*")));
        } catch (CertificateParsingException e) {
            return false;
        }
    }

    private static Instant expiry(X509Certificate certificate) {
        return certificate.getNotAfter().toInstant();
    }

    private static List<X509Certificate> parse(JsonNode base64) {
        try {
            return CertificateFactory.getInstance("X.509")
                    .generateCertificates(
                            new ByteArrayInputStream(Base64.getDecoder().decode(Json.text(base64))))
                    .stream()
                    .map(X509Certificate.class::cast)
                    .toList();
        } catch (CertificateException | IllegalArgumentException e) {
            return List.of();
        }
    }
}
