package dev.rejob.admission.webhook.tls;

import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.vertx.http.HttpServerOptionsCustomizer;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.KeyCertOptions;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Executors;
import org.eclipse.microprofile.config.Config;
import org.jspecify.annotations.Nullable;

/**
 * Polls the webhook's certificate files. Quarkus's own reload is not used. It accepts a pair that cannot complete a
 * handshake, it is silent when it fails, and Vert.x 4.5 drops the connections that arrive while it rebuilds its TLS
 * context. Here the context stays, and only the key behind it changes.
 */
@Singleton
public final class CertificateReloader implements HttpServerOptionsCustomizer {
    private static final String FILES = "quarkus.tls.webhook.key-store.pem.0.";
    private static final long PERIOD_MILLIS = 2_000;

    private final RotatingKeyManager keys = new RotatingKeyManager();

    private volatile @Nullable ServingCertificate served;

    /** When the certificate in use expires. */
    public Optional<Instant> expiry() {
        return Optional.ofNullable(served).map(ServingCertificate::expiry);
    }

    /** Runs before the port opens. The controller alone has no certificate, and nothing to poll. */
    void start(@Observes StartupEvent event, Config config, Vertx vertx, MeterRegistry metrics) {
        config.getOptionalValue(FILES + "cert", String.class).map(Path::of).ifPresent(chainFile -> {
            Path keyFile = Path.of(config.getValue(FILES + "key", String.class));
            try {
                var certificate = new ServingCertificate(chainFile, keyFile, keys::use, vertx, metrics);
                served = certificate;
                vertx.setPeriodic(
                        PERIOD_MILLIS, timer -> vertx.executeBlocking(Executors.callable(certificate::refresh)));
            } catch (GeneralSecurityException | IOException e) {
                throw new ConfigurationException(
                        "The certificate in " + chainFile + " cannot be used: " + e.getMessage() + ".");
            }
        });
    }

    @Override
    public void customizeHttpsServer(HttpServerOptions options) {
        // Quarkus opens an HTTPS port whenever these options have a key, and the controller must have none.
        if (options.getKeyCertOptions() != null) {
            options.setKeyCertOptions(KeyCertOptions.wrap(keys));
        }
    }
}
