package dev.rejob.core.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SkipMarkTest {
    @ParameterizedTest
    @CsvSource({
        "podset-slice-size, true",
        "podset-slice-required-topology-constraints, true",
        "podset-required-topology, false"
    })
    void aJobWhoseSlicesKueueHoldsAgainstItsCompletionsCannotBeSkipped(String annotation, boolean refused) {
        String key = "kueue.x-k8s.io/" + annotation;
        Job job = JobBuilder.job()
                .podMetadata("{annotations: {" + key + ": '2'}}")
                .document();

        assertThat(SkipMark.obstacle(job).orElse(""))
                .isEqualTo(refused ? "Kueue refuses zero completions beside its annotation " + key : "");
    }
}
