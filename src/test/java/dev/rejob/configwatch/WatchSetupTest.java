package dev.rejob.configwatch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.kube.Cluster;
import dev.rejob.kube.Reply;
import dev.rejob.sandbox.Trees;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WatchSetupTest {
    @ParameterizedTest
    @CsvSource({"shop, true", "private, false", "kube-system, false", "home, false", "added, false"})
    void anEditedSelectorCanAddExclusionsAndLiftNone(String namespace, boolean covered) {
        Cluster cluster = (call, deadline) -> new Reply(call, 200, Trees.yaml("""
                webhooks:
                  - namespaceSelector:
                      matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [added]}]
                """));
        var options = new WatchOptions(
                "home",
                "zzz-rejob",
                List.of(namespace),
                Set.of("private", "kube-system", "home"),
                false,
                Duration.ZERO,
                false,
                null,
                null);

        WatchSetup setup = WatchSetup.read(new WatchApi(cluster), options);

        assertThat(setup.covers(namespace)).isEqualTo(covered);
        assertThat(setup.scopes()).isEqualTo(covered ? List.of(namespace) : List.of());
    }
}
