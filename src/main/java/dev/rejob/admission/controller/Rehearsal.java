package dev.rejob.admission.controller;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.admission.wire.DecisionLog;
import dev.rejob.admission.wire.Review;
import dev.rejob.admission.wire.ReviewWriter;
import dev.rejob.admission.wire.SampleReview;
import dev.rejob.core.decision.Answer;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.SwapLimits;
import dev.rejob.core.decision.Update;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Policy;
import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Events;
import dev.rejob.kube.Jobs;
import dev.rejob.kube.KeySecret;
import dev.rejob.kube.Reply;
import dev.rejob.runs.Caches;
import dev.rejob.runs.RunStore;
import dev.rejob.runs.WatchMarker;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * Takes the controller through swaps and creates of a sample Job before it is ready. Real requests are too rare to get
 * that code linked and compiled. No call leaves the process: a stand-in answers them all.
 */
public final class Rehearsal {
    private static final int ROUNDS = 10;

    private Rehearsal() {}

    /** Returns the answers of the last round: to an update, and to a create. */
    public static List<Answer> run() {
        Review review = SampleReview.read();
        Update update = review.update().orElseThrow();
        JobRequest create = new JobRequest.Create(update.fresh(), update.requester(), false);
        Cluster cluster = (call, deadline) -> answer(call, update.live());

        List<Answer> answers = List.of();
        try (Events events = new Events(cluster, Clock.systemUTC())) {
            RunStore store = new RunStore(
                    cluster, events, () -> Policy.NONE, Caches.NONE, RunStore.Options.of("rejob", SwapLimits.DEFAULT));
            Admission admission =
                    new Admission(store, new Reporter(DecisionLog.silent(), events, new SimpleMeterRegistry()));
            for (int round = 0; round < ROUNDS; round++) {
                answers = Stream.of(update, create)
                        .map(request -> admission.review(request, Deadline.after(Duration.ofMinutes(1))))
                        .toList();
                answers.forEach(answer -> ReviewWriter.write(review, answer));
            }
        }
        return answers;
    }

    /** As a cluster would that has the live Job alone, and allows everything but a change to its template. */
    private static Reply answer(Call call, Job live) {
        String path = call.path();
        if (path.endsWith("accessreviews")) {
            return new Reply(call, 201, Json.parse("{\"status\": {\"allowed\": true}}"));
        }
        if (path.contains(WatchMarker.NAME)) {
            // There is no watch to wait for.
            return new Reply(call, 503, Json.object());
        }
        if (path.equals(Jobs.path(live))) {
            String immutable = """
                    {"details": {"causes": [{"field": "spec.template", "message": "field is immutable"}]}}""";
            return call.method().equals("PUT")
                    ? new Reply(call, 422, Json.parse(immutable))
                    : new Reply(call, 200, live.json());
        }
        if (call.body() instanceof ObjectNode sent) {
            Job created = new Job(sent).editMetadata(metadata -> metadata.put("uid", "2"));
            return new Reply(call, 201, created.json());
        }
        JsonNode stored =
                path.contains("/secrets/") ? KeySecret.fill(Json.object(), KeySecret.newKey()) : Json.object();
        return new Reply(call, path.contains("/jobruns/") ? 404 : 200, stored);
    }
}
