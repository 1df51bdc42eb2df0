package dev.rejob.core.decision;

import dev.rejob.core.decision.Answer.Allowed;
import dev.rejob.core.decision.Answer.Denied;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.SkipMark;
import java.time.Duration;
import java.time.Instant;

/**
 * Answers that need nothing but the review, for when there is no decision to be had. The policy is not known then, so a
 * change gets 403: a 422 would let a force option delete a Job that was to be kept.
 */
public enum Fallback {
    UNVERIFIED(
            Outcome.UNVERIFIED,
            "Rejob could not verify that this request came from the API server, so the Job is untouched.",
            "If Rejob was just installed or registered, deploy again in a moment. Otherwise ask whoever runs it."),
    UNREACHABLE(
            Outcome.UNAVAILABLE,
            "this change needs a new Job, and Rejob's controller cannot be reached, so the Job is untouched.",
            "Deploy again when it is back."),
    NO_ANSWER(
            Outcome.UNAVAILABLE,
            "Rejob's controller did not answer, and may or may not have replaced the Job.",
            "Deploy again: a change that has been made is not made twice."),
    FAULT(Outcome.ERROR, "Rejob could not decide on this change, so the Job is untouched.", "Deploy again."),
    /**
     * The API server calls the guard entry when the main one has failed. It also does for a legal change that comes with
     * another spelling of some other field, which its match conditions take for a change.
     */
    GUARD(
            Outcome.UNAVAILABLE,
            "the Job is marked keep or protect and Rejob did not decide on this change, so the Job is untouched.",
            "Deploy again.");

    public static final String BUSY = "Rejob has too many changes to decide on at once, so the Job is untouched.";

    /** A review that was not even read says nothing of the backlog. Ten retries then span a minute or more. */
    private static final Duration UNREAD_DELAY = Duration.ofSeconds(6);

    private final Outcome outcome;
    private final String cause;
    private final String remedy;

    Fallback(Outcome outcome, String cause, String remedy) {
        this.outcome = outcome;
        this.cause = cause;
        this.remedy = remedy;
    }

    public Outcome outcome() {
        return outcome;
    }

    public Answer answer(Update update, Instant now) {
        Diff diff = update.diff();
        boolean legal = this == GUARD ? LegalChanges.onSomeVersion(diff) : LegalChanges.possiblyLegal(diff);
        if (update.harmless() || (legal && update.changedToken().isEmpty() && !SkipMark.on(update.live()))) {
            return Allowed.as(update, update.passed());
        }
        if (update.releasesFinalizer()) {
            return Allowed.as(update, update.mutablePart());
        }
        Denied denied =
                Denied.forbidden(new FailureText(update.live(), now).failure(diff, new Obstacle(cause, remedy)));
        if (update.plan().isPresent()) {
            DryRunVerdict refusal = DryRunVerdict.refused(
                    new Obstacle(Character.toUpperCase(cause.charAt(0)) + cause.substring(1), remedy), "");
            return (this == NO_ANSWER || this == FAULT ? DryRunVerdict.UNDECIDED : refusal).onto(denied);
        }
        // If the Job is gone, the API server sends its own "not found" in the denial's place.
        return this == NO_ANSWER ? denied.withWarning(cause + " " + remedy) : denied;
    }

    /** Even a change that may be legal is sent away: if it is not, passing it on would end in the server's 422. */
    public static Answer busy(Update update, Duration retryAfter, Instant now) {
        Diff diff = update.diff();
        if (update.harmless()) {
            return Allowed.as(update, update.passed());
        }
        String message = new FailureText(update.live(), now).failure(diff, new Obstacle(BUSY, "Deploy again."));
        return DryRunVerdict.UNDECIDED.onto(later(message, update.dryRun(), retryAfter), update);
    }

    public static Answer busy(StartRequest create, Duration retryAfter) {
        String message = "Rejob has too many Jobs to decide on at once. Deploy again.";
        return DryRunVerdict.UNDECIDED.onto(later(message, create.dryRun(), retryAfter), create);
    }

    /** Unstamped, so that the API server itself refuses a Job that is to run once. Any other runs. */
    public static Answer undecided(StartRequest create) {
        String warning = "Rejob could not look up the Job's earlier runs, so it is not skipped.";
        return new DryRunVerdict(Outcome.STARTED, warning, "", "", false)
                .onto(Allowed.as(create.job(), create.fresh()).withWarning(warning), create);
    }

    /** The answer to a review that there was no room to read. */
    public static Answer unread(boolean dryRun) {
        Answer answer = later("Rejob had no room to read this request. Deploy again.", dryRun, UNREAD_DELAY);
        // Nobody knows whether it had a plan.
        return dryRun ? DryRunVerdict.UNDECIDED.onto(answer) : answer;
    }

    /** A dry run never gets 429, which would keep a diff tool waiting. */
    private static Answer later(String message, boolean dryRun, Duration retryAfter) {
        return dryRun ? Denied.forbidden(message) : Denied.tryLater(message, retryAfter);
    }

    /**
     * Rejob's own small patches never touch an immutable field, so whatever differs is another webhook's doing and is
     * undone. A dry run reports what that was.
     */
    public static Answer bookkeeping(Update update) {
        Job result = update.mutablePart();
        return Allowed.as(
                update,
                update.dryRun() ? result.withAnnotation(Markers.PROBE, Diff.fingerprint(update.sent())) : result);
    }
}
