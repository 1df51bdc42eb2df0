package dev.rejob.core.run;

import java.util.List;
import java.util.Optional;

/**
 * The installation that a Job arrives in.
 *
 * @param target empty only in a forecast that cannot look, and takes it to be as it was at the last run
 * @param byHelm the Job looks like Helm's
 * @param release the one that it is sent for, if Rejob can tell
 */
public record CurrentInstallation(Optional<Target> target, boolean byHelm, Optional<HelmRelease> release) {

    /** No volume, no Service and no Helm. */
    public static final CurrentInstallation BARE =
            new CurrentInstallation(Optional.of(Target.of(List.of())), false, Optional.empty());
}
