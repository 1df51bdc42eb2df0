package dev.rejob.core.diff;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextTest {
    @ParameterizedTest
    @CsvSource({"PT-1S, 0s", "PT119S, 119s", "PT2M, 2m", "PT119M, 119m", "PT2H, 2h", "PT47H, 47h", "P2D, 2d"})
    void anAgeTakesTheLargestUnitOfWhichThereAreTwo(Duration age, String text) {
        assertThat(Text.age(age)).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource({"12345678, 12345678", "123456789, 12345...", "1234\uD83D\uDE00789, 1234..."})
    void aTextIsCutOnlyIfItIsTooLongAndNeverInsideACharacter(String text, String clipped) {
        assertThat(Text.clip(text, 8)).isEqualTo(clipped);
    }

    @Test
    void aWordThatAShellWouldReadIsQuoted() {
        assertThat(Text.shellWord("a/b=c")).isEqualTo("a/b=c");
        assertThat(Text.shellWord("it's *")).isEqualTo("'it'\\''s *'");
    }

    @Test
    void aPairOfSurrogatesStaysAndHalfOfOneIsEscaped() {
        String pair = Character.toString(0x1F600);
        assertThat(Text.plain(pair + "$1" + pair.charAt(1) + Character.toString(0xE0041)))
                .isEqualTo(pair + "$1\\ude00\\ue0041");
    }
}
