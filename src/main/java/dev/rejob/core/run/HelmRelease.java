package dev.rejob.core.run;

import dev.rejob.core.job.Job;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A Helm release, as its Secrets show it.
 *
 * @param revisions newest first, and never empty. Helm prunes the old ones.
 */
public record HelmRelease(List<ReleaseSecret> revisions) {
    public static final String NAME_ANNOTATION = "meta.helm.sh/release-name";
    public static final String NAMESPACE_ANNOTATION = "meta.helm.sh/release-namespace";

    /** The releases that these Secrets of one namespace belong to. */
    public static List<HelmRelease> in(List<ReleaseSecret> secrets) {
        Map<String, List<ReleaseSecret>> byName = secrets.stream()
                .sorted(Comparator.comparingInt(secret -> -secret.revision().number()))
                .collect(Collectors.groupingBy(secret -> secret.revision().release()));
        return byName.values().stream().map(HelmRelease::new).toList();
    }

    /** A tool may use Helm's library under a name of its own. These three only apply what Helm has rendered. */
    public static boolean mayHaveSent(Job job) {
        return job.annotation(NAME_ANNOTATION).isPresent()
                || managers(job).anyMatch(manager -> manager.contains("helm"))
                || (job.annotation("helm.sh/hook").isPresent()
                        && managers(job)
                                .noneMatch(manager -> manager.matches("(kubectl|argocd|kustomize-controller).*")));
    }

    /** The one that sends the Job. A hook does not name its release, so a label must, or only one be pending. */
    public static Optional<HelmRelease> sending(Job job, List<HelmRelease> releases) {
        Optional<String> annotated = job.annotation(NAME_ANNOTATION);
        if (annotated.isPresent()) {
            return named(annotated.get(), releases);
        }
        List<HelmRelease> pending =
                releases.stream().filter(HelmRelease::pending).toList();
        return Stream.of("app.kubernetes.io/instance", "release")
                .flatMap(label -> named(job.labels().getOrDefault(label, ""), releases).stream())
                .findFirst()
                .or(() -> pending.size() == 1 ? Optional.of(pending.get(0)) : Optional.empty());
    }

    private static Optional<HelmRelease> named(String name, List<HelmRelease> releases) {
        return releases.stream().filter(release -> release.name().equals(name)).findFirst();
    }

    private static Stream<String> managers(Job job) {
        return job.managers().map(manager -> manager.toLowerCase(Locale.ROOT));
    }

    public String name() {
        return current().release();
    }

    public HelmRevision current() {
        return revisions.get(0).revision();
    }

    public boolean pending() {
        return revisions.get(0).pending();
    }

    /** That of the current revision, which says what Helm is doing with the release. */
    public String status() {
        return revisions.get(0).status();
    }

    /** Whether Helm is at work on an upgrade or a rollback. */
    public boolean upgrading() {
        return status().equals("pending-upgrade") || status().equals("pending-rollback");
    }

    public boolean installing() {
        // A rollback can bring back a release that was uninstalled with --keep-history.
        boolean wasUninstalled =
                revisions.size() > 1 && revisions.get(1).status().equals("uninstalled");
        return status().equals("pending-install") || (upgrading() && wasUninstalled);
    }

    /** Whether that revision is the current one, and is deployed. */
    public boolean standsAt(HelmRevision revision) {
        return current().equals(revision) && status().equals("deployed");
    }

    /** Whether that revision is the one just before the current one. */
    public boolean follows(HelmRevision earlier) {
        return current().number() == earlier.number() + 1 && has(earlier);
    }

    public boolean has(HelmRevision revision) {
        return revisions.stream().anyMatch(secret -> secret.revision().equals(revision));
    }

    /** Whether it has been installed afresh since a success, which Rejob last saw standing at that revision. */
    boolean installedSince(Instant success, Optional<HelmRevision> lastSeen) {
        if (lastSeen.equals(Optional.of(current()))) {
            return false;
        }
        if (installing()) {
            return true;
        }
        Optional<HelmRevision> own = lastSeen.filter(seen -> seen.release().equals(name()));
        if (own.isEmpty()) {
            return numbered(1).anyMatch(secret -> secret.created().isAfter(success));
        }
        HelmRevision seen = own.get();
        return current().number() < seen.number()
                || numbered(seen.number()).anyMatch(secret -> !secret.revision().equals(seen));
    }

    private Stream<ReleaseSecret> numbered(int number) {
        return revisions.stream().filter(secret -> secret.revision().number() == number);
    }
}
