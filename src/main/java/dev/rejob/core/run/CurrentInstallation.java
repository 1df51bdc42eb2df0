package dev.rejob.core.run;

import java.util.List;
import java.util.Optional;

/**
 * The installation that a Job arrives in.
 *
 * @param claims those of its namespace; empty if Rejob may not list them
 * @param byHelm Helm sends the Job
 * @param release the one that it is sent for, if Rejob can tell
 * @param appObjects the uids of the objects that the Job's {@link GitOpsApplication} keeps
 */
public record CurrentInstallation(
        Optional<List<Claim>> claims, boolean byHelm, Optional<HelmRelease> release, List<String> appObjects) {
    /** No volume and no Helm. */
    public static final CurrentInstallation BARE =
            new CurrentInstallation(Optional.of(List.of()), false, Optional.empty());

    /** For a Job that belongs to no GitOps application. */
    public CurrentInstallation(Optional<List<Claim>> claims, boolean byHelm, Optional<HelmRelease> release) {
        this(claims, byHelm, release, List.of());
    }
}
