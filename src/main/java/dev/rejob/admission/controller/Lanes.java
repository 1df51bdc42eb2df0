package dev.rejob.admission.controller;

import dev.rejob.admission.wire.Intake;
import dev.rejob.core.decision.ReviewCost;
import java.util.Optional;

/**
 * Keeps each kind of review from queueing behind a slower kind. Together the lanes hold less than {@link Intake} admits.
 * What is left over is always free for the reviews that running work causes: its second passes and Rejob's own patches.
 */
final class Lanes {
    private static final int SHARE = Intake.ORDINARY_BUDGET / 16;

    private final Lane quick = new Lane(new Lane.Size(12, 4, 384, 3 * SHARE, false));
    private final Lane previews = new Lane(new Lane.Size(6, 4, 384, 7 * SHARE, false));

    /** Few places: a request that waits here keeps its seat in the API server, where the swaps' own calls need seats. */
    private final Lane swaps = new Lane(new Lane.Size(8, 4, 48, 2 * SHARE, true));

    /** Apart from the swaps, one of which can take longer than a create has in all. */
    private final Lane creates = new Lane(new Lane.Size(8, 4, 48, 2 * SHARE, true));

    private final Lane large = new Lane(new Lane.Size(1, 0, 3, Intake.LARGE_BUDGET / 2, true));

    Lane ofCreate(int bytes) {
        return bytes > Intake.ORDINARY_BYTES ? large : creates;
    }

    /** Empty for work that has begun. */
    Optional<Lane> of(ReviewCost effort, int bytes) {
        Optional<Lane> lane =
                switch (effort) {
                    case BEGUN -> Optional.empty();
                    case QUICK -> Optional.of(quick);
                    case PREVIEW -> Optional.of(previews);
                    case SWAP -> Optional.of(swaps);
                };
        return lane.map(usual -> bytes > Intake.ORDINARY_BYTES ? large : usual);
    }
}
