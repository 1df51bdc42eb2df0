package dev.rejob.core.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.Ticket;
import dev.rejob.core.policy.Mode;
import dev.rejob.core.policy.Requester;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReviewCostTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    private static Update update(Job live, String image, boolean dryRun) {
        Job sent = new JobBuilder(live.json()).image(image).document();
        return new Update(live, sent, new Requester("deployer", "", List.of(), Map.of()), dryRun);
    }

    @ParameterizedTest
    @CsvSource({
        "RECREATE, shop:2, false, deployer, 10, BEGUN",
        "RECREATE, shop:2, false, deployer, -1, SWAP",
        "RECREATE, shop:2, false, other,    10, SWAP",
        "RECREATE, shop:2, true,  other,    10, PREVIEW",
        "RECREATE, shop:1, false, other,    10, QUICK",
        "KEEP,     shop:2, false, other,    10, QUICK",
        "REJECT,   shop:2, true,  other,    10, QUICK"
    })
    void onlyWhatMayStartASwapQueuesWithSwaps(
            Mode mode, String image, boolean dryRun, String holder, int validFor, ReviewCost effort) {
        Ticket ticket = new Ticket("swap-1", Digest.of(holder), "", NOW.plusSeconds(validFor));
        Job live = JobBuilder.job().document().withAnnotation(Markers.TICKET, ticket.encode());

        assertThat(ReviewCost.of(update(live, image, dryRun), NOW, () -> mode)).isEqualTo(effort);
    }

    @ParameterizedTest
    @CsvSource({"false, false, 429", "true, false, 429", "false, true, 403"})
    void aChangeThatFindsNoRoomIsNeverLeftToTheServer(boolean suspended, boolean dryRun, int code) {
        Job live = JobBuilder.job().spec("{suspend: " + suspended + "}").document();

        var answer = (Answer.Denied) Fallback.busy(update(live, "shop:2", dryRun), Duration.ofSeconds(7), NOW);

        assertThat(answer.status().code()).isEqualTo(code);
        assertThat(answer.retryAfter()).hasSeconds(dryRun ? 0 : 7);
        assertThat(answer.message()).contains("too many changes", "shop:1 -> shop:2");
    }
}
