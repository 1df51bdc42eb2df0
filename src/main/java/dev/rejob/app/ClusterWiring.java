package dev.rejob.app;

import dev.rejob.admission.controller.ClusterCache;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.Events;
import dev.rejob.kube.Fabric8Cluster;
import dev.rejob.runs.backups.Records;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;

/** Makes what talks to the API server. Nothing here is made until the controller role asks for it. */
@Singleton
final class ClusterWiring {
    private final ServeOptions options;

    ClusterWiring(ServeOptions options) {
        this.options = options;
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

    @Produces
    @Singleton
    Cluster cluster(KubernetesClient client) {
        return new Fabric8Cluster(client);
    }

    @Produces
    @Singleton
    Records records(Cluster cluster) {
        return new Records(cluster, options.namespace);
    }

    @Produces
    @Singleton
    Events events(Cluster cluster) {
        return new Events(cluster, Clock.systemUTC());
    }

    @Produces
    @Singleton
    ClusterCache cache(KubernetesClient client, Cluster cluster) {
        return new ClusterCache(client, cluster, options.registration);
    }

    void flush(@Disposes Events events) {
        events.close();
    }

    void stop(@Disposes ClusterCache cache) {
        cache.close();
    }
}
