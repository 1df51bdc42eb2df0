package dev.rejob.cli.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.core.decision.Outcome;
import dev.rejob.core.job.Json;
import dev.rejob.sandbox.Trees;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class AuditSummaryTest {
    @Test
    void countsRequestsAndJobs() {
        AuditSummary summary = AuditSummary.of(List.of(
                new AuditSummary.Audited("shop/a", Outcome.WAITING, Optional.of(Instant.ofEpochSecond(60))),
                new AuditSummary.Audited("shop/a", Outcome.WAITING, Optional.of(Instant.EPOCH)),
                new AuditSummary.Audited("shop/b", Outcome.REFUSED, Optional.empty())));

        assertThat(Json.tree(summary)).isEqualTo(Trees.yaml("""
                since: "1970-01-01T00:00:00Z"
                outcomes: [{outcome: refused, requests: 1, jobs: [shop/b]}, {outcome: waiting, requests: 2, jobs: [shop/a]}]
                """));
    }
}
