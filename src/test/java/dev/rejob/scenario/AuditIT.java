package dev.rejob.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Sandbox;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** With the chart's {@code audit} value, Rejob says and records what it would do, and changes nothing. */
@Order(13)
class AuditIT {
    @Test
    void everyModeEndsInKubernetesOwnAnswerAndAWarning() {
        try (Sandbox sandbox =
                Sandbox.builder().singleProcess().set("audit=true").start()) {
            Map<String, String> forecasts =
                    Map.of("recreate", "replaced", "keep", "kept", "protect", "refused", "reject", "refused");
            forecasts.forEach((mode, forecast) -> {
                Site site = new Site(sandbox.namespace()).queue(JobBuilder.job(mode));
                site.kubelet.succeed(JobBuilder.NAME);
                String version = site.job().resourceVersion();

                Response response = site.setImage("shop:2");

                assertThat(response.status()).isEqualTo(422);
                assertThat(response.message()).startsWith("Job.batch \"migrate\" is invalid");
                assertThat(response.warnings())
                        .singleElement()
                        .asString()
                        .startsWith("audit: Job \"migrate\" would be " + forecast);
                assertThat(site.awaitEvent("Audited")).contains(forecast, mode, "shop:1 -> shop:2");
                assertThat(site.job().resourceVersion()).isEqualTo(version);
                assertThat(site.records()).isEmpty();
            });
            assertThat(sandbox.metric("rejob_decisions_total", "outcome=audited"))
                    .isEqualTo(4);
        }
    }
}
