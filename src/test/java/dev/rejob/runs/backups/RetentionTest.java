package dev.rejob.runs.backups;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.runs.backups.RecordHeader.State;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RetentionTest {
    private static final Instant NOW = Instant.parse("2026-06-01T00:00:00Z");
    private final Retention retention = new Retention(2, Duration.ofDays(30));

    private static RecordHeader header(String job, State state, Duration age) {
        return new RecordHeader(job + "-" + age, state, "shop", job, NOW.minus(age), NOW, "", "", "", "", "");
    }

    private static List<RecordHeader> done(String job, Duration step) {
        return IntStream.rangeClosed(1, 5)
                .mapToObj(i -> header(job, State.DONE, step.multipliedBy(i)))
                .toList();
    }

    @Test
    void keepsTheNewestOfEachJob() {
        List<RecordHeader> slow = done("slow", Duration.ofDays(1));
        List<RecordHeader> fast = done("fast", Duration.ofMinutes(1));

        assertThat(retention.expired(Stream.concat(fast.stream(), slow.stream()).toList(), NOW))
                .containsExactly(fast.get(2), fast.get(3), fast.get(4), slow.get(2), slow.get(3), slow.get(4));
    }

    @ParameterizedTest
    @EnumSource(names = {"UNFINISHED", "DISMISSED"})
    void onlyAgeRemovesTheRecordOfAMissingJob(State state) {
        RecordHeader recent = header("a", state, Duration.ofDays(29));
        RecordHeader old = header("a", state, Duration.ofDays(31));

        assertThat(retention.expired(
                        Stream.concat(done("a", Duration.ofDays(1)).stream(), Stream.of(recent, old))
                                .toList(),
                        NOW))
                .contains(old)
                .doesNotContain(recent);
    }

    @Test
    void manyJobNamesAreBoundedToo() {
        List<RecordHeader> records = IntStream.range(0, Retention.IN_ALL + 7)
                .mapToObj(i -> header("job" + i, State.DONE, Duration.ofSeconds(i)))
                .toList();

        assertThat(retention.expired(records, NOW)).isEqualTo(records.subList(Retention.IN_ALL, records.size()));
    }
}
