package dev.rejob.runs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.run.RunKey;
import dev.rejob.sandbox.Trees;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FailedKeysTest {
    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final MultiGauge gauge = MultiGauge.builder("failed").register(meters);

    @Test
    void aNamespaceFullOfFailuresHidesNoOtherAndTheRestIsCounted() {
        FailedKeys.publish(
                gauge,
                Stream.concat(keys(5000, i -> "queue"), keys(1, i -> "shop")).toList());

        assertThat(meters.get("failed").tag("run_namespace", "queue").gauges()).hasSize(20);
        assertThat(meters.get("failed").tag("run_namespace", "shop").gauge().value())
                .isEqualTo(1);
        assertThat(meters.get("failed").tag("key", "").gauge().value()).isEqualTo(4980);
    }

    @Test
    void theSeriesAreBoundedAndGoWithTheirFailures() {
        FailedKeys.publish(gauge, keys(5000, i -> "team-" + i).toList());
        assertThat(meters.getMeters()).hasSize(201);

        FailedKeys.publish(gauge, List.of());
        assertThat(meters.get("failed").gauges()).singleElement().matches(rest -> rest.value() == 0);
    }

    @Test
    void aListThatBrokeOffLeavesNothingBehind() {
        FailedKeys failed = new FailedKeys(meters);
        JsonNode metadata = Trees.yaml(
                "{namespace: shop, labels: {rejob.dev/failed: 'true'}, annotations: {rejob.dev/failed: old}}");
        failed.listBegins();
        failed.seen("shop/old", metadata, false, false);

        failed.listBegins();
        failed.listEnded();

        assertThat(meters.find("rejob.run.failed").tag("key", "old").gauges()).isEmpty();
    }

    private static Stream<RunKey> keys(int count, Function<Integer, String> namespace) {
        return IntStream.range(0, count).mapToObj(i -> new RunKey(namespace.apply(i), "job-" + i));
    }
}
