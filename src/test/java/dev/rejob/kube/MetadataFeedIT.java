package dev.rejob.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class MetadataFeedIT {
    private final Namespace namespace = Sandbox.shared().namespace();
    private final String maps = namespace.path("configmaps");

    @Test
    void aSelectorNarrowsTheListAndTheWatch() {
        create("listed", "yes");
        create("unlisted", "no");
        List<String> told = new CopyOnWriteArrayList<>();
        MetadataFeed.Listener listener = new MetadataFeed.Listener(
                true,
                () -> {},
                (object, gone) -> told.add(object.at("/metadata/name").asText() + (gone ? " gone" : "")),
                () -> told.add("gap"));
        Config config = Config.fromKubeconfig(namespace.cluster().kubeconfig().toFile());

        try (KubernetesClient client =
                        new KubernetesClientBuilder().withConfig(config).build();
                var streams = new MetadataStreams(new Fabric8Cluster(client), "test");
                var feed = new MetadataFeed(streams, Call.get(maps).with("labelSelector", "followed=yes"), listener)) {
            feed.follow();
            Wait.until("the watch is open", feed::open);
            create("unwatched", "no");
            create("watched", "yes");
            namespace
                    .api()
                    .patch(maps + "/listed", Api.MERGE_PATCH, "{\"metadata\": {\"labels\": null}}")
                    .orThrow();
            Wait.until("the feed has caught up", () -> told.size() >= 4);
        }

        assertThat(told).containsExactly("listed", "gap", "watched", "listed gone");
    }

    @Test
    void aRefusedWatchGivesTheServersReason() {
        Config config = Config.fromKubeconfig(namespace.cluster().kubeconfig().toFile());
        config.setImpersonateUsername("stranger");

        try (KubernetesClient client =
                        new KubernetesClientBuilder().withConfig(config).build();
                var streams = new MetadataStreams(new Fabric8Cluster(client), "test")) {
            var watch = streams.watch(Call.get(maps), "", () -> {}, event -> {});

            assertThatThrownBy(watch::join).hasMessageContainingAll("403", "cannot watch resource");
        }
    }

    private void create(String name, String followed) {
        namespace.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, labels: {followed: '%s'}}}"
                .formatted(name, followed));
    }
}
