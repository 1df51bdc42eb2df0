package dev.rejob.runs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Json;
import dev.rejob.core.run.RunKey;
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
final class FailedKeys {

    private static final int MOST_SERIES = 200;
    private static final int MOST_OF_A_NAMESPACE = 20;

    private final MultiGauge gauge;

    private final Map<String, RunKey> failed = new TreeMap<>();

    FailedKeys(MeterRegistry meters) {
        gauge = MultiGauge.builder("rejob.run.failed")
                .description(
                        "1 for a key whose last run failed. The series without a key counts those beyond the bound.")
                .register(meters);
    }

    /** Takes a JobRun's metadata, from the watch or else from a list. */
    synchronized void seen(String name, JsonNode metadata, boolean gone, boolean watched) {
        boolean changed = failed.remove(name) != null;
        if (!gone && metadata.path("labels").has(JobRuns.FAILED)) {
            String key = Text.clip(Json.text(metadata.path("annotations").path(JobRuns.FAILED)), 253);
            failed.put(name, new RunKey(Json.text(metadata.path("namespace")), key));
            changed = true;
        }
        if (watched && changed) {
            publish(gauge, failed.values());
        }
    }

    /** The gauge stays as it is until the list is whole. */
    synchronized void listBegins() {
        failed.clear();
    }

    synchronized void listEnded() {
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
}
