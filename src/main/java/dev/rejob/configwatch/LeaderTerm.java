package dev.rejob.configwatch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.Workload;
import dev.rejob.core.watch.WorkloadName;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Fabric8Cluster;
import dev.rejob.kube.MetadataFeed;
import dev.rejob.kube.MetadataStreams;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;

/** The watches and the work of one leader, under one policy and setup. All that must outlast it is in the store. */
final class LeaderTerm implements AutoCloseable {
    private static final NextLook WHILE_NOT_LEADING = NextLook.after(Duration.ofSeconds(1));

    private final Reconciler reconciler;
    private final Tracker tracker;
    private final List<MetadataFeed> feeds = new ArrayList<>();
    private final MetadataStreams streams;

    LeaderTerm(Reconciler reconciler, Fabric8Cluster cluster, BooleanSupplier leading) {
        List<WorkloadName> known = new ArrayList<>(reconciler.recovery().targets());
        reconciler.store().targets(known::add);

        this.reconciler = reconciler;
        this.tracker = new Tracker(
                (target, memory) -> leading.getAsBoolean() ? reconciler.look(target, memory) : WHILE_NOT_LEADING);
        // No list would bring up those that have gone or opted out since the last term.
        known.forEach(target -> tracker.track(target, ""));
        this.streams = new MetadataStreams(cluster, "config-watch");
        reconciler.setup().scopes().forEach(this::addFeeds);
        feeds.forEach(MetadataFeed::follow);
    }

    boolean isFor(BaselineStore store, Policy policy) {
        return reconciler.setup().equals(store.setup())
                && reconciler.store().key().id().equals(store.key().id())
                && reconciler.policy().equals(policy);
    }

    int workloads() {
        return tracker.size();
    }

    long failures() {
        return tracker.failing() + feedsDown();
    }

    long feedsDown() {
        return feeds.stream().filter(feed -> !feed.open()).count();
    }

    private void addFeeds(String namespace) {
        BiPredicate<WorkloadName, WorkloadNotes> inScope =
                (target, memory) -> namespace.isEmpty() || target.namespace().equals(namespace);
        for (WorkloadName.Kind kind : WorkloadName.Kind.values()) {
            MetadataFeed.Listener listener = new MetadataFeed.Listener(
                    true,
                    () -> {},
                    (object, gone) -> seen(new Workload(kind, object), gone),
                    () -> tracker.wakeAll(inScope.and((target, memory) -> target.kind() == kind)));
            feeds.add(new MetadataFeed(streams, Call.get(ApiResource.of(kind).inOrAll(namespace)), listener));
        }
        for (ConfigSource.Kind kind : ConfigSource.Kind.values()) {
            if (kind != ConfigSource.Kind.SECRET || reconciler.setup().options().secrets()) {
                MetadataFeed.Listener listener = new MetadataFeed.Listener(
                        false, () -> {}, (object, gone) -> seen(kind, object), () -> tracker.wakeAll(inScope));
                feeds.add(
                        new MetadataFeed(streams, Call.get(ApiResource.of(kind).inOrAll(namespace)), listener));
            }
        }
    }

    private void seen(Workload workload, boolean gone) {
        WorkloadName target = workload.target();
        if (!gone
                && reconciler.setup().covers(target.namespace())
                && reconciler.interest(workload).any()) {
            tracker.track(target, workload.version(reconciler.store().key()));
        } else {
            tracker.recheck(target);
        }
    }

    private void seen(ConfigSource.Kind kind, ObjectNode object) {
        tracker.changed(new ConfigSource(
                kind, Json.text(object.at("/metadata/namespace")), Json.text(object.at("/metadata/name"))));
    }

    @Override
    public void close() {
        feeds.forEach(MetadataFeed::close);
        streams.close();
        tracker.close();
    }
}
