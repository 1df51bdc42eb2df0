package dev.rejob.core.run;

import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Who asked for a run, and with what.
 *
 * @param job empty if the API server is to make up the name
 * @param user empty if Rejob saw only the Job, and not the request
 * @param changes from the run before, without the value of any env entry or argument
 * @param inputs kept for the latest run, and for earlier ones while there is room
 */
public record RunRequest(
        String id,
        String job,
        Instant time,
        String user,
        String cause,
        String image,
        List<String> changes,
        Optional<RunInputs> inputs,
        RunContext occasion) {
    /** A request lasts 34 s at most. */
    public static final Duration LIFETIME = Duration.ofSeconds(40);

    private static final int MOST_CHANGES = 20;
    private static final int MOST_IMAGES = 10;

    public static RunRequest unseen(String job, String cause, Instant time) {
        return new RunRequest("", job, time, "", cause, "", List.of(), Optional.empty(), RunContext.UNSEEN);
    }

    public static RunRequest of(
            String id, Job job, Instant time, String user, String cause, RunInputs inputs, RunContext occasion) {
        String image = Text.clip(Json.text(job.podSpec().at("/containers/0/image")), 300);
        return new RunRequest(
                id,
                job.name(),
                time,
                Text.clip(user, 253),
                Text.clip(cause, 400),
                image,
                List.of(),
                Optional.of(inputs),
                occasion.of(job));
    }

    static List<String> imagesOf(Job job) {
        return job.containers()
                .map(container -> Text.clip(Json.text(container.path("image")), 300))
                .distinct()
                .limit(MOST_IMAGES)
                .toList();
    }

    /** Adds what has changed since the latest run. */
    public RunRequest after(RunMemory memory) {
        List<String> lines = memory.latest()
                .flatMap(run -> run.request().inputs())
                .flatMap(earlier -> inputs.map(earlier::describeChangesTo))
                .orElse(changes);
        List<String> kept = new ArrayList<>(lines.subList(0, Math.min(lines.size(), MOST_CHANGES)));
        if (lines.size() > MOST_CHANGES) {
            kept.set(MOST_CHANGES - 1, "and " + (lines.size() - MOST_CHANGES + 1) + " more");
        }
        return new RunRequest(id, job, time, user, cause, image, kept, inputs, occasion);
    }

    /** With these immutable fields, and its own configuration if that was digested under the same key. */
    public RunRequest withSpec(RunInputs spec) {
        Optional<RunInputs> merged = inputsUnder(spec.keyId()).map(own -> own.withOutline(spec.outline()));
        return withInputs(Optional.of(merged.orElse(spec)));
    }

    /** Empty unless that key has made their digests. */
    public Optional<RunInputs> inputsUnder(String keyId) {
        return inputs.filter(own -> own.keyId().equals(keyId));
    }

    /** Whether its Job may yet be created. */
    public boolean pendingAt(Instant now) {
        return now.isBefore(time.plus(LIFETIME));
    }

    public RunRequest withInputs(Optional<RunInputs> given) {
        return new RunRequest(id, job, time, user, cause, image, changes, given, occasion);
    }

    public RunRequest on(RunContext other) {
        return new RunRequest(id, job, time, user, cause, image, changes, inputs, other);
    }

    RunRequest in(Optional<KnownInstallation> installation) {
        return on(occasion.in(installation));
    }
}
