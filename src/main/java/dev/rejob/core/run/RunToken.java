package dev.rejob.core.run;

import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Keys;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An annotation whose new value asks for another run. */
public enum RunToken {
    RERUN(Keys.RERUN),
    /** Only after a failure. */
    RETRY(Keys.RETRY);

    private final String key;

    RunToken(String key) {
        this.key = key;
    }

    /** The digests of the tokens that the Job carries. */
    public static List<String> allOn(Job job) {
        return Stream.of(values()).flatMap(token -> token.on(job).stream()).toList();
    }

    /** The token that the Job carries, that none of these is, and that counts now. A rollback brings back a known one. */
    public static Optional<RunToken> fresh(Job job, List<String> known, boolean lastRunFailed) {
        return Stream.of(values())
                .filter(token -> token == RERUN || lastRunFailed)
                .filter(token ->
                        token.on(job).filter(value -> !known.contains(value)).isPresent())
                .findFirst();
    }

    /** The token that the Job shares with a run that has not succeeded. What it asked for is still to be done. */
    public static Optional<RunToken> unmet(Job job, RecordedRun run) {
        List<String> carried = run.request().occasion().tokens();
        return Stream.of(values())
                .filter(token -> run.outcome() != RunResult.State.Succeeded)
                .filter(token -> token.on(job).filter(carried::contains).isPresent())
                .findFirst();
    }

    public String key() {
        return key;
    }

    private Optional<String> on(Job job) {
        return job.annotation(key).filter(value -> !value.isEmpty()).map(this::digest);
    }

    String digest(String value) {
        return Digest.of(key + "=" + value);
    }

    @Override
    public String toString() {
        return "a new " + key + " token";
    }
}
