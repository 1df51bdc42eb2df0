package dev.rejob.core.run;

import dev.rejob.core.job.Job;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Whether a Job arrives in the installation in which the last success under its key took place. */
public record InstallationProof(Job job, RunMemory memory, CurrentInstallation now) {
    /** Why that is not proven, in a sentence. */
    public Optional<String> gap() {
        if (now.claims().isEmpty()) {
            return Optional.of("Rejob may not list the volume claims of its namespace.");
        }
        List<Claim> claims = now.claims().get();
        if (memory.installation().map(known -> known.mayHaveMissed(claims)).orElse(!claims.isEmpty())) {
            return Optional.of("Rejob does not know which volume claims its last run had.");
        }
        KnownInstallation known = memory.installation().orElse(KnownInstallation.BLANK);
        Optional<String> lost = known.lostData(claims, job);
        return lost.or(() -> newApplication(known)).or(() -> now.byHelm() ? helmGap(known) : Optional.empty());
    }

    /** What speaks against it, in a sentence. Mere lack of evidence does not. */
    public Optional<String> evidenceAgainst() {
        if (memory.installation().isEmpty() || memory.success().isEmpty()) {
            return Optional.empty();
        }
        KnownInstallation known = memory.installation().get();
        Optional<String> lost = now.claims().flatMap(claims -> known.lostData(claims, job));
        if (lost.isPresent() || known.vouched() || known.survivesIn(now.claims().orElse(List.of()))) {
            return lost;
        }
        if (known.claims().isEmpty() && known.mayHaveMissed(now.claims().orElse(List.of()))) {
            return Optional.of(
                    "Rejob saw its run end too late to know whether the volume claims are those that it had.");
        }
        Instant success = memory.success().get().result().time();
        return now.release()
                .filter(release -> release.installedSince(success, known.helm()))
                .map(
                        release ->
                                "Helm installs the release afresh, and no volume claim has survived to show that the data is the same.")
                .or(() -> newApplication(known));
    }

    private Optional<String> newApplication(KnownInstallation known) {
        boolean createdAnew = GitOpsApplication.of(job.metadata()).isPresent()
                && !known.appObjects().isEmpty()
                && Collections.disjoint(known.appObjects(), now.appObjects());
        return createdAnew
                ? Optional.of(
                        "Its application seems to have been created anew: none of the Services and ConfigMaps that it had is left.")
                : Optional.empty();
    }

    private Optional<String> helmGap(KnownInstallation known) {
        if (now.release().isEmpty()) {
            return Optional.of("Helm sends it, and Rejob cannot tell for which release and revision.");
        }
        HelmRelease release = now.release().get();
        return switch (release.action()) {
            case INSTALL -> Optional.of("Helm installs the release afresh.");
            case UNINSTALL -> Optional.of("Helm uninstalls the release.");
            case NONE -> Optional.of("Helm sends it outside an upgrade or rollback, as for a test.");
            case UPGRADE ->
                known.helm().filter(release::follows).isPresent()
                        ? Optional.empty()
                        : Optional.of(
                                "Rejob did not last see it at the revision of the Helm release just before this one.");
        };
    }
}
