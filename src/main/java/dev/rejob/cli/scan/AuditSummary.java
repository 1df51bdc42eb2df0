package dev.rejob.cli.scan;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.output.Terminal;
import dev.rejob.core.decision.Outcome;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Json;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What audit mode and audit rules would have done, as far as their Events are still there. */
final class AuditSummary {
    private final Map<Outcome, Tally> tallies = new EnumMap<>(Outcome.class);
    private Optional<Instant> since = Optional.empty();

    /** Jobs are named with their namespace. */
    private static final class Tally {
        int requests;
        final Set<String> jobs = new TreeSet<>();
    }

    /** Reads the Events of one namespace, or of all if none is named. */
    static AuditSummary read(Session session, String namespace, Predicate<String> wantedJob) {
        AuditSummary summary = new AuditSummary();

        session.cluster()
                .list(
                        Call.get(ApiResource.EVENTS.inOrAll(namespace))
                                .with("fieldSelector", "reason=Audited,source=rejob"),
                        Session.deadline(),
                        event -> {
                            String job = Json.text(event.at("/involvedObject/namespace")) + "/"
                                    + Json.text(event.at("/involvedObject/name"));
                            if (wantedJob.test(job)) {
                                summary.add(
                                        job, Json.text(event.path("action")), Json.time(event.path("firstTimestamp")));
                            }
                        });
        return summary;
    }

    /** The action of an Event about a request is its outcome. One about changed configuration has none. */
    void add(String job, String action, Optional<Instant> time) {
        Outcome.named(action).ifPresent(outcome -> {
            Tally tally = tallies.computeIfAbsent(outcome, first -> new Tally());
            tally.requests++;
            tally.jobs.add(job);
            since = Stream.concat(since.stream(), time.stream()).min(Comparator.naturalOrder());
        });
    }

    boolean isEmpty() {
        return tallies.isEmpty();
    }

    void print(Terminal terminal, Instant now) {
        if (isEmpty()) {
            return;
        }
        terminal.out()
                .printf(
                        "%nWhat audit would have done, by its Events%s:%n",
                        since.map(time -> " of the last " + Text.age(Duration.between(time, now)))
                                .orElse(""));
        tallies.forEach((outcome, tally) -> terminal.indented("%s: %s for %s (%s)"
                .formatted(
                        outcome,
                        Text.count(tally.requests, "request"),
                        Text.count(tally.jobs.size(), "Job"),
                        Text.clip(String.join(", ", tally.jobs), 200))));
    }

    ObjectNode toJson() {
        ObjectNode json = Json.object();
        since.ifPresent(time -> json.put("since", time.toString()));
        ArrayNode outcomes = json.putArray("outcomes");
        tallies.forEach((outcome, tally) -> tally.jobs.forEach(outcomes.addObject()
                .put("outcome", outcome.toString())
                .put("requests", tally.requests)
                .putArray("jobs")::add));
        return json;
    }
}
