package dev.rejob.cli.check;

import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.core.job.Job;
import dev.rejob.core.run.HelmCommandKind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What is known of how the manifests are deployed.
 *
 * @param tool empty if it is to be guessed
 * @param release the Helm release, which its manifests do not name; or empty
 * @param revision there if Helm itself was asked
 */
public record DeployMethod(Optional<DeployTool> tool, Set<Flag> flags, String release, Optional<Revision> revision) {

    public enum Flag {
        /** By PUT instead of by patch. */
        REPLACE,
        /** kubectl's, which deletes and creates. */
        FORCE,
        FORCE_CONFLICTS,
        TAKE_OWNERSHIP,
        WAIT_FOR_JOBS,
        /** Helm 4's own way to wait, by a watch on each object's status. */
        WATCH,
        NO_HOOKS;

        public static Set<Flag> where(Predicate<Flag> given) {
            return Stream.of(values()).filter(given).collect(Collectors.toUnmodifiableSet());
        }
    }

    /**
     * The revision that Helm is about to make.
     *
     * @param previous the objects of the revision that it starts from, without hooks
     * @param lastHooks the hooks of the latest revision
     */
    public record Revision(
            int number, HelmCommandKind command, boolean helm4, List<Manifest> previous, List<Manifest> lastHooks) {}

    boolean has(Flag flag) {
        return flags.contains(flag);
    }

    /** The Job as the revision that Helm starts from has it. */
    Optional<Manifest> previous(Job job, String namespace) {
        return revision.stream()
                .flatMap(known -> known.previous().stream())
                .filter(manifest -> manifest.isJob()
                        && manifest.name().equals(job.name())
                        && manifest.namespaceOr(namespace).equals(job.namespace()))
                .findFirst();
    }

    /** What Helm wrote last time, hooks included. Empty unless Helm itself was asked. */
    List<Manifest> lastRevision() {
        return revision.stream()
                .flatMap(known -> Stream.concat(known.lastHooks().stream(), known.previous().stream()))
                .toList();
    }

    /** Whether Helm runs the hook in this deploy. Manifests alone do not tell an install from an upgrade. */
    boolean mayRun(Hook hook) {
        return !has(Flag.NO_HOOKS) && (revision.isEmpty() || runs(hook, "pre") || runs(hook, "post"));
    }

    /** Whether Helm runs the hook at that end of the deploy, taken to be an upgrade unless it is known not to be. */
    boolean runs(Hook hook, String end) {
        return hook.events().contains(end + "-" + command().event());
    }

    boolean installs() {
        return command() == HelmCommandKind.INSTALL;
    }

    HelmCommandKind command() {
        return revision.map(Revision::command).orElse(HelmCommandKind.UPGRADE);
    }
}
