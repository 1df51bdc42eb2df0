package dev.rejob.core.decision;

import dev.rejob.core.diff.Text;
import dev.rejob.core.job.HookEvents;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.run.Backend;
import dev.rejob.core.run.CurrentInstallation;
import dev.rejob.core.run.HelmRelease;
import dev.rejob.core.run.HelmRevision;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.KnownTarget;
import dev.rejob.core.run.ObjectRef;
import dev.rejob.core.run.Target;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Shows that a Job has the target of the last success under its key, and follows on from it. */
record InstallationProof(Job job, IgnoreChanges ignored, RunFacts facts) {
    /** The first thing that speaks against it, in a sentence. */
    Optional<String> gap() {
        KnownInstallation known = facts.memory().installation().orElse(KnownInstallation.BLANK);
        if (known.basis() != KnownInstallation.Basis.Success || known.target().isEmpty()) {
            return Optional.of("Rejob does not know what its last run worked on.");
        }
        KnownTarget then = known.target().get();
        return facts.installation()
                .target()
                .flatMap(target -> target.unreadable()
                        .or(then::flaw)
                        .or(() -> claims(then, known.ignoredChanges(), target))
                        .or(() -> addressed(then, target))
                        .or(() -> losses(then, known.ignoredChanges(), target)))
                .or(() -> helm(known.helm(), facts.installation()));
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
                .flatMap(name -> changeOf(name, then, target).stream())
                .findFirst();
    }

    private static Optional<String> changeOf(String name, KnownTarget then, Target target) {
        Backend.Known known = then.addressed().get(name);
        Backend backend = target.addressed().get(name);
        if (known == null) {
            return Optional.of("It addresses the Service " + name + ", which its last run did not have.");
        }
        return backend == null
                ? Optional.of("The Service " + name + ", which its last run addressed, is gone.")
                : known.changeIn(backend, name);
    }

    private static Optional<String> losses(KnownTarget then, IgnoreChanges ignoredThen, Target target) {
        return unless(
                        then.services().isWholeIn(target.services(ignoredThen)),
                        "A Service that its namespace had at its last run is gone or has been replaced.")
                .or(() -> unless(
                        then.secrets().isWholeIn(target.secrets(ignoredThen)),
                        "It may create Secrets, and one that was there after its last run may be gone."));
    }

    private Optional<String> helm(Optional<HelmRevision> lastSeen, CurrentInstallation now) {
        if (!now.byHelm()) {
            return unless(lastSeen.isEmpty(), "Its last run belonged to a Helm release, and this Job does not.");
        }
        if (now.release().isEmpty()) {
            return Optional.of(
                    "Helm seems to send it, and Rejob cannot find its release in this namespace. With Flux's targetNamespace, set storageNamespace to the same.");
        }
        HelmRelease release = now.release().get();
        if (release.installing()) {
            return Optional.of("Helm installs the release afresh.");
        }
        if (release.status().equals("uninstalling")) {
            return Optional.of("Helm uninstalls the release.");
        }
        if (release.upgrading()) {
            return unless(
                    lastSeen.filter(release::follows).isPresent(),
                    "Rejob did not last see it at the revision of the Helm release just before this one.");
        }
        // Flux's drift correction creates a missing Job with no new revision. It creates no hook.
        boolean repair = lastSeen.filter(release::standsAt).isPresent()
                && !HookEvents.in(job.annotations()).any();
        return unless(repair, "Helm sends it outside an upgrade or rollback, as for a test.");
    }

    private static Optional<String> unless(boolean holds, String gap) {
        return holds ? Optional.empty() : Optional.of(gap);
    }
}
