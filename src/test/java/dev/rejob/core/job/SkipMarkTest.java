package dev.rejob.core.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import org.junit.jupiter.api.Test;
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

    @Test
    void theMarkKeepsItsShapeAndOneWithoutAPolicyOpens() {
        Job job = JobBuilder.job().spec("{completions: 3}").document();
        Job skipped = SkipMark.skip(job, "u1", "run: once", "a note");
        String mark =
                "{'v':1,'note':'a note','uid':'u1','policy':'run: once','spec':{'completions':3}}".replace('\'', '"');
        Job older = skipped.withAnnotation(Markers.SKIPPED, mark.replace("\"policy\":\"run: once\",", ""));

        assertThat(skipped.annotation(Markers.SKIPPED)).contains(mark);
        assertThat(SkipMark.policy(older)).isEmpty();
        assertThat(SkipMark.standsFor(older)).isEqualTo("u1");
        assertThat(SkipMark.undo(older).spec()).isEqualTo(job.spec());
    }
}
