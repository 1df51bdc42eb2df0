package dev.rejob.core.decision;

import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Json;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A verdict as data, for {@code rejob check}. It travels in a warning, because the API server passes those on with every
 * answer, be it a denial or its own "already exists".
 *
 * @param reason whole sentences, or empty
 * @param remedy how to get a refused request through, or empty
 * @param policy the one that decided, or empty if none had to
 * @param waits the real request would first have to wait for a run to end
 */
public record DryRunVerdict(Outcome outcome, String reason, String remedy, String policy, boolean waits) {
    /** Rejob came to no decision this time, and may at the next try. */
    public static final DryRunVerdict UNDECIDED = of(Outcome.UNAVAILABLE);

    private static final String PREFIX = "rejob.dev/verdict: ";
    private static final int VERSION = 1;

    /** The API server cuts every warning short once they have 4,096 characters in all. */
    private static final int LONGEST_TEXT = 1200;

    public static DryRunVerdict of(Outcome outcome) {
        return new DryRunVerdict(outcome, "", "", "", false);
    }

    static DryRunVerdict refused(Obstacle obstacle, String policy) {
        return new DryRunVerdict(Outcome.REFUSED, obstacle.cause(), obstacle.remedy(), policy, false);
    }

    /** Only a dry run with a {@link DeployPlan} is told, since anyone else would find it noise. */
    public Answer onto(Answer answer, StartRequest request) {
        return request.plan().isPresent() ? onto(answer) : answer;
    }

    /** It takes the place of the other warnings, which say the same to people. */
    Answer onto(Answer answer) {
        List<String> warnings = List.of(PREFIX + Json.encode(VERSION, bounded()));
        return answer.match(
                allowed -> new Answer.Allowed(allowed.patch(), warnings),
                denied -> new Answer.Denied(
                        denied.status(), denied.message(), denied.field(), denied.retryAfter(), warnings));
    }

    /** The verdict among a reply's warnings. One that was cut short, or is of a later version, is {@link #UNDECIDED}. */
    public static Optional<DryRunVerdict> in(List<String> warnings) {
        return warnings.stream()
                .filter(warning -> warning.startsWith(PREFIX))
                .reduce((earlier, later) -> later)
                .map(warning -> Json.decode(warning.substring(PREFIX.length()), VERSION, DryRunVerdict.class)
                        .map(DryRunVerdict::bounded)
                        .orElse(UNDECIDED));
    }

    private DryRunVerdict bounded() {
        return new DryRunVerdict(outcome, bounded(reason), bounded(remedy), bounded(policy), waits);
    }

    /** Plain lines, as many as there is room for. */
    private static String bounded(String text) {
        String lines = text.lines().map(Text::plain).collect(Collectors.joining("\n"));
        return lines.length() <= LONGEST_TEXT ? lines : Text.clip(lines, LONGEST_TEXT);
    }
}
