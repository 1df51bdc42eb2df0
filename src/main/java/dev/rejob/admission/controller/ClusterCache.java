package dev.rejob.admission.controller;

import dev.rejob.core.job.Json;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Projection;
import dev.rejob.kube.Reply;
import dev.rejob.runs.Caches;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.RuleWithOperations;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Two watched facts that spare a rejection every call to the API server. While a watch is down they are read afresh or
 * assumed at their worst, and no deletion rests on them alone.
 */
public final class ClusterCache implements Caches, AutoCloseable {
    private static final Logger LOG = Logger.getLogger(ClusterCache.class);
    private static final List<String> POLICY_VERSIONS = List.of("v1", "v1beta1", "v1alpha1");

    /** An informer holds a page whole, a few times over, and annotations alone can take 256 KiB an object. */
    private static final long PAGE = 16;

    private final Cluster cluster;
    private final String registration;
    private final SharedIndexInformer<Namespace> namespaces;
    private final SharedIndexInformer<MutatingWebhookConfiguration> webhooks;
    private volatile boolean mutatingPolicies = true;

    /** Empty if the API server has no such kind. */
    private volatile Optional<Call> policyList = Optional.empty();

    public ClusterCache(KubernetesClient client, Cluster cluster, String registration) {
        this.cluster = cluster;
        this.registration = registration;
        namespaces = client.namespaces().withLimit(PAGE).runnableInformer(0).itemStore(slimStore());
        webhooks = client.admissionRegistration()
                .v1()
                .mutatingWebhookConfigurations()
                .withLimit(PAGE)
                .runnableInformer(0)
                .itemStore(slimStore());
        for (SharedIndexInformer<?> informer : List.of(namespaces, webhooks)) {
            informer.exceptionHandler((started, fault) -> {
                        LOG.debugf("A watch will be tried again: %s", fault.getMessage());
                        return true;
                    })
                    .start();
        }
    }

    @Override
    public boolean othersMayMutate() {
        return mutatingPolicies
                || !current(webhooks)
                || webhooks.getStore().list().stream().anyMatch(this::mutatesJobs);
    }

    /** The list has the metadata alone, since any version that the cache does not have counts. */
    @Override
    public boolean othersMayMutateNow(Deadline deadline) {
        Supplier<Boolean> policies = cluster.readAhead(() -> policyList
                .filter(list -> hasItems(cluster.send(list, deadline)))
                .isPresent());
        Map<String, String> versions = new HashMap<>();
        cluster.list(
                Call.get(ApiResource.WEBHOOKS.all()).itemMetadataOnly(),
                Projection.of("metadata.name", "metadata.resourceVersion"),
                deadline,
                item -> versions.put(
                        Json.text(item.at("/metadata/name")), Json.text(item.at("/metadata/resourceVersion"))));
        versions.remove(registration);
        webhooks.getStore().list().stream()
                .filter(known -> !mutatesJobs(known))
                .forEach(known -> versions.remove(
                        known.getMetadata().getName(), known.getMetadata().getResourceVersion()));
        return !versions.isEmpty() || policies.get();
    }

    /** MutatingAdmissionPolicy has another version on each release, or none, so it is polled and not watched. */
    public void refresh() {
        mutatingPolicies = true;
        for (String version : POLICY_VERSIONS) {
            Call list = Call.get(ApiResource.of("admissionregistration.k8s.io/" + version, "mutatingadmissionpolicies")
                            .all())
                    .with("limit", "1")
                    .itemMetadataOnly();
            Reply reply = cluster.send(list, Deadline.after(Duration.ofSeconds(5)));
            if (!reply.notFound()) {
                policyList = Optional.of(list);
                mutatingPolicies = hasItems(reply);
                return;
            }
        }
        policyList = Optional.empty();
        mutatingPolicies = false;
    }

    private static boolean hasItems(Reply list) {
        return !list.ok() || !list.body().path("items").isEmpty();
    }

    /** Tells the name of each namespace on which the label arrives or changes. */
    public void onLabel(String key, Consumer<String> listener) {
        namespaces.addEventHandler(new ResourceEventHandler<Namespace>() {
            @Override
            public void onAdd(Namespace added) {}

            @Override
            public void onUpdate(Namespace before, Namespace after) {
                if (!Objects.equals(
                        before.getMetadata().getLabels().get(key),
                        after.getMetadata().getLabels().get(key))) {
                    listener.accept(after.getMetadata().getName());
                }
            }

            @Override
            public void onDelete(Namespace deleted, boolean unknown) {}
        });
    }

    @Override
    public Optional<Map<String, String>> labels(String namespace) {
        return current(namespaces)
                ? Optional.ofNullable(namespaces.getStore().getByKey(namespace))
                        .map(found -> found.getMetadata().getLabels())
                : Optional.empty();
    }

    @Override
    public boolean mayExist(String namespace) {
        return !namespaces.hasSynced() || namespaces.getStore().getByKey(namespace) != null;
    }

    /** Drops the annotations, the ownership and the CA bundles, which are most of an object. */
    private static <T extends HasMetadata> ItemStore<T> slimStore() {
        return new BasicItemStore<>(Cache::metaNamespaceKeyFunc) {
            @Override
            public @Nullable T put(String key, T object) {
                ObjectMeta whole = object.getMetadata();
                object.setMetadata(new ObjectMetaBuilder()
                        .withName(whole.getName())
                        .withResourceVersion(whole.getResourceVersion())
                        .withLabels(whole.getLabels())
                        .build());
                if (object instanceof MutatingWebhookConfiguration configuration) {
                    configuration.getWebhooks().forEach(webhook -> webhook.setClientConfig(null));
                }
                return super.put(key, object);
            }
        };
    }

    private boolean mutatesJobs(MutatingWebhookConfiguration configuration) {
        return !configuration.getMetadata().getName().equals(registration)
                && configuration.getWebhooks().stream()
                        .flatMap(webhook -> webhook.getRules().stream())
                        .anyMatch(ClusterCache::coversJobs);
    }

    private static boolean coversJobs(RuleWithOperations rule) {
        return !Collections.disjoint(rule.getApiGroups(), List.of("batch", "*"))
                && !Collections.disjoint(rule.getResources(), List.of("jobs", "jobs/*", "*", "*/*"));
    }

    private static boolean current(SharedIndexInformer<?> informer) {
        return informer.hasSynced() && informer.isWatching();
    }

    @Override
    public void close() {
        namespaces.close();
        webhooks.close();
    }
}
