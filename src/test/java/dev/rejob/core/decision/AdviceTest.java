package dev.rejob.core.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdviceTest {

    @ParameterizedTest
    @ValueSource(
            strings = {"/metadata/labels", "/spec/template/metadata/labels", "/spec/template/metadata/annotations"})
    void aSettingIsMisplacedUnlessTheJobHasItToo(String place) {
        JobBuilder job = JobBuilder.job().with(place, "{rejob.dev/run: once}");

        assertThat(Advice.misplacedSettings(job.document()))
                .containsExactly(
                        "rejob.dev/run has no effect where it is. Put it in the Job's own metadata.annotations.");
        assertThat(Advice.misplacedSettings(job.setting("run", "once").document()))
                .isEmpty();
    }

    @Test
    void aCommandQuotesWhatAShellWouldActOn() {
        assertThat(Advice.rejob("forget", "shop", "a $(b)")).isEqualTo("rejob forget -n shop 'a $(b)'");
    }
}
