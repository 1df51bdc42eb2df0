package dev.rejob.core.decision;

import dev.rejob.core.policy.Mode;
import java.time.Instant;
import java.util.function.Supplier;

/** What a review is likely to cost, told before any of the work, so that a burst can be served in a good order. */
public enum ReviewCost {
    /** The rest of a swap that has happened, or of a deletion. It must neither wait nor be sent away. */
    BEGUN,
    /** Few calls to the API server, or none. */
    QUICK,
    /** Every check of a swap, and no write. */
    PREVIEW,
    SWAP;

    public static ReviewCost of(Update update, Instant now, Supplier<Mode> mode) {
        if (update.ownTicket(now).isPresent() || update.releasesFinalizer()) {
            return BEGUN;
        }
        if (update.changedToken().isEmpty()
                && (mode.get() != Mode.RECREATE || update.diff().isEmpty())) {
            return QUICK;
        }
        return update.dryRun() ? PREVIEW : SWAP;
    }
}
