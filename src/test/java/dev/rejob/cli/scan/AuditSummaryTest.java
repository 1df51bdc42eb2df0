package dev.rejob.cli.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.sandbox.Trees;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class AuditSummaryTest {
    @Test
    void countsRequestsAndJobs() {
        AuditSummary summary = new AuditSummary();
        summary.add("shop/a", "waiting", Optional.of(Instant.ofEpochSecond(60)));
        summary.add("shop/a", "waiting", Optional.of(Instant.EPOCH));
        summary.add("shop/b", "refused", Optional.empty());
        summary.add("shop/c", "", Optional.empty());

        assertThat(summary.toJson()).isEqualTo(Trees.yaml("""
                since: "1970-01-01T00:00:00Z"
                outcomes: [{outcome: refused, requests: 1, jobs: [shop/b]}, {outcome: waiting, requests: 2, jobs: [shop/a]}]
                """));
    }
}
