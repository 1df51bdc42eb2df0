package dev.rejob.admission.webhook.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says in a line why Java cannot read a file of certificates. Quarkus would say it in a stack trace. */
public final class PemCertificates {
    private static final Pattern BLOCK = Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----");

    private PemCertificates() {}

    /** A sentence for the user, unless every certificate in the file can be read. */
    public static Optional<String> fault(Path file) {
        try {
            check(Files.readString(file, ISO_8859_1));
            return Optional.empty();
        } catch (CertificateException | IOException e) {
            return Optional.of(unusable(file, e));
        }
    }

    static String unusable(Path file, Exception cause) {
        return "The certificate in " + file + " cannot be used: " + cause.getMessage() + ".";
    }

    static void check(String pem) throws CertificateException {
        Matcher block = BLOCK.matcher(pem);
        if (!block.find()) {
            throw new CertificateException("it is not a PEM certificate");
        }
        CertificateFactory factory = CertificateFactory.getInstance("X.509");
        do {
            try {
                factory.generateCertificate(
                        new ByteArrayInputStream(block.group().getBytes(ISO_8859_1)));
            } catch (CertificateException e) {
                String cause = String.valueOf(e.getMessage());
                throw new CertificateException(
                        cause.contains("Empty issuer")
                                ? "its issuer has no name, as when a self-signed certificate has no subject. Give it a commonName"
                                : "it is not a PEM certificate that Java can read (" + cause + ")",
                        e);
            }
        } while (block.find());
    }
}
