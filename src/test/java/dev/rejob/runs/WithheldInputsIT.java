package dev.rejob.runs;

import static dev.rejob.runs.Neighbours.named;
import static dev.rejob.runs.RunSite.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.LongTier;
import dev.rejob.sandbox.Sandbox;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** With the chart value {@code readInputs: false}. */
@LongTier
class WithheldInputsIT {
    @Test
    void aJobThatReadsASecretRunsEveryTimeAndOneThatReadsNoneIsStillSkipped() {
        JobBuilder reader = job("when-changed").container("{envFrom: [{secretRef: {name: database}}]}");
        JobBuilder plain = named(job("when-changed"), "setup").image("setup:1");
        try (Sandbox sandbox = Sandbox.builder()
                        .singleProcess()
                        .set("readInputs=false")
                        .start();
                RunSite site = new RunSite(sandbox.namespace())) {
            site.namespace.apply("{apiVersion: v1, kind: Secret, metadata: {name: database}, stringData: {URL: a}}");

            Stream.of(reader, plain, plain).forEach(site::again);
            String reason = String.join(" ", site.again(reader).warnings());

            assertThat(site.images()).containsExactly("shop:1", "setup:1", "shop:1");
            assertThat(reason).contains("database");
            assertThat(sandbox.api()
                            .as(Sandbox.ACCOUNT)
                            .get(site.namespace.path("secrets/database"))
                            .status())
                    .isEqualTo(403);
        }
    }
}
