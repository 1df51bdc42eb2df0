package dev.rejob.app;

import dev.rejob.admission.webhook.ClientCertificate;
import dev.rejob.admission.webhook.LoopbackDecider;
import dev.rejob.admission.webhook.WarmUp;
import dev.rejob.admission.webhook.Webhook;
import dev.rejob.admission.webhook.tls.CertificateReloader;
import dev.rejob.admission.wire.Decider;
import dev.rejob.admission.wire.DecisionLog;
import dev.rejob.admission.wire.Intake;
import dev.rejob.admission.wire.LinkToken;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.vertx.http.HttpServerOptionsCustomizer;
import io.vertx.core.Vertx;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpServerOptions;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.Optional;

/** Puts the webhook role together. */
@Singleton
final class WebhookWiring implements HttpServerOptionsCustomizer {
    private final ServeOptions options;

    WebhookWiring(ServeOptions options) {
        this.options = options;
    }

    void start(@Observes StartupEvent event, Optional<Webhook> webhook) {
        if (webhook.isPresent()) {
            WarmUp.run();
        }
    }

    /** Quarkus fixes its own setting for this at build time. */
    @Override
    public void customizeHttpsServer(HttpServerOptions server) {
        server.setClientAuth(options.clientCa.isPresent() ? ClientAuth.REQUEST : ClientAuth.NONE);
    }

    /** A webhook on its own never makes the controller, and so never loads the Kubernetes client. */
    @Produces
    @Singleton
    Optional<Webhook> webhook(
            Instance<Decider> local, Vertx vertx, LinkToken link, DecisionLog log, CertificateReloader certificate) {
        return switch (options.role) {
            case CONTROLLER -> Optional.empty();
            case ALL -> Optional.of(new Webhook(local.get(), log, certificate::expiry));
            case WEBHOOK ->
                Optional.of(new Webhook(
                        new LoopbackDecider(vertx, options.controllerPort, link), log, certificate::expiry));
        };
    }

    @Produces
    @Singleton
    DecisionLog decisionLog(MeterRegistry meters) {
        return new DecisionLog(meters, options.audit, options.hideArguments);
    }

    /** The controller's loopback API reads through it too. */
    @Produces
    @Singleton
    Intake intake(DecisionLog log) {
        return new Intake(log);
    }

    @Produces
    @Singleton
    ClientCertificate clientCertificate() {
        return new ClientCertificate(options.clientName);
    }

    /** The controller's loopback API checks it. */
    @Produces
    @Singleton
    LinkToken linkToken() {
        return new LinkToken(options.linkFile.orElseGet(
                () -> Path.of(System.getProperty("java.io.tmpdir"), "rejob-link-" + options.controllerPort)));
    }
}
