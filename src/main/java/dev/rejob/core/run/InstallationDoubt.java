package dev.rejob.core.run;

import dev.rejob.core.diff.Text;
import dev.rejob.core.policy.IgnoreChanges;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What suggests that the data of a Job's last success is gone. Mere lack of evidence does not. */
public record InstallationDoubt(IgnoreChanges ignored, RunMemory memory, CurrentInstallation now) {

    /** In a sentence. */
    public Optional<String> find() {
        if (memory.installation().flatMap(KnownInstallation::target).isEmpty()
                || memory.success().isEmpty()) {
            return Optional.empty();
        }
        KnownInstallation known = memory.installation().get();
        Optional<Target> listed = now.target().filter(target -> target.claims().isPresent());
        KnownTarget then = known.target().get();
        boolean hadClaims = !ownClaims(then).isEmpty() || then.claims().hasMembers();
        if (hadClaims && listed.isPresent()) {
            return known.provisional() ? lostCandidate(then, listed.get()) : lostClaim(known, then, listed.get());
        }
        return known.basis() == KnownInstallation.Basis.Vouched
                ? Optional.empty()
                : freshInstallation(known, then)
                        .map(sign -> sign + ", and no volume claim has survived to show that the data is the same.");
    }

    private Optional<String> lostClaim(KnownInstallation known, KnownTarget then, Target target) {
        if (then.ownClaims().isEmpty()) {
            return then.claims().isWholeIn(target.claims(known.ignoredChanges()))
                    ? Optional.empty()
                    : Optional.of(
                            "A volume claim that its namespace had at its last run is gone or has been replaced.");
        }
        return ownClaims(then).stream()
                .filter(claim -> !target.has(claim))
                .findFirst()
                .map(claim -> "Its volume claim %s is gone or has been replaced since its last run."
                        .formatted(Text.clip(claim.name(), 80)));
    }

    /** Of claims that may all be another application's, only a replaced one counts, or the loss of all. */
    private Optional<String> lostCandidate(KnownTarget then, Target target) {
        List<ObjectRef> candidates = ownClaims(then);
        List<String> names = candidates.stream().map(ObjectRef::name).toList();
        List<ObjectRef> present = target.ownClaims().isEmpty() ? target.claims(ignored) : target.ownClaims();
        Optional<ObjectRef> replaced = present.stream()
                .filter(claim -> names.contains(claim.name()) && !claim.isAmong(candidates))
                .findFirst();
        if (replaced.isPresent()) {
            return Optional.of("The volume claim %s has been replaced since its last run."
                    .formatted(Text.clip(replaced.get().name(), 80)));
        }
        return candidates.stream().anyMatch(target::has)
                ? Optional.empty()
                : Optional.of("Every volume claim that was there at its last run is gone.");
    }

    private Optional<String> freshInstallation(KnownInstallation known, KnownTarget then) {
        Instant success = memory.success().orElseThrow().result().time();
        if (now.release()
                .filter(release -> release.installedSince(success, known.helm()))
                .isPresent()) {
            return Optional.of("Helm installs the release afresh");
        }
        return now.target()
                .filter(target -> target.unreadable().isEmpty() && servicesAreNew(then, target))
                .map(target -> "Its Services have been deleted or created anew");
    }

    /** All that it addressed, or without any such all of its namespace. */
    private boolean servicesAreNew(KnownTarget then, Target target) {
        Set<String> uids = then.addressed().entrySet().stream()
                .filter(service -> !ignored.coversSource("service/" + service.getKey()))
                .map(service -> service.getValue().uid())
                .collect(Collectors.toSet());
        if (!uids.isEmpty()) {
            return target.addressed().values().stream().noneMatch(backend -> uids.contains(backend.uid()));
        }
        return then.services().hasMembers() && target.services().stream().noneMatch(then.services()::mayInclude);
    }

    private List<ObjectRef> ownClaims(KnownTarget then) {
        return Target.without(ignored, "claim/", then.ownClaims());
    }
}
