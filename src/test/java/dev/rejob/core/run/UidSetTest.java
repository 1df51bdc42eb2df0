package dev.rejob.core.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UidSetTest {
    private static List<ObjectRef> objects(int from, int to, int perSecond) {
        return IntStream.range(from, to)
                .mapToObj(i -> new ObjectRef("", "uid-" + i, Instant.EPOCH.plusSeconds(i / perSecond)))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 5000})
    void theLossOfOneAmongThousandsShowsAndTheSetStaysSmall(int perSecond) {
        UidSet set = UidSet.of(objects(0, 3000, perSecond));

        assertThat(set.isWholeIn(objects(0, 3000, perSecond))).isTrue();
        assertThat(set.isWholeIn(objects(1, 3000, perSecond))).isFalse();
        assertThat(set.isWholeIn(objects(0, 2999, perSecond))).isFalse();
        assertThat(set.toString()).hasSizeLessThan(1000);
    }

    @Test
    void aNewObjectIsNoMemberEvenWithinTheSecond() {
        UidSet set = UidSet.of(objects(0, 3, 10));

        assertThat(set.isWholeIn(objects(0, 20, 10))).isTrue();
        assertThat(objects(3, 20, 10)).noneMatch(set::mayInclude);
    }
}
