package dev.rejob.configwatch;

import static dev.rejob.runs.backups.StoredFormatsTest.stored;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.watch.Baseline;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.DigestKey;
import dev.rejob.core.watch.Reading;
import dev.rejob.core.watch.Use;
import dev.rejob.core.watch.WorkloadName;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.KeySecret;
import dev.rejob.kube.Reply;
import dev.rejob.sandbox.Trees;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Release 0.1.0 wrote this baseline for a ConfigMap with {@code mode: slow}, under a key of 32 ones. */
class StoredBaselineTest {
    private static final WorkloadName JOB = new WorkloadName(WorkloadName.Kind.JOB, "shop", "setup");
    private static final ConfigSource SETTINGS = new ConfigSource(ConfigSource.Kind.CONFIGMAP, "shop", "settings");

    @Test
    void itIsFoundAndOpensWholeAndOnlyOtherContentIsAChange() {
        byte[] ones = new byte[DigestKey.BYTES];
        Arrays.fill(ones, (byte) 1);
        JsonNode map = stored("baseline");
        Map<String, JsonNode> objects = Map.of(
                "secrets/rejob-config-watch",
                Trees.of(Map.of("data", Map.of("key-v1", Base64.getEncoder().encodeToString(ones)))),
                "configmaps/" + map.at("/metadata/name").asText(),
                map,
                "configmaps",
                Trees.of(Map.of("items", List.of(map))));
        Cluster cluster = (call, deadline) ->
                new Reply(call, 200, objects.get(call.path().replace("/api/v1/namespaces/rejob/", "")));
        WatchApi api = new WatchApi(cluster);
        WatchSetup setup = new WatchSetup(
                new WatchOptions("rejob", "", List.of(), Set.of(), false, Duration.ZERO, false, null, null),
                Set.of(),
                "");
        DigestKey key = KeySecret.keyIn(
                api.find(ApiResource.SECRETS.one("rejob", WatchApi.NAME)).orElseThrow());
        BaselineStore store = new BaselineStore(api, setup, key, new HashMap<>());
        List<WorkloadName> targets = new ArrayList<>();

        store.targets(targets::add);
        Baseline baseline = store.read(JOB).baseline().orElseThrow();

        assertThat(targets).containsExactly(JOB);
        assertThat(baseline)
                .isEqualTo(new Baseline(
                        "19568a95-3504-4dc7-ab94-0e7384b7d1bd",
                        Instant.parse("2026-12-25T18:58:30Z"),
                        false,
                        false,
                        Map.of("configmap/settings", "934c9df0a0b96da27a0a99f66161831b")));
        assertThat(baseline.changed(reading("slow", store.key()))).isEmpty();
        assertThat(baseline.changed(reading("fast", store.key()))).containsExactly(SETTINGS);
    }

    private static Map<ConfigSource, Reading> reading(String mode, DigestKey key) {
        Use whole = new Use(true, Set.of(), true, Set.of());
        return Map.of(
                SETTINGS, Reading.of(SETTINGS, Optional.of(Trees.yaml("data: {mode: " + mode + "}")), whole, key));
    }
}
