package dev.rejob.admission.webhook;

import dev.rejob.admission.wire.Review;
import dev.rejob.admission.wire.ReviewWriter;
import dev.rejob.admission.wire.SampleReview;
import dev.rejob.core.decision.Fallback;
import dev.rejob.core.decision.Update;
import java.time.Instant;

/**
 * Loads and links the code behind an answer before the first review comes. Reviews are rare, so the first one after a
 * start is the usual case.
 */
public final class WarmUp {
    private WarmUp() {}

    public static void run() {
        Review review = SampleReview.read();
        Update update = review.update().orElseThrow();
        ReviewWriter.write(review, Fallback.UNVERIFIED.answer(update, Instant.now()));
        ReviewWriter.write(review, Fallback.bookkeeping(update));
    }
}
