package dev.rejob.cli.scan;

import dev.rejob.cli.access.JobEvent;
import dev.rejob.cli.output.Terminal;
import dev.rejob.core.decision.Outcome;
import dev.rejob.core.diff.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * What audit mode and audit rules would have done, as far as their Events are still there.
 *
 * @param since the time of the first of those
 */
record AuditSummary(Optional<Instant> since, List<Tally> outcomes) {
    /** Jobs are named with their namespace. */
    record Tally(String outcome, int requests, List<String> jobs) {}

    /** The action of an Event about a request is its outcome. One about changed configuration has none. */
    static AuditSummary of(List<JobEvent> events) {
        List<Tally> tallies = new ArrayList<>();
        List<Instant> times = new ArrayList<>();
        for (Outcome outcome : Outcome.values()) {
            List<JobEvent> requests = events.stream()
                    .filter(event -> event.action().equals(outcome.toString()))
                    .toList();
            if (!requests.isEmpty()) {
                List<String> jobs =
                        requests.stream().map(JobEvent::job).distinct().sorted().toList();
                tallies.add(new Tally(outcome.toString(), requests.size(), jobs));
                requests.forEach(request -> times.add(request.time()));
            }
        }
        return new AuditSummary(times.stream().min(Comparator.naturalOrder()), tallies);
    }

    void print(Terminal terminal, Instant now) {
        if (outcomes.isEmpty()) {
            return;
        }
        Optional<String> span = since.map(time -> " of the last " + Text.age(Duration.between(time, now)));
        terminal.out().printf("%nWhat audit would have done, by its Events%s:%n", span.orElse(""));
        outcomes.forEach(tally -> terminal.indented("%s: %s for %s (%s)"
                .formatted(
                        tally.outcome(),
                        Text.count(tally.requests(), "request"),
                        Text.count(tally.jobs().size(), "Job"),
                        Text.clip(String.join(", ", tally.jobs()), 200))));
    }
}
