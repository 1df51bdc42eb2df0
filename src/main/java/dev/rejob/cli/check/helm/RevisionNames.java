package dev.rejob.cli.check.helm;

import dev.rejob.cli.check.helm.ReleaseJob.Family;
import dev.rejob.cli.check.manifest.VersionedName;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the Jobs that each revision of a release names anew. The revisions are newest first. */
record RevisionNames(List<StoredRevision> revisions) {
    /** Of a Job of the newest revision: by its name in the revision before, or else by a number or time in its name. */
    Optional<Family> family(Job job) {
        StoredRevision newest = revisions.get(0);
        boolean namedSoBefore = revisions.stream().skip(1).anyMatch(earlier -> earlier.has(job.name()));
        if (job.name().isEmpty() || (namedSoBefore && !new VersionedName(job.name()).holdsTime())) {
            return Optional.empty();
        }
        List<String> parts = parts(job.name());
        int end = numberOrTime(job, newest);
        Optional<Family> byItself = end < parts.size()
                ? Optional.of(new Family(String.join("-", parts.subList(0, end)), ""))
                : Optional.empty();
        // A key must not tie together two Jobs of one revision.
        return sharedWith(1, job, newest)
                .max(Comparator.comparingInt(family -> family.key().length()))
                .or(() -> byItself)
                .filter(family -> newest.jobs().stream()
                                .filter(other -> family.names().matches(other.name()))
                                .count()
                        == 1);
    }

    /** Whether the revision at the index has this Job of another revision under another name, as any render would. */
    boolean renamedIn(int index, Job job, StoredRevision own) {
        return inOneRevision(job)
                && sharedWith(index, job, own).findAny().isPresent()
                && (numberOrTime(job, own) < parts(job.name()).size() || namedAnewWithoutCause(job, 1));
    }

    boolean inOneRevision(Job job) {
        return revisions.stream()
                        .filter(revision -> revision.has(job.baseName()))
                        .count()
                == 1;
    }

    /** What its name shares with that of each Job which stands in its place in the revision at the index. */
    private Stream<Family> sharedWith(int index, Job job, StoredRevision own) {
        return revisions.stream()
                .skip(index)
                .limit(1)
                .flatMap(revision -> revision.jobs().stream())
                .filter(other -> !own.has(other.baseName()) && alike(other, job))
                .flatMap(other -> common(job, parts(other.name()), numberOrTime(job, own)).stream());
    }

    private Optional<Family> common(Job job, List<String> others, int latestEnd) {
        List<String> parts = parts(job.name());
        if (parts.size() != others.size()) {
            return Optional.empty();
        }
        int end = Math.min(latestEnd, Arrays.mismatch(parts.toArray(), others.toArray()));
        if (end < 1) {
            return Optional.empty();
        }
        int rest = parts.size();
        while (rest > end + 1
                && parts.get(rest - 1).equals(others.get(rest - 1))
                && parts.get(rest - 1).matches("[a-z]+")) {
            rest--;
        }
        // Two words may name two Jobs: one that the chart has dropped, or one for the install and one for upgrades.
        boolean madeUp = namedAnewWithoutCause(job, 2)
                || Stream.concat(parts.subList(end, rest).stream(), others.subList(end, rest).stream())
                        .anyMatch(part -> part.matches(".*[0-9].*"));
        return madeUp
                ? Optional.of(new Family(
                        String.join("-", parts.subList(0, end)), String.join("-", parts.subList(rest, parts.size()))))
                : Optional.empty();
    }

    /** Whether such a Job got a new name after that revision, although chart and values were the same. */
    private boolean namedAnewWithoutCause(Job job, int since) {
        return IntStream.range(1, revisions.size())
                .filter(i ->
                        revisions.get(i).number() >= since && revisions.get(i).renderedLike(revisions.get(i - 1)))
                .mapToObj(i -> revisions.get(i - 1))
                .flatMap(later -> later.jobs().stream())
                .anyMatch(other -> alike(other, job) && inOneRevision(other));
    }

    /** The index of the first part of its name that is its revision's number or a time, or else the number of parts. */
    private static int numberOrTime(Job job, StoredRevision own) {
        String release = own.release().release();
        int from = job.name().startsWith(release + "-") ? parts(release).size() : 1;
        return new VersionedName(job.name())
                .indexOfVersion(own.number(), from)
                .orElse(parts(job.name()).size());
    }

    private static List<String> parts(String name) {
        return new VersionedName(name).parts();
    }

    private static boolean alike(Job one, Job other) {
        return containerNames(one).equals(containerNames(other));
    }

    /** A container may be named after its Job, and an install may add init containers. */
    private static List<String> containerNames(Job job) {
        return Json.items(job.podSpec().path("containers"))
                .map(container -> Json.text(container.path("name")).replace(job.name(), ""))
                .toList();
    }
}
