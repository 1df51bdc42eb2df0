package dev.rejob.proof.model;

import dev.rejob.proof.model.SimulatedPipeline.Outcome;
import dev.rejob.proof.model.SimulatedPipeline.Twist;
import dev.rejob.sandbox.Response;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Pattern;

/** Finds the cause of each refused Job. One that has none is a fault. */
final class Refusals {
    /** How long a request that an outage cut off may stand in the way of the next. */
    private static final Duration AFTERMATH = Duration.ofSeconds(60);

    /** A machine that keeps Rejob from answering for this long has, for that request, taken it down. */
    private static final Duration STALL = Duration.ofSeconds(3);

    private static final Pattern UNDECIDED = Pattern.compile("Rejob did not answer|Rejob could not look up");

    /**
     * @param took how long the API server took to answer
     * @param calm whether Rejob was left alone all through the deploy
     * @param podsBusy whether a pod was running or about to
     */
    record Circumstances(Twist twist, Duration took, boolean calm, boolean podsBusy) {}

    private final boolean once;
    private final Story story;
    private Instant lastCutOff = Instant.EPOCH;

    Refusals(boolean once, Story story) {
        this.once = once;
        this.story = story;
    }

    Outcome judge(Response response, Circumstances at) {
        String message = response.message();
        if (!at.calm()) {
            lastCutOff = Instant.now();
        }
        if (once && response.status() == 403 && message.contains("rejob forget")) {
            story.note("refusals in doubt", message);
            return Outcome.IN_DOUBT;
        }
        if (at.twist() == Twist.INVALID || message.contains("quota")) {
            story.note("refusals by validation or quota", message);
        } else if (response.status() == 429) {
            story.note(at.podsBusy() ? "deploys that gave up waiting" : "deploys that waited for no pod", message);
        } else if (at.twist() == Twist.RACED && response.status() == 409) {
            story.note("races lost", message);
        } else if (at.twist() == Twist.QUEUED && once && response.status() == 403) {
            story.note("refusals of a suspended once Job", message);
        } else if (Instant.now().isBefore(lastCutOff.plus(AFTERMATH))) {
            story.note("refusals in or after an outage", message);
        } else if (once && UNDECIDED.matcher(message).find() && at.took().compareTo(STALL) >= 0) {
            story.note("refusals of a once Job that Rejob had no time to decide on", at.took());
        } else {
            story.tell(response.status() + " after " + at.took() + ": " + message);
            story.fault("a refusal without a cause");
        }
        return Outcome.REFUSED;
    }
}
