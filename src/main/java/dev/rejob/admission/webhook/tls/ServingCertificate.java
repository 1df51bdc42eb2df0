package dev.rejob.admission.webhook.tls;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore.PrivateKeyEntry;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The certificate in use: the last good one that its files held. One thread calls {@link #refresh}. */
public final class ServingCertificate {
    private static final Logger LOG = Logger.getLogger(ServingCertificate.class);
    private static final long PERIOD_MILLIS = 2_000;

    private final Path chainFile;
    private final Path keyFile;
    private final Consumer<PrivateKeyEntry> server;
    private final Vertx vertx;
    private final Counter reloaded;
    private final Counter refused;

    private Pem served;
    private volatile Instant expiry;
    private volatile @Nullable String fault;

    ServingCertificate(
            Path chainFile, Path keyFile, Consumer<PrivateKeyEntry> server, Vertx vertx, MeterRegistry metrics)
            throws GeneralSecurityException, IOException {
        this.chainFile = chainFile;
        this.keyFile = keyFile;
        this.vertx = vertx;
        this.server = server;
        served = Pem.read(chainFile, keyFile);
        expiry = serve(served);
        reloaded = reloads("ok", metrics);
        refused = reloads("error", metrics);
        Gauge.builder("rejob.certificate.expiry.timestamp.seconds", () -> expiry.getEpochSecond())
                .description("When the certificate in use expires")
                .register(metrics);
        Gauge.builder("rejob.certificate.valid", () -> fault == null ? 1 : 0)
                .description("0 while the certificate files are unusable and an earlier certificate is in use")
                .register(metrics);
    }

    /**
     * Polls the files. Quarkus's own reload is not used. It accepts a pair that cannot complete a handshake, it is silent
     * when it fails, and Vert.x 4.5 drops the connections that arrive while it rebuilds its TLS context. Here the context
     * stays, and only the key behind it changes.
     */
    public static ServingCertificate follow(
            Path chainFile, Path keyFile, RotatingKeyManager keys, Vertx vertx, MeterRegistry metrics) {
        try {
            var certificate = new ServingCertificate(chainFile, keyFile, keys::use, vertx, metrics);
            vertx.setPeriodic(PERIOD_MILLIS, timer -> vertx.executeBlocking(Executors.callable(certificate::refresh)));
            return certificate;
        } catch (GeneralSecurityException | IOException e) {
            throw new ConfigurationException(PemCertificates.unusable(chainFile, e));
        }
    }

    public Instant expiry() {
        return expiry;
    }

    /** Hands the files' content to the server if it is new and good. */
    void refresh() {
        try {
            Pem found = Pem.read(chainFile, keyFile);
            if (!found.equals(served)) {
                expiry = serve(found);
                served = found;
                LOG.infof("A new certificate is in use. It expires at %s.", expiry);
                reloaded.increment();
            }
            fault = null;
        } catch (GeneralSecurityException e) {
            report(String.valueOf(e.getMessage()));
        } catch (IOException | RuntimeException e) {
            report(e.toString());
        }
    }

    private void report(String cause) {
        if (!cause.equals(fault)) {
            LOG.errorf(
                    "The certificate in %s cannot be used: %s. The last good one stays in use until %s.",
                    chainFile, cause, expiry);
            refused.increment();
            fault = cause;
        }
    }

    private Instant serve(Pem pem) throws GeneralSecurityException {
        PrivateKeyEntry entry = pem.verify(vertx, Instant.now());
        server.accept(entry);
        return ((X509Certificate) entry.getCertificate()).getNotAfter().toInstant();
    }

    private static Counter reloads(String result, MeterRegistry metrics) {
        return Counter.builder("rejob.certificate.reloads")
                .description("Changes of the certificate files")
                .tag("result", result)
                .register(metrics);
    }
}
