package dev.rejob.app;

import dev.rejob.admission.webhook.ClientCertificate;
import dev.rejob.admission.webhook.LoopbackDecider;
import dev.rejob.admission.webhook.Webhook;
import dev.rejob.admission.webhook.tls.RotatingKeyManager;
import dev.rejob.admission.webhook.tls.ServingCertificate;
import dev.rejob.admission.wire.Decider;
import dev.rejob.admission.wire.DecisionLog;
import dev.rejob.admission.wire.Intake;
import dev.rejob.admission.wire.LinkToken;
import dev.rejob.config.yaml.InputException;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.vertx.http.HttpServerOptionsCustomizer;
import io.vertx.core.Vertx;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.KeyCertOptions;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.Optional;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** Starts the roles that the options name, before Quarkus opens its ports, and stops them after it has closed those. */
@Singleton
final class Wiring implements HttpServerOptionsCustomizer {
    private final ServeOptions options;
    private final MeterRegistry meters;
    private final DecisionLog log;
    private final RotatingKeyManager keys = new RotatingKeyManager();
    private volatile Optional<ControllerRole> controller = Optional.empty();

    // The REST resources ask for these at their first request.
    @Produces
    final Intake intake;

    @Produces
    final LinkToken link;

    @Produces
    final ClientCertificate clientCertificate;

    @Produces
    volatile Optional<Webhook> webhook = Optional.empty();

    @Produces
    volatile Optional<Decider> loopbackApi = Optional.empty();

    Wiring(ServeOptions options, MeterRegistry meters) {
        this.options = options;
        this.meters = meters;
        log = new DecisionLog(meters, options.audit, options.hideArguments);
        intake = new Intake(log);
        link = new LinkToken(options.linkFile());
        clientCertificate = new ClientCertificate(options.clientName);
    }

    /** A webhook on its own never asks for the Kubernetes client, and so never loads it. */
    void start(@Observes StartupEvent event, Vertx vertx, Instance<KubernetesClient> client) throws InputException {

        if (options.role.controller()) {
            controller = Optional.of(new ControllerRole(options, client.get(), meters, log));
        }
        Decider decider = controller.isPresent()
                ? controller.get().decider()
                : new LoopbackDecider(vertx, options.controllerPort, link);
        if (options.role.webhook()) {
            Optional<ServingCertificate> certificate = options.tlsCert.map(
                    chain -> ServingCertificate.follow(chain, options.tlsKey.orElseThrow(), keys, vertx, meters));
            webhook = Optional.of(new Webhook(decider, log, () -> certificate.map(ServingCertificate::expiry)));
            Webhook.warmUp();
        } else {
            // The loopback API does not exist in a process that also listens to the network.
            link.issue();
            loopbackApi = Optional.of(decider);
        }
    }

    void stop(@Observes ShutdownEvent event) {
        controller.ifPresent(ControllerRole::stop);
    }

    @Override
    public void customizeHttpsServer(HttpServerOptions server) {
        // Quarkus fixes its own setting for this at build time.
        server.setClientAuth(options.clientCa.isPresent() ? ClientAuth.REQUEST : ClientAuth.NONE);
        // Quarkus opens an HTTPS port whenever these options have a key, and the controller must have none.
        if (server.getKeyCertOptions() != null) {
            server.setKeyCertOptions(KeyCertOptions.wrap(keys));
        }
    }

    @Produces
    @Singleton
    @Readiness
    HealthCheck readiness() {
        return () -> HealthCheckResponse.named("caller check")
                .status(controller.map(ControllerRole::ready).orElse(!options.role.controller()))
                .build();
    }

    /** Never {@code ~/.kube/config}: a service that deletes Jobs must be pointed at its cluster on purpose. */
    @Produces
    @Singleton
    Config clientConfig() {
        Optional<Path> file = options.kubeconfig.or(() -> Optional.ofNullable(System.getenv("KUBECONFIG"))
                .filter(name -> !name.isEmpty())
                .map(Path::of));
        if (file.isPresent()) {
            return Config.fromKubeconfig(file.get().toFile());
        }
        if (System.getenv(Config.KUBERNETES_SERVICE_HOST_PROPERTY) == null) {
            throw new ConfigurationException("The controller is not in a pod: give it --kubeconfig.");
        }
        System.setProperty(Config.KUBERNETES_AUTH_TRYKUBECONFIG_SYSTEM_PROPERTY, "false");
        return Config.autoConfigure(null);
    }
}
