package dev.rejob.core.run;

import dev.rejob.core.policy.Keys;
import dev.rejob.core.run.RunResult.State;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What {@code rejob wait} waits for: the newest run or skip that had this image and this {@code rerun} token. The runs of
 * other versions do not count, so that old pods can restart, unless one of them found the data gone.
 */
public record AwaitedRun(Optional<String> image, Optional<String> token) {
    public enum Progress {
        DONE,
        PENDING,
        /** It takes another run. */
        FAILED
    }

    /** The text is whole sentences, and empty once it is done. */
    public record Standing(Progress progress, String text) {}

    public Standing in(RunMemory memory) {
        // Whether the data is gone is noted only once the Job is there.
        if (memory.admitted().stream()
                .anyMatch(request -> matches(request)
                        || (memory.success().isPresent() && !request.occasion().continues()))) {
            return new Standing(Progress.PENDING, "A run is starting.");
        }
        Optional<RecordedRun> run =
                memory.known().filter(known -> matches(known.request())).findFirst();
        Optional<RecordedSkip> skip = memory.skips().recent().stream()
                .filter(known -> matches(known, memory) && run.stream().allMatch(known::follows))
                .findFirst();
        if (skip.isPresent()) {
            return succeededBefore(memory.known().filter(other -> !skip.get().follows(other)));
        }
        if (run.isEmpty()) {
            return new Standing(
                    Progress.PENDING,
                    "Rejob knows of none yet. It remembers only the runs of Jobs that " + Keys.RUN + " covers.");
        }
        State outcome = run.get().outcome();
        if (outcome == State.Succeeded) {
            return succeededBefore(memory.known().takeWhile(other -> !other.equals(run.get())));
        }
        return new Standing(
                outcome.open() ? Progress.PENDING : Progress.FAILED,
                "The latest, with image %s, is %s."
                        .formatted(
                                run.get().request().image(), run.get().result().describe()));
    }

    private static Standing succeededBefore(Stream<RecordedRun> later) {
        return later.flatMap(run -> run.dataLost().stream())
                .findFirst()
                .map(sign ->
                        new Standing(Progress.FAILED, "One succeeded, but a later run found its data gone. " + sign))
                .orElse(new Standing(Progress.DONE, ""));
    }

    /** A skip counts for what its own Job had, and for the run that it stands for. */
    private boolean matches(RecordedSkip skip, RunMemory memory) {
        return matches(skip.images(), skip.tokens().orElse(List.of()))
                || memory.known().anyMatch(run -> run.uid().equals(skip.standsFor()) && matches(run.request()));
    }

    private boolean matches(RunRequest request) {
        RunContext occasion = request.occasion();
        return matches(occasion.images().isEmpty() ? List.of(request.image()) : occasion.images(), occasion.tokens());
    }

    private boolean matches(List<String> images, List<String> tokens) {
        return image.stream().allMatch(images::contains)
                && token.map(RunToken.RERUN::digest).stream().allMatch(tokens::contains);
    }
}
