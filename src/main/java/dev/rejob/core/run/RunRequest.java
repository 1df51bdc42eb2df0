package dev.rejob.core.run;

import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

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

    public RunRequest {
        changes = changes.size() > MOST_CHANGES
                ? Stream.concat(
                                changes.stream().limit(MOST_CHANGES - 1),
                                Stream.of("and " + (changes.size() - MOST_CHANGES + 1) + " more"))
                        .toList()
                : changes;
    }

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
        Optional<RunInputs> earlier =
                memory.latest().flatMap(run -> run.request().inputs());
        return earlier.isPresent() && inputs.isPresent()
                ? withChanges(earlier.get().describeChangesTo(inputs.get()))
                : this;
    }

    /** The Job that a swap sends lacks the defaults and injected parts that the stored one has, and a later create will. */
    RunRequest asCreated(Supplier<Optional<RunInputs>> stored) {
        return occasion.replaces()
                .flatMap(old -> stored.get())
                .map(this::withSpec)
                .orElse(this);
    }

    /** With these immutable fields, and its own configuration if that was digested under the same key. */
    public RunRequest withSpec(RunInputs spec) {
        return withInputs(Optional.of(inputs.filter(own -> own.keyId().equals(spec.keyId()))
                .map(own -> own.withOutline(spec.outline()))
                .orElse(spec)));
    }

    /** Whether its Job may yet be created. */
    public boolean pendingAt(Instant now) {
        return now.isBefore(time.plus(LIFETIME));
    }

    public RunRequest withInputs(Optional<RunInputs> given) {
        return new RunRequest(id, job, time, user, cause, image, changes, given, occasion);
    }

    private RunRequest withChanges(List<String> lines) {
        return new RunRequest(id, job, time, user, cause, image, lines, inputs, occasion);
    }

    public RunRequest on(RunContext other) {
        return new RunRequest(id, job, time, user, cause, image, changes, inputs, other);
    }
}
