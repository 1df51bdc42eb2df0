package dev.rejob.core.run;

import java.util.List;
import java.util.Optional;

/**
 * The installation that a Job arrives in.
 *
 * @param claims those of its namespace; empty if Rejob may not list them
 * @param byHelm Helm sends the Job
 * @param release the one that it is sent for, if Rejob can tell
 */
public record CurrentInstallation(Optional<List<Claim>> claims, boolean byHelm, Optional<HelmRelease> release) {
    /** No volume and no Helm. */
    public static final CurrentInstallation BARE =
            new CurrentInstallation(Optional.of(List.of()), false, Optional.empty());
}
