package dev.rejob.runs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Json;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunRequest;
import dev.rejob.core.run.RunResult;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Projection;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Finds Jobs that came and went while nobody watched. One may have run with other inputs, so the success before it is no
 * longer the latest run. All that is left of it is the Job controller's Event, which by default lasts an hour.
 */
record UnseenRuns(RunBook book) {
    private static final Projection FIELDS = Projection.of("involvedObject", "firstTimestamp");

    /** What differs between the names of two revisions: a number or a hash. */
    private static final Pattern VERSION = Pattern.compile("(?<=[-.])[a-z]*[0-9][a-z0-9.-]*$");

    private record Trace(String job, String uid, Instant time) {}

    /** In one namespace, or in all if none is named. */
    void follow(String namespace, Deadline deadline) {
        Map<String, Map<String, Trace>> traces = new HashMap<>();
        Call call = Call.get(ApiResource.EVENTS.inOrAll(namespace));
        book.cluster.list(
                call.with("fieldSelector", "involvedObject.kind=Job,reason=SuccessfulCreate"),
                FIELDS,
                deadline,
                event -> {
                    JsonNode job = event.path("involvedObject");
                    Json.time(event.path("firstTimestamp"))
                            .map(time -> new Trace(Json.text(job.path("name")), Json.text(job.path("uid")), time))
                            .ifPresent(trace -> traces.computeIfAbsent(
                                            Json.text(job.path("namespace")), any -> new HashMap<>())
                                    .put(trace.uid(), trace));
                });
        traces.forEach((where, found) -> follow(where, found, deadline));
    }

    private void follow(String namespace, Map<String, Trace> traces, Deadline deadline) {
        Map<RunKey, RecordedRun> successes = new HashMap<>();
        book.store.forEach(namespace, "", deadline, stored -> {
            stored.memory().runs().forEach(run -> traces.remove(run.uid()));
            stored.memory()
                    .latest()
                    .filter(run -> run.outcome() == RunResult.State.Succeeded)
                    .ifPresent(run ->
                            successes.put(stored.key(), run.with(run.request().withInputs(Optional.empty()))));
        });
        successes.forEach((key, latest) -> traces.values().stream()
                .filter(trace -> !trace.time().isBefore(latest.time()) && related(trace.job(), key, latest))
                .forEach(trace -> book.edit(key, deadline, page -> {
                    boolean gone = page.named(trace.job())
                            .filter(job -> job.uid().equals(trace.uid()))
                            .isEmpty();
                    if (gone && page.memory().run(trace.uid()).isEmpty()) {
                        page.change(memory -> memory.doubting(
                                trace.uid(),
                                RunRequest.unseen(
                                        trace.job(), "created and deleted while Rejob was not looking", trace.time())));
                    }
                })));
    }

    private static boolean related(String job, RunKey key, RecordedRun latest) {
        if (job.equals(latest.job()) || latest.job().equals(key.key())) {
            return job.equals(latest.job());
        }
        boolean generated = job.startsWith(key.key())
                && latest.job().startsWith(key.key())
                && job.length() == latest.job().length();
        return generated
                || VERSION.matcher(job)
                        .replaceFirst("")
                        .equals(VERSION.matcher(latest.job()).replaceFirst(""));
    }
}
