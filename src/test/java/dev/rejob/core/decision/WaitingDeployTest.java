package dev.rejob.core.decision;

import static dev.rejob.core.decision.DecisionScenario.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.core.run.WaitingDeploy;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WaitingDeployTest {
    /** kubectl and Helm retry ten times. Several clients with one change may do so sooner than one could. */
    @ParameterizedTest
    @CsvSource({"9, 120, true", "10, 119, true", "10, 120, false"})
    void aDeployIsExpectedBackUntilItsRetriesAndTheirTimeAreUsedUp(int tries, int waited, boolean expected) {
        Update update = DecisionScenario.of("sent: {image: 'shop:2'}").update();
        Duration delay = Duration.ofSeconds(12);
        WaitingDeploy note = DecisionScenario.noteOf(update, 0).orElseThrow();
        for (int i = 1; i < tries; i++) {
            note = note.sentAway(NOW, delay).orElseThrow();
        }

        assertThat(note.sentAway(NOW.plusSeconds(waited), delay).map(WaitingDeploy::since))
                .isEqualTo(expected ? Optional.of(NOW) : Optional.empty());
    }
}
