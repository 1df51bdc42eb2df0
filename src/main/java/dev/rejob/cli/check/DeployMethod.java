package dev.rejob.cli.check;

import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.cli.check.manifest.ManifestSet;
import dev.rejob.core.run.HelmCommandKind;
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

    static final String ASK_HELM = "To know, put rejob before the Helm command:  rejob helm upgrade ...";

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
            int number, HelmCommandKind command, boolean helm4, ManifestSet previous, ManifestSet lastHooks) {}

    boolean has(Flag flag) {
        return flags.contains(flag);
    }

    boolean helmAsked() {
        return revision.isPresent();
    }

    ManifestSet previous() {
        return revision.map(Revision::previous).orElse(ManifestSet.NONE);
    }

    /** The object or hook as Helm wrote it last time, if Helm itself was asked. */
    Optional<Manifest> lastWritten(Manifest object) {
        return previous()
                .find(object)
                .or(() -> revision.flatMap(last -> last.lastHooks().find(object)));
    }

    boolean helm4() {
        return revision.filter(Revision::helm4).isPresent();
    }

    boolean installs() {
        return command() == HelmCommandKind.INSTALL;
    }

    HelmCommandKind command() {
        return revision.map(Revision::command).orElse(HelmCommandKind.UPGRADE);
    }
}
