package dev.rejob.cli.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.cli.access.JobEvent;
import dev.rejob.core.job.Json;
import dev.rejob.sandbox.Trees;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class AuditSummaryTest {
    @Test
    void countsRequestsAndJobs() {
        AuditSummary summary = AuditSummary.of(List.of(
                event("a", "waiting", 60), event("a", "waiting", 0), event("b", "refused", 30), event("c", "", -60)));

        assertThat(Json.tree(summary)).isEqualTo(Trees.yaml("""
                since: "1970-01-01T00:00:00Z"
                outcomes: [{outcome: refused, requests: 1, jobs: [shop/b]}, {outcome: waiting, requests: 2, jobs: [shop/a]}]
                """));
    }

    private static JobEvent event(String job, String action, int second) {
        return new JobEvent("shop", job, "Normal", "Audited", action, "", Instant.ofEpochSecond(second));
    }
}
