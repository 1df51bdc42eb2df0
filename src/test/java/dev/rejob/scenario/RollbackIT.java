package dev.rejob.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.JobBuilder;
import dev.rejob.SideBySide;
import dev.rejob.Tier;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Wait;
import java.io.ByteArrayInputStream;
import java.util.Base64;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Case 16: the new Job fails, and {@code helm upgrade --atomic} rolls back. */
class RollbackIT {
    @TestFactory
    Stream<DynamicTest> case16TheOldTemplateRunsAgainOrStaysAndTheFailureIsOnRecord() {
        // Helm 3 takes a minute to believe that a Job has failed. A shorter timeout would race with this test.
        Client helm = Tier.pick(Client.HELM_4, Client.HELM_3);
        return SideBySide.each(Stream.of("recreate", "keep"), onRevert -> {
            JobBuilder manifest = JobBuilder.job("recreate").setting("on-revert", onRevert);
            Site site = Site.completed(helm, manifest);

            var upgrade = helm.command(site.namespace, manifest.image("shop:2"))
                    .async("--atomic", "--wait-for-jobs", "--timeout=2m");
            site.awaitEvent("Recreated");
            site.kubelet.fail(JobBuilder.NAME, 42, "no such column");

            if (onRevert.equals("recreate")) {
                Wait.until("the rollback", () -> site.events("Recreated").count() == 2);
                site.kubelet.succeed(JobBuilder.NAME);
                assertThat(upgrade.join().stderr()).contains("an earlier template that runs again");
            } else {
                assertThat(upgrade.join().stderr())
                        .contains("an earlier template that does not run again", "has been rolled back");
            }
            assertThat(site.image()).isEqualTo("shop:1");
            assertThat(site.job().runsNoPod()).isEqualTo(onRevert.equals("keep"));
            site.deploy(helm, manifest.image("shop:3")).orThrow();

            assertThat(site.runs()).isEqualTo(4);
            assertThat(site.records().stream().map(RollbackIT::content))
                    .anyMatch(record -> record.contains("\"code\":42") && record.contains("no such column"));
        });
    }

    private static String content(JsonNode secret) {
        byte[] packed =
                Base64.getDecoder().decode(secret.at("/data/record.json.gz").asText());
        return Io.call(() -> new String(new GZIPInputStream(new ByteArrayInputStream(packed)).readAllBytes(), UTF_8));
    }

    @Test
    void aJobThatWasDeletedAndInstalledAgainHasNoEarlierTemplates() {
        JobBuilder manifest = JobBuilder.job("recreate").setting("on-revert", "keep");
        Site site = new Site().queue(manifest);
        site.kubelet.succeed(JobBuilder.NAME);
        site.apply(manifest.image("shop:2")).orThrow();
        site.apply(manifest.image("shop:3")).orThrow();
        assertThat(site.apply(manifest).stderr()).contains("kept on a revert");
        site.namespace.kubectl().ok("delete", "job/migrate");

        site.queue(manifest).apply(manifest.image("shop:2")).orThrow();

        assertThat(site.image()).isEqualTo("shop:2");
    }
}
