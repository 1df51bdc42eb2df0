package dev.rejob.cli.scan;

import static dev.rejob.cli.Sample.JOB;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.JobBuilder;
import dev.rejob.cli.access.Session;
import dev.rejob.config.PolicyParser;
import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Settings;
import dev.rejob.kube.Reply;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SkipOutlookTest {
    private static final JobBuilder HOOK = JOB.with("/metadata/namespace", "shop")
            .with("/spec/template/metadata/labels", "{helm.sh/chart: shop-1.0.0}")
            .image("shop:1.0.0")
            .annotated("helm.sh/hook", "pre-upgrade");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            defaults: {run: when-changed}                                   | emptyDir: {}     | yes         | hook
            defaults: {run: always}                                         | emptyDir: {}     | yes         | hook
            defaults: {run: when-changed}                                   | csi: {driver: a} | no (volume) | hook
            rules: [{match: {names: migrate}, run: always}]                 | emptyDir: {}     | no (policy) | hook
            rules: [{match: {names: migrate}, run: when-changed}]           | emptyDir: {}     | yes         | version-labels
            rules: [{match: {names: migrate}, run: when-changed}]           | csi: {driver: a} | no (volume) | version-labels uncomparable-volume
            rules: [{match: {names: migrate}, run: once}]                   | csi: {driver: a} | yes         | ''
            rules: [{match: {names: migrate}, run: when-changed, ignoreChanges: [cosmetic, volume/data]}] | csi: {driver: a} | yes | ''
            """)
    void theOutlookIsForANamedJobAndTheRisksAreForThePolicyInForce(
            String policy, String volume, String outlook, String risks) throws InputException {
        Job job = new Job(HOOK.with("/spec/template/spec/volumes", "[{name: data, %s}]".formatted(volume))
                .json());
        Settings settings = PolicyParser.parse(InputFile.of("policy", policy))
                .resolve(JobRequest.subjectOf(job, Requester.NOBODY, Map.of()));

        assertThat(SkipOutlook.of(job, settings, Optional.empty(), RiskTest.INSTALLED))
                .hasToString(outlook);
        assertThat(Risk.of(job, settings, RiskTest.INSTALLED).stream()
                        .map(Risk::toString)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(risks);
    }

    @Test
    void aRowIsPrintedWithItsOutlookAndWithoutItsSettings() {
        Job job = new Job(HOOK.image("shop:latest").json());
        Session session = new Session((call, deadline) -> new Reply(call, 200, Json.object()), "shop", () -> {});

        JsonNode row = Json.tree(ScanReport.Row.of(job, Optional.empty(), session, RiskTest.INSTALLED));

        assertThat(row.fieldNames())
                .toIterable()
                .containsExactlyInAnyOrder(
                        "namespace",
                        "name",
                        "status",
                        "skippable",
                        "whyNotSkippable",
                        "policy",
                        "risks",
                        "problems",
                        "noEffect");
        assertThat(row.path("skippable")).hasToString("false");
        assertThat(row.path("whyNotSkippable").asText()).startsWith("The image shop:latest");
    }
}
