package dev.rejob.core.decision;

import dev.rejob.core.decision.Answer.Allowed;
import dev.rejob.core.decision.Answer.Denied;
import dev.rejob.core.decision.Verdict.Accept;
import dev.rejob.core.decision.Verdict.Ignore;
import dev.rejob.core.decision.Verdict.Keep;
import dev.rejob.core.decision.Verdict.Recreate;
import dev.rejob.core.decision.Verdict.Refuse;
import dev.rejob.core.decision.Verdict.Reject;
import dev.rejob.core.decision.Verdict.Ruling;
import dev.rejob.core.decision.Verdict.Wait;
import dev.rejob.core.job.Divergence;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.Ticket;
import dev.rejob.core.policy.Keys;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Turns a verdict that has been carried out into the answer. */
public final class VerdictAnswerer implements Verdict.Cases<Answer> {
    private static final int PREVIEW_LENGTH = 500;

    private final Update update;
    private final Instant now;
    private final String nonce;
    private final FailureText wording;

    private VerdictAnswerer(Update update, Instant now, String nonce) {
        this.nonce = nonce;
        this.update = update;
        this.now = now;
        this.wording = new FailureText(update.live(), now);
    }

    /** The nonce is any text that no earlier answer has used. */
    public static Answer answer(Update update, Verdict verdict, Instant now, String nonce) {
        Answer answer = verdict.match(new VerdictAnswerer(update, now, nonce));
        return DeployPlan.in(update).isPresent()
                ? DryRunVerdict.of(verdict, update).onto(answer)
                : answer;
    }

    @Override
    public Answer accept(Accept accept) {
        return allow(accept.accepted().map(update::incomingAs).orElseGet(update::incoming));
    }

    @Override
    public Answer unchanged() {
        return allow(update.mutablePart());
    }

    @Override
    public Answer newPass() {
        return losingWrite();
    }

    @Override
    public Answer ignore(Ignore ignore) {
        return noticed(allow(update.mutablePart()), ignore);
    }

    @Override
    public Answer keep(Keep keep) {
        Job kept = update.withLiveAnnotations(update.mutablePart(), List.of(Keys.ON_CHANGE, Keys.RUN, Keys.RUN_KEY));
        // The deploy that follows a rollback restates every value, so only a removal is lost on it.
        Divergence mark = Divergence.on(update.live())
                .orElse(Divergence.NOTHING_LOST)
                .plus(Removals.in(keep.finding().diff()));
        boolean diverges = !keep.revert() || mark.lostFields() || update.live().diverged();
        // With too many annotations the API server would answer 422, on which a force option deletes the Job.
        boolean fits = Markers.roomOn(kept)
                >= Markers.DIVERGED.length() + mark.encode().length();
        return noticed(allow(diverges && fits ? kept.withAnnotation(Markers.DIVERGED, mark.encode()) : kept), keep)
                .withWarnings(Advice.ttlWarning(update.live(), keep.finding().settings()).stream()
                        .toList());
    }

    @Override
    public Answer reject(Reject reject) {
        String field = "spec." + reject.finding().diff().changes().get(0).field();
        return withTypos(Denied.invalid(field, wording.rejection(reject.finding(), reject.obstacle())), reject);
    }

    @Override
    public Answer refuse(Refuse refuse) {
        return withTypos(Denied.forbidden(wording.refusal(refuse.finding(), refuse.obstacle(), false)), refuse);
    }

    /** Without warnings, which the client would print on every retry. */
    @Override
    public Answer await(Wait wait) {
        return Denied.tryLater(wording.refusal(wait.finding(), wait.obstacle(), wait.interrupt()), wait.retryAfter());
    }

    @Override
    public Answer recreate(Recreate recreate) {
        if (!update.dryRun()) {
            return noticed(losingWrite(), recreate);
        }
        // With the immutable fields put back, a diff tool would have nothing to show, and Flux nothing to apply.
        String preview = recreate.finding().summary(PREVIEW_LENGTH);
        return noticed(allow(update.mutablePart().withAnnotation(Markers.WOULD_RECREATE, preview)), recreate);
    }

    private Answer noticed(Answer answer, Ruling ruling) {
        Optional<String> notice =
                VerdictReport.of(ruling).notice(update.live(), update.dryRun(), Answer.WARNING_LENGTH);
        return withTypos(answer.withWarnings(notice.stream().toList()), ruling);
    }

    private static Answer withTypos(Answer answer, Ruling ruling) {
        return answer.withWarnings(ruling.finding().settings().warnings());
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
        Job result = update.dryRun() ? given : given.withoutAnnotation(Markers.WOULD_RECREATE);
        Job live = update.live();
        if (update.ownTicket(now).isPresent()) {
            // The request was written for the Job that its own swap has replaced.
            return Allowed.as(update, result.withoutAnnotation(Markers.TICKET).editMetadata(metadata -> {
                Json.copyField(live.metadata(), metadata, "resourceVersion");
                Json.copyField(live.metadata(), metadata, "uid");
            }));
        }
        boolean othersTicket =
                Ticket.on(live).filter(ticket -> ticket.validAt(now)).isPresent();
        boolean spent = live.annotation(Markers.TICKET).isPresent() && !othersTicket;
        return Allowed.as(update, spent ? result.withoutAnnotation(Markers.TICKET) : result);
    }
}
