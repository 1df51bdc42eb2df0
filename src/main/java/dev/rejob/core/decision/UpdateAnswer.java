package dev.rejob.core.decision;

import dev.rejob.core.decision.Answer.Allowed;
import dev.rejob.core.decision.Answer.Denied;
import dev.rejob.core.job.Divergence;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.Ticket;
import dev.rejob.core.policy.Keys;
import java.util.List;

/** Turns the result of an update into its answer. */
record UpdateAnswer(Update update, DecisionResult result, String nonce) {
    private static final int PREVIEW_LENGTH = 500;

    Answer answer() {
        Verdict verdict = result.verdict();
        FailureText wording = new FailureText(update.live(), result.time());
        return switch (verdict.kind()) {
            case PASS -> allow(verdict.accepted().map(update::incomingAs).orElseGet(update::incoming));
            case UNCHANGED -> allow(update.mutablePart());
            case NEW_PASS -> losingWrite();
            case IGNORE -> noticed(allow(update.mutablePart()));
            case KEEP ->
                noticed(allow(kept()))
                        .withWarnings(Advice.ttlWarning(update.live(), verdict.settings()).stream()
                                .toList());
            case REJECT ->
                withTypos(Denied.invalid(
                        "spec." + finding().diff().changes().get(0).field(),
                        wording.rejection(finding(), verdict.obstacle())));
            case REFUSE, NAME_TAKEN -> withTypos(Denied.forbidden(wording.refusal(finding(), obstacle(), false)));
            // Without warnings, which the client would print on every retry.
            case WAIT ->
                Denied.tryLater(
                        wording.refusal(finding(), obstacle(), result.interrupts()),
                        verdict.awaited().orElseThrow().retryAfter());
            // With the immutable fields put back, a diff tool would have nothing to show, and Flux nothing to apply.
            case RUN, SKIP ->
                noticed(
                        update.dryRun()
                                ? allow(update.mutablePart()
                                        .withAnnotation(
                                                Markers.WOULD_RECREATE,
                                                finding().summary(PREVIEW_LENGTH)))
                                : losingWrite());
            case FAULT -> wording.unfinished(finding().diff(), result.cause());
        };
    }

    private Finding finding() {
        return result.verdict().finding().orElseThrow();
    }

    private Obstacle obstacle() {
        return result.verdict().objection().orElseThrow();
    }

    private Job kept() {
        Job kept = update.withLiveAnnotations(update.mutablePart(), List.of(Keys.ON_CHANGE, Keys.RUN, Keys.RUN_KEY));
        // The deploy that follows a rollback restates every value, so only a removal is lost on it.
        Divergence mark = Divergence.on(update.live())
                .orElse(Divergence.NOTHING_LOST)
                .plus(Removals.in(finding().diff()));
        boolean diverges = result.verdict().reason().kind() != Reason.Kind.REVERT
                || mark.lostFields()
                || update.live().diverged();
        // With too many annotations the API server would answer 422, on which a force option deletes the Job.
        boolean fits = Markers.roomOn(kept)
                >= Markers.DIVERGED.length() + mark.encode().length();
        return diverges && fits ? kept.withAnnotation(Markers.DIVERGED, mark.encode()) : kept;
    }

    private Answer noticed(Answer answer) {
        return withTypos(answer.withWarnings(
                result.notice(false, Answer.WARNING_LENGTH).stream().toList()));
    }

    private Answer withTypos(Answer answer) {
        return answer.withWarnings(finding().settings().warnings());
    }

    /**
     * The old Job, valid and slightly different. Its write loses against the Job that is stored by now, whereupon the
     * API server applies the client's request to that one. It would skip a write that changed nothing, and return the
     * old Job.
     */
    private Allowed losingWrite() {
        return Allowed.as(update, update.live().withAnnotation(Markers.PASS, nonce));
    }

    /** Allows the update to give this Job, and redeems or clears away the ticket. */
    private Allowed allow(Job given) {
        // Flux's helm-controller corrects drift by writing back what a dry run returned.
        Job job = update.dryRun() ? given : given.withoutAnnotation(Markers.WOULD_RECREATE);
        Job live = update.live();
        if (update.ownTicket(result.time()).isPresent()) {
            // The request was written for the Job that its own swap has replaced.
            return Allowed.as(update, job.withoutAnnotation(Markers.TICKET).editMetadata(metadata -> {
                Json.copyField(live.metadata(), metadata, "resourceVersion");
                Json.copyField(live.metadata(), metadata, "uid");
            }));
        }
        boolean spent = live.annotation(Markers.TICKET).isPresent()
                && Ticket.validOn(live, result.time()).isEmpty();
        return Allowed.as(update, spent ? job.withoutAnnotation(Markers.TICKET) : job);
    }
}
