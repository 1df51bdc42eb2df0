package dev.rejob.proof.property;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.Tier;
import dev.rejob.sandbox.ControlPlane;
import dev.rejob.sandbox.Sandbox;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The first changes of {@code scripts/property}: enough for a Job in each mode. */
@Order(14)
class AgreementIT {
    @ParameterizedTest
    @EnumSource
    void rejobAgreesWithTheServerAndShowsNoEnvValue(ControlPlane.Version version) {
        Trial trial = new Trial(Sandbox.shared(version), 1);
        trial.run(IntStream.rangeClosed(1, Tier.pick(140, 300) / Trial.CHANGES_PER_JOB));

        assertThat(trial.disagreements).isEmpty();
        assertThat(trial.leaks).isEmpty();
        assertThat(trial.tally.of("changes that the server found ACCEPTED")).isGreaterThan(20);
        assertThat(trial.tally.of("changes that the server found IMMUTABLE")).isGreaterThan(20);
        assertThat(trial.tally.of("searched: Events")).isPositive();
        assertThat(trial.tally.of("searched: log lines")).isGreaterThan(20);
    }
}
