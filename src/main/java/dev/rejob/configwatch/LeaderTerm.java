package dev.rejob.configwatch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.DigestKey;
import dev.rejob.core.watch.WatchSettings;
import dev.rejob.core.watch.Workload;
import dev.rejob.core.watch.WorkloadName;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.MetadataFeed;
import dev.rejob.kube.MetadataStreams;
import dev.rejob.runs.backups.Records;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** The watches and the work of one leader, under one policy and setup. All that must outlast it is in the store. */
final class LeaderTerm implements AutoCloseable {
    private final WatchSetup setup;
    private final Policy policy;
    private final DigestKey key;
    private final Tracker tracker;
    private final List<MetadataFeed> feeds = new ArrayList<>();
    private final MetadataFeed.Shared shared;

    LeaderTerm(
            WatchApi api,
            MetadataStreams streams,
            WatchSetup setup,
            Policy policy,
            BaselineStore store,
            WatchReporter reports,
            BooleanSupplier leading) {
        List<WorkloadName> known = new ArrayList<>(
                RerunRecovery.targets(new Records(api.cluster(), setup.options().home())));
        store.targets(known::add);

        this.setup = setup;
        this.policy = policy;
        this.key = store.key();
        this.tracker = new Tracker(new Reconciler(api, setup, policy, store, reports, leading));
        // No list would bring up those that have gone or opted out since the last term.
        known.forEach(target -> tracker.track(target, ""));
        this.shared = new MetadataFeed.Shared(api.cluster(), streams, "config-watch");
        setup.scopes().forEach(this::addFeeds);
        feeds.forEach(MetadataFeed::follow);
    }

    boolean isFor(WatchSetup currentSetup, DigestKey currentKey, Policy currentPolicy) {
        return setup.equals(currentSetup) && key.id().equals(currentKey.id()) && policy.equals(currentPolicy);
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
        Predicate<WorkloadName> inScope =
                target -> namespace.isEmpty() || target.namespace().equals(namespace);
        for (WorkloadName.Kind kind : WorkloadName.Kind.values()) {
            MetadataFeed.Listener listener = new MetadataFeed.Listener(
                    true,
                    (object, gone) -> seen(new Workload(kind, object), gone),
                    () -> tracker.wakeAll(inScope.and(target -> target.kind() == kind), true));
            feeds.add(new MetadataFeed(shared, ApiResource.of(kind).inOrAll(namespace), "", listener));
        }
        for (ConfigSource.Kind kind : ConfigSource.Kind.values()) {
            if (kind != ConfigSource.Kind.SECRET || setup.options().secrets()) {
                MetadataFeed.Listener listener = new MetadataFeed.Listener(
                        false, (object, gone) -> seen(kind, object), () -> tracker.wakeAll(inScope, false));
                feeds.add(new MetadataFeed(shared, ApiResource.of(kind).inOrAll(namespace), "", listener));
            }
        }
    }

    private void seen(Workload workload, boolean gone) {
        WorkloadName target = workload.target();
        if (!gone
                && setup.covers(target.namespace())
                && WatchSettings.of(policy, workload.subject(Map.of())).any()) {
            tracker.track(target, workload.version(key));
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
        shared.close();
        tracker.close();
    }
}
