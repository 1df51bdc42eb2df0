package dev.rejob.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Json;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunResult;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.MetadataFeed;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The gauge of the keys whose last run failed. It follows a mark on the JobRuns, so it outlasts Jobs and restarts. */
public final class FailedKeys implements AutoCloseable {
    /** A label to select by, and an annotation that holds the key. */
    private static final String MARK = "rejob.dev/failed";

    private static final int MOST_SERIES = 200;
    private static final int MOST_OF_A_NAMESPACE = 20;

    private final MultiGauge gauge;
    private final MetadataFeed feed;
    private final Map<String, RunKey> failed = new TreeMap<>();
    private final Map<String, RunKey> listed = new HashMap<>();

    FailedKeys(MetadataFeed.Shared shared, MeterRegistry meters) {
        gauge = MultiGauge.builder("rejob.run.failed")
                .description(
                        "1 for a key whose last run failed. The series without a key counts those beyond the bound.")
                .register(meters);
        feed = new MetadataFeed(
                shared, ApiResource.JOB_RUNS.all(), MARK, new MetadataFeed.Listener(true, this::seen, this::listEnded));
        feed.follow();
    }

    /** The JobRun with the mark that goes with this memory. */
    public static JobRuns.Stored marked(JobRuns.Stored stored, RunMemory memory) {
        ObjectNode others = stored.others().deepCopy();
        others.forEach(field -> Json.remove(field, List.of(MARK)));
        if (memory.latestIs(RunResult.State.Failed)) {
            Json.objectAt(others, "labels").put(MARK, "true");
            Json.objectAt(others, "annotations").put(MARK, memory.key());
        }
        return new JobRuns.Stored(
                stored.key(), stored.memory(), stored.uid(), stored.resourceVersion(), others, stored.laterFormat());
    }

    private synchronized void seen(ObjectNode object, boolean gone) {
        JsonNode metadata = object.path("metadata");
        RunKey key = new RunKey(
                Json.text(metadata.path("namespace")),
                Text.clip(Json.text(metadata.path("annotations").path(MARK)), 253));
        (feed.open() ? failed : listed)
                .compute(key.namespace() + "/" + Json.text(metadata.path("name")), (name, was) -> gone ? null : key);
        if (feed.open()) {
            publish(gauge, failed.values());
        }
    }

    private synchronized void listEnded() {
        failed.clear();
        failed.putAll(listed);
        listed.clear();
        publish(gauge, failed.values());
    }

    /** One namespace's failures do not crowd out another's. */
    static void publish(MultiGauge gauge, Collection<RunKey> keys) {
        Map<String, Integer> counts = new HashMap<>();
        List<MultiGauge.Row<?>> rows = new ArrayList<>();
        for (RunKey key : keys) {
            if (counts.merge(key.namespace(), 1, Integer::sum) <= MOST_OF_A_NAMESPACE && rows.size() < MOST_SERIES) {
                // Prometheus gives each series the label "namespace" of the pod that it was scraped from.
                rows.add(MultiGauge.Row.of(Tags.of("run_namespace", key.namespace(), "key", key.key()), 1));
            }
        }
        rows.add(MultiGauge.Row.of(Tags.of("run_namespace", "", "key", ""), keys.size() - rows.size()));
        gauge.register(rows, true);
    }

    @Override
    public void close() {
        feed.close();
    }
}
