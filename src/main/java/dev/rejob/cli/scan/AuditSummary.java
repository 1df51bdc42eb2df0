package dev.rejob.cli.scan;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.rejob.cli.access.Session;
import dev.rejob.cli.output.Terminal;
import dev.rejob.core.decision.Outcome;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Json;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What audit mode and audit rules would have done, as far as their Events are still there.
 *
 * @param since the time of the first of those
 */
record AuditSummary(Optional<Instant> since, List<Tally> outcomes) {
    /** Jobs are named with their namespace. */
    record Tally(String outcome, int requests, List<String> jobs) {}

    /** What an Event says of one request. */
    record Audited(String job, Outcome outcome, Optional<Instant> time) {}

    /** Reads the Events of one namespace, or of all if none is named. */
    static List<Audited> read(Session session, String namespace) {
        List<Audited> requests = new ArrayList<>();
        Call call =
                Call.get(ApiResource.EVENTS.inOrAll(namespace)).with("fieldSelector", "reason=Audited,source=rejob");
        session.cluster().list(call, Session.deadline(), event -> {
            String job = Json.text(event.at("/involvedObject/namespace")) + "/"
                    + Json.text(event.at("/involvedObject/name"));
            // The action of an Event about a request is its outcome. One about changed configuration has none.
            Outcome.named(Json.text(event.path("action")))
                    .ifPresent(outcome ->
                            requests.add(new Audited(job, outcome, Json.time(event.path("firstTimestamp")))));
        });
        return requests;
    }

    static AuditSummary of(List<Audited> requests) {
        Map<Outcome, List<String>> jobs =
                requests.stream().collect(groupingBy(Audited::outcome, TreeMap::new, mapping(Audited::job, toList())));
        List<Tally> tallies = new ArrayList<>();
        jobs.forEach((outcome, names) ->
                tallies.add(new Tally(outcome.toString(), names.size(), List.copyOf(new TreeSet<>(names)))));
        Stream<Instant> times = requests.stream().flatMap(request -> request.time().stream());
        return new AuditSummary(times.min(Comparator.naturalOrder()), tallies);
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
