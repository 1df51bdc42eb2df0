package dev.rejob.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeLimitTest {

    @ParameterizedTest
    @CsvSource({"0s, 0", "90s, 90", "1h30m, 5400", "2d, 172800", "1d1s, 86401"})
    void readsUnitsInFallingOrder(String text, long seconds) {
        assertThat(new TimeLimit().convert(text)).hasSeconds(seconds);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "90", "30m1h", "-1s", "12345678d"})
    void refusesAnythingElse(String text) {
        assertThatThrownBy(() -> new TimeLimit().convert(text)).hasMessageContaining("such as 90s");
    }
}
