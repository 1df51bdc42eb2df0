package dev.rejob.core.decision;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DoctorProbeTest {

    @ParameterizedTest
    @CsvSource({"true, doctor, true", "false, doctor, false", "true, other, false"})
    void onlyAMarkedDryRunIsAProbe(boolean dryRun, String annotation, boolean probe) {
        Update update = DecisionScenario.of("dryRun: %s, sent: {%s: 'true'}".formatted(dryRun, annotation))
                .update();

        assertThat(DoctorProbe.is(update)).isEqualTo(probe);
    }

    @Test
    void theAccountIsReadBackBehindTheServersPreamble() {
        var controllerInfo = new DoctorProbe.ControllerInfo("1.2.3", "digest", true, false);
        String message = relayed(DoctorProbe.answer(controllerInfo));

        assertThat(DoctorProbe.controllerInfo(message)).contains(controllerInfo);
        assertThat(DoctorProbe.fallback(message)).isEmpty();
        assertThat(DoctorProbe.controllerInfo("denied by another webhook")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aFallbackGivesNoAccount(Fallback fallback) {
        String message = relayed(DoctorProbe.answer(fallback));

        assertThat(DoctorProbe.fallback(message)).contains(fallback);
        assertThat(DoctorProbe.controllerInfo(message)).isEmpty();
    }

    @Test
    void theExpiryIsFoundAmongOtherWarnings() {
        assertThat(DoctorProbe.expiry(List.of("other", DoctorProbe.expiryWarning(DecisionScenario.NOW))))
                .contains(DecisionScenario.NOW);
    }

    private static String relayed(Answer answer) {
        return "admission webhook denied the request: " + ((Answer.Denied) answer).message();
    }
}
