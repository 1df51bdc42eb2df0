package dev.rejob.core.watch;

import static dev.rejob.core.watch.WatchSamples.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.core.policy.Policy;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BrokenRerunTest {
    /** The pod requires {@code base}. It can do without {@code extra}, whose change the rerun was for, and {@code spare}. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # mode   | watched        | TTL | older than the swap | newer | objection
            recreate | true           |     | base extra spare    |       |
            recreate | true           |     | base extra          |       |
            recreate | true           |     | base extra          | spare |
            recreate | true           | 61  | base extra          |       |
            recreate | true           | 60  | base extra          |       | may have run
            recreate | true           |     | base spare          |       | configmap/extra has been deleted
            recreate | true           |     | extra spare         |       | configmap/base has been deleted
            recreate | true           |     | extra               | base  | configmap/base has been deleted
            recreate | true           |     | base                | extra | configmap/extra has been deleted
            recreate | configmap/base |     | base extra          |       | no longer runs it again
            recreate | false          |     | base extra          |       | no longer runs it again
            keep     | true           |     | base extra          |       | no longer runs it again
            """)
    void aMinuteLater(String mode, String watched, Integer ttl, String older, String newer, String objection) {
        Workload old = new Workload(WorkloadName.Kind.JOB, WatchSamples.object("""
                metadata: {namespace: shop, name: setup, annotations: {rejob.dev/on-change: %s, rejob.dev/watch-config: '%s'}},
                spec: {ttlSecondsAfterFinished: %s, template: {spec: {containers: [{envFrom: [
                  {configMapRef: {name: base}},
                  {configMapRef: {name: extra, optional: true}},
                  {configMapRef: {name: spare, optional: true}}]}]}}}
                """.formatted(mode, watched, ttl)));
        WatchSettings interest = WatchSettings.of(Policy.NONE, old.subject(Map.of()));
        Map<ConfigSource, Instant> created = new HashMap<>();
        Stream.of(older.split(" ")).forEach(name -> created.put(WatchSamples.configMap(name), NOON.minusSeconds(9)));
        Stream.ofNullable(newer).forEach(name -> created.put(WatchSamples.configMap(name), NOON.plusSeconds(9)));

        Optional<String> found = new BrokenRerun(old, "configmap/extra, configmap/spare-2 changed", NOON)
                .objection(interest, interest.uses(old, false), created, NOON.plusSeconds(60));

        if (objection == null) {
            assertThat(found).isEmpty();
        } else {
            assertThat(found).get().asString().contains(objection);
        }
    }
}
