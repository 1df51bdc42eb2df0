package dev.rejob.core.run;

import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * One Job that was created in order to run.
 *
 * @param uid empty if the Job itself was never seen
 * @param time when it was created, by the API server's clock
 * @param remembered its {@code run} setting asked for memory. Any other run is history, and no skip rests on it.
 * @param podLabels the {@code matchLabels} of its selector, which may have none
 * @param undecided why Rejob did not decide on its create
 * @param dataLost what suggested, when it began, that the data of the success before it was gone
 */
public record RecordedRun(
        String uid,
        String job,
        Instant time,
        boolean remembered,
        Map<String, String> podLabels,
        RunRequest request,
        RunResult result,
        Optional<String> undecided,
        Optional<String> dataLost) {
    private static final String UID_LABEL = "batch.kubernetes.io/controller-uid";

    public static RecordedRun of(Job job, boolean remembered, RunRequest request, RunResult result) {
        Map<String, String> labels = job.spec().has("selector")
                ? Json.stringMap(job.spec().at("/selector/matchLabels"))
                : Map.of(UID_LABEL, job.uid());
        Instant time = job.createdAt().orElse(request.time());
        RunRequest seen = request.on(request.occasion().of(job));
        return new RecordedRun(
                job.uid(), job.name(), time, remembered, labels, seen, result, Optional.empty(), Optional.empty());
    }

    public RunResult.State outcome() {
        return result.outcome();
    }

    /** When it was let through, or else when its Job was created. */
    public Instant start() {
        return request.id().isEmpty() ? time : request.time();
    }

    public RecordedRun with(RunResult next) {
        return new RecordedRun(uid, job, time, remembered, podLabels, request, next.after(result), undecided, dataLost);
    }

    public RecordedRun with(RunRequest next) {
        return new RecordedRun(uid, job, time, remembered, podLabels, next, result, undecided, dataLost);
    }

    public RecordedRun noting(Optional<String> whyUndecided, Optional<String> signOfLoss) {
        return new RecordedRun(uid, job, time, remembered, podLabels, request, result, whyUndecided, signOfLoss);
    }

    /** A setting has arrived while the Job is still there, which is what the other request has been made from. */
    RecordedRun rememberedAs(RunRequest seen) {
        RunRequest known = request.withInputs(seen.inputs()).in(seen.occasion().installation());
        return new RecordedRun(uid, job, time, true, podLabels, known, result, undecided, dataLost);
    }

    /** As it stands once that request's Job exists. A swap creates a Job only when the pods of the one before have stopped. */
    RecordedRun before(RunRequest later) {
        boolean cutShort = later.occasion().replaces().equals(Optional.of(uid))
                && !outcome().finished();
        return cutShort ? with(RunResult.of(RunResult.State.Stopped, later.time())) : this;
    }

    /** It has succeeded at that resourceVersion, and the evidence is yet to be gathered. */
    RecordedRun awaitingEvidence(String version) {
        KnownInstallation atStart = request.occasion().installation().orElse(KnownInstallation.BLANK);
        return with(request.in(Optional.of(atStart.succeededAt(version))));
    }

    /** When it ended, cut to the second as Kubernetes gives a Job's times. */
    Instant end() {
        return Collections.max(List.of(time, result.time())).truncatedTo(ChronoUnit.SECONDS);
    }

    /** False if its inputs are not known. */
    public boolean wasGiven(Predicate<RunInputs> test) {
        return request.inputs().filter(test).isPresent();
    }

    /** Whether a skip can rest on it. */
    public boolean counts() {
        return remembered && outcome() == RunResult.State.Succeeded;
    }
}
