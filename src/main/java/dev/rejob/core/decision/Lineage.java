package dev.rejob.core.decision;

import dev.rejob.core.decision.Facts.PastSwap;
import dev.rejob.core.job.Job;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The swaps that led to a Job, newest first. A Job that was deleted and installed again starts a new line, though its
 * name has older records: its data may have gone with it.
 */
public record Lineage(List<PastSwap> swaps) {
    public static Lineage of(Job job, List<PastSwap> history) {
        Map<String, PastSwap> byNewUid = new HashMap<>();
        history.stream().filter(swap -> !swap.newUid().isEmpty()).forEach(swap -> byNewUid.put(swap.newUid(), swap));
        List<PastSwap> swaps = new ArrayList<>();
        for (PastSwap swap = byNewUid.remove(job.uid()); swap != null; swap = byNewUid.remove(swap.oldUid())) {
            swaps.add(swap);
        }
        return new Lineage(swaps);
    }

    /** When the deploy arrived that gave the Job this fingerprint. A rerun since then has brought nothing new. */
    Optional<Instant> asked(String fingerprint) {
        return swaps.stream()
                .filter(swap -> !swap.fingerprint().equals(fingerprint))
                .map(PastSwap::asked)
                .findFirst();
    }
}
