package dev.rejob.core.run;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps a list of runs in order, and within the size that a JobRun can hold. */
final class RunHistory {
    static final int MOST_RUNS = 10;
    private static final int MOST_CHARACTERS_OF_INPUTS = 256 * 1024;

    /** A Job that was created suspended may run long after later ones, so it is the end that counts. */
    static final Comparator<RecordedRun> OLDEST_FIRST = Comparator.comparing(
                    (RecordedRun run) -> run.outcome().open() ? Instant.MAX : run.end())
            .thenComparing(RecordedRun::time);

    private RunHistory() {}

    /** Of two that the clock does not tell apart, the one that comes first here is the newer. */
    static List<RecordedRun> newestFirst(Stream<RecordedRun> runs) {
        return runs.sorted(OLDEST_FIRST.reversed()).toList();
    }

    /** Takes them newest first. A run that is open is never dropped for one that has ended, nor the last success for failures. */
    static List<RecordedRun> trimmed(List<RecordedRun> runs) {
        long open = runs.stream().filter(run -> run.outcome().open()).count();
        List<RecordedRun> kept = new ArrayList<>();
        int room = MOST_CHARACTERS_OF_INPUTS;
        for (RecordedRun run :
                runs.stream().limit(MOST_RUNS + Math.min(open, MOST_RUNS)).toList()) {
            room -= run.request()
                    .inputs()
                    .map(inputs -> inputs.outline().spec().toString().length())
                    .orElse(0);
            RecordedRun slim =
                    run.outcome().open() ? run : run.with(run.request().in(Optional.empty()));
            kept.add(room >= 0 || kept.isEmpty() ? slim : summary(slim));
        }
        // One that counts is kept outside the list.
        runs.stream()
                .filter(run -> run.outcome() == RunResult.State.Succeeded)
                .findFirst()
                .filter(run -> !run.counts() && runs.indexOf(run) >= kept.size())
                .ifPresent(run -> kept.add(summary(run)));
        return kept;
    }

    /** Drops the run's inputs and installation, which take the most room. */
    static RecordedRun summary(RecordedRun run) {
        return run.with(run.request().withInputs(Optional.empty()).in(Optional.empty()));
    }
}
