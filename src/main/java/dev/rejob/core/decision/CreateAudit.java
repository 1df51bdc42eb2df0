package dev.rejob.core.decision;

import dev.rejob.core.decision.RunVerdict.Deny;
import dev.rejob.core.decision.RunVerdict.Hold;
import dev.rejob.core.decision.RunVerdict.Skip;
import dev.rejob.core.decision.RunVerdict.Start;
import java.util.Optional;

/** One line on what would have come of a create, unless the Job would simply have run. */
public record CreateAudit(CreateAnswerer words) implements RunVerdict.Cases<Optional<CreateAudit.Notice>> {
    public record Notice(Outcome outcome, String text) {}

    @Override
    public Optional<Notice> start(Start start) {
        return Optional.empty();
    }

    @Override
    public Optional<Notice> skip(Skip skip) {
        return Optional.of(new Notice(Outcome.SKIPPED, words.notice(skip, true)));
    }

    @Override
    public Optional<Notice> hold(Hold hold) {
        return Optional.of(new Notice(
                Outcome.WAITING,
                words.subject() + " would wait. " + hold.obstacle().cause()));
    }

    @Override
    public Optional<Notice> deny(Deny deny) {
        return Optional.of(new Notice(
                Outcome.REFUSED,
                words.subject() + " would be refused. " + deny.obstacle().cause()));
    }
}
