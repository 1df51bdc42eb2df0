package dev.rejob.core.run;

import dev.rejob.core.diff.Text;
import dev.rejob.core.job.HookEvents;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.IgnoreChanges;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether a Job has the target of the last success under its key, and follows on from it. */
public record InstallationProof(Job job, IgnoreChanges ignored, RunMemory memory, CurrentInstallation now) {

    /** Why that is not proven, in a sentence. */
    public Optional<String> gap() {
        Optional<KnownInstallation> known =
                memory.installation().filter(found -> found.basis() == KnownInstallation.Basis.Success);
        Optional<KnownTarget> then = known.flatMap(KnownInstallation::target);
        if (known.isEmpty() || then.isEmpty()) {
            return Optional.of("Rejob does not know what its last run worked on.");
        }
        IgnoreChanges ignoredThen = known.get().ignoredChanges();
        return now.target()
                .flatMap(target -> target.unreadable()
                        .or(then.get()::flaw)
                        .or(() -> claims(then.get(), ignoredThen, target))
                        .or(() -> addressed(then.get(), target))
                        .or(() -> losses(then.get(), ignoredThen, target)))
                .or(() -> helm(known.get().helm()));
    }

    private Optional<String> claims(KnownTarget then, IgnoreChanges ignoredThen, Target target) {
        Optional<String> added = target.claims(ignored).stream()
                .filter(claim -> !then.claims().mayInclude(claim) || ignoredThen.coversSource("claim/" + claim.name()))
                .map(ObjectRef::name)
                .min(Comparator.naturalOrder());
        if (added.isPresent()) {
            return Optional.of("The volume claim %s is new or has been replaced since its last run."
                    .formatted(Text.clip(added.get(), 80)));
        }
        return unless(
                then.claims().isWholeIn(target.claims(ignoredThen)),
                "A volume claim that its namespace had at its last run is gone.");
    }

    private Optional<String> addressed(KnownTarget then, Target target) {
        return Stream.concat(then.addressed().keySet().stream(), target.addressed().keySet().stream())
                .filter(name -> !ignored.coversSource("service/" + name))
                .sorted()
                .flatMap(name -> changeOf(
                        name, then.addressed().get(name), target.addressed().get(name))
                        .stream())
                .findFirst();
    }

    private static Optional<String> changeOf(String name, Backend.@Nullable Known then, @Nullable Backend backend) {
        if (then == null) {
            return Optional.of("It addresses the Service " + name + ", which its last run did not have.");
        }
        return backend == null
                ? Optional.of("The Service " + name + ", which its last run addressed, is gone.")
                : then.changeIn(backend, name);
    }

    private static Optional<String> losses(KnownTarget then, IgnoreChanges ignoredThen, Target target) {
        return unless(
                        then.services().isWholeIn(target.services(ignoredThen)),
                        "A Service that its namespace had at its last run is gone or has been replaced.")
                .or(() -> unless(
                        then.secrets().isWholeIn(target.secrets(ignoredThen)),
                        "It may create Secrets, and one that was there after its last run may be gone."));
    }

    private Optional<String> helm(Optional<HelmRevision> lastSeen) {
        if (!now.byHelm()) {
            return unless(lastSeen.isEmpty(), "Its last run belonged to a Helm release, and this Job does not.");
        }
        if (now.release().isEmpty()) {
            return Optional.of(
                    "Helm seems to send it, and Rejob cannot find its release in this namespace. With Flux's targetNamespace, set storageNamespace to the same.");
        }
        HelmRelease release = now.release().get();
        return switch (release.action()) {
            case INSTALL -> Optional.of("Helm installs the release afresh.");
            case UNINSTALL -> Optional.of("Helm uninstalls the release.");
            // Flux's drift correction creates a missing Job with no new revision. It creates no hook.
            case NONE ->
                unless(
                        lastSeen.filter(release::standsAt).isPresent()
                                && !HookEvents.in(job.annotations()).any(),
                        "Helm sends it outside an upgrade or rollback, as for a test.");
            case UPGRADE ->
                unless(
                        lastSeen.filter(release::follows).isPresent(),
                        "Rejob did not last see it at the revision of the Helm release just before this one.");
        };
    }

    private static Optional<String> unless(boolean holds, String gap) {
        return holds ? Optional.empty() : Optional.of(gap);
    }
}
