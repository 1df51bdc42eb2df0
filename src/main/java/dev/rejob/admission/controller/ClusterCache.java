package dev.rejob.admission.controller;

import dev.rejob.core.decision.Facts;
import dev.rejob.core.decision.RunFacts;
import dev.rejob.core.decision.Update;
import dev.rejob.core.policy.Settings;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Reply;
import dev.rejob.runs.RunStore;
import dev.rejob.runs.backups.Records;
import dev.rejob.runs.swap.ClusterFacts;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfigurationBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.RuleWithOperations;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Two watched facts that spare a rejection every call to the API server. While a watch is down they are read afresh or
 * assumed at their worst, and no deletion ever rests on them.
 */
public final class ClusterCache implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(ClusterCache.class);
    private static final List<String> POLICY_VERSIONS = List.of("v1", "v1beta1", "v1alpha1");

    /** An informer holds a page whole, a few times over, and annotations alone can take 256 KiB an object. */
    private static final long PAGE = 16;

    private final Cluster cluster;
    private final String registration;
    private final SharedIndexInformer<Namespace> namespaces;
    private final SharedIndexInformer<MutatingWebhookConfiguration> webhooks;
    private volatile boolean mutatingPolicies = true;

    public ClusterCache(KubernetesClient client, Cluster cluster, String registration) {
        this.cluster = cluster;
        this.registration = registration;
        namespaces = client.namespaces().withLimit(PAGE).runnableInformer(0).itemStore(storeOf(ClusterCache::labelsOf));
        webhooks = client.admissionRegistration()
                .v1()
                .mutatingWebhookConfigurations()
                .withLimit(PAGE)
                .runnableInformer(0)
                .itemStore(storeOf(ClusterCache::rulesOf));
        for (SharedIndexInformer<?> informer : List.of(namespaces, webhooks)) {
            informer.exceptionHandler((started, fault) -> {
                        LOG.debugf("A watch will be tried again: %s", fault.getMessage());
                        return true;
                    })
                    .start();
        }
    }

    /** The given facts, but for those that are known here. */
    public ClusterFacts over(Records records, RunStore runs, Update update, Deadline deadline) {
        return new ClusterFacts(cluster, records, update, deadline) {
            @Override
            public Facts.Namespace cachedNamespace() {
                return labels(update.live().namespace())
                        .map(labels -> new Facts.Namespace(labels, false))
                        .orElseGet(this::namespace);
            }

            @Override
            protected RunFacts lookUpRuns(Settings settings) {
                return runs.lookUp(update, settings, this, deadline);
            }

            @Override
            public boolean othersMayMutate() {
                return mutatingPolicies
                        || !current(webhooks)
                        || webhooks.getStore().list().stream().anyMatch(ClusterCache.this::mutatesJobs);
            }
        };
    }

    /** MutatingAdmissionPolicy has another version on each release, or none, so it is polled and not watched. */
    public void refresh() {
        mutatingPolicies = true;
        for (String version : POLICY_VERSIONS) {
            Call call = Call.get(ApiResource.of("admissionregistration.k8s.io/" + version, "mutatingadmissionpolicies")
                    .all());
            Reply reply =
                    cluster.send(call.with("limit", "1").itemMetadataOnly(), Deadline.after(Duration.ofSeconds(5)));
            if (!reply.notFound()) {
                mutatingPolicies = !reply.ok() || !reply.body().path("items").isEmpty();
                return;
            }
        }
        mutatingPolicies = false;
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

    /** Read afresh if the watch does not have them. */
    public Map<String, String> labels(String namespace, Deadline deadline) {
        return labels(namespace).orElseGet(() -> cluster.namespaceLabels(namespace, deadline));
    }

    public Optional<Map<String, String>> labels(String namespace) {
        return current(namespaces)
                ? Optional.ofNullable(namespaces.getStore().getByKey(namespace))
                        .map(found -> found.getMetadata().getLabels())
                : Optional.empty();
    }

    public boolean mayExist(String namespace) {
        return !namespaces.hasSynced() || namespaces.getStore().getByKey(namespace) != null;
    }

    private static <T extends HasMetadata> ItemStore<T> storeOf(UnaryOperator<T> slim) {
        return new BasicItemStore<>(Cache::metaNamespaceKeyFunc) {
            @Override
            public @Nullable T put(String key, T whole) {
                return super.put(key, slim.apply(whole));
            }
        };
    }

    private static Namespace labelsOf(Namespace whole) {
        return new NamespaceBuilder()
                .withNewMetadata()
                .withName(whole.getMetadata().getName())
                .withResourceVersion(whole.getMetadata().getResourceVersion())
                .withLabels(whole.getMetadata().getLabels())
                .endMetadata()
                .build();
    }

    /** Without the annotations and CA bundles, which are most of it. */
    private static MutatingWebhookConfiguration rulesOf(MutatingWebhookConfiguration whole) {
        return new MutatingWebhookConfigurationBuilder()
                .withNewMetadata()
                .withName(whole.getMetadata().getName())
                .withResourceVersion(whole.getMetadata().getResourceVersion())
                .endMetadata()
                .addNewWebhook()
                .withRules(whole.getWebhooks().stream()
                        .flatMap(webhook -> webhook.getRules().stream())
                        .toList())
                .endWebhook()
                .build();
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
