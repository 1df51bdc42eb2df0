package dev.rejob.cli.check.helm;

import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A Helm release, by some of its revisions, newest first. */
public final class StoredRelease {
    private static final Pattern YEAR_OR_TIME = Pattern.compile("20\\d\\d|\\d{8,}");

    private final List<StoredRevision> revisions;

    StoredRelease(List<StoredRevision> revisions) {
        this.revisions = revisions;
    }

    public HelmOwner owner() {
        return revisions.get(0).release();
    }

    public Stream<String> jobNames() {
        return revisions.stream().flatMap(revision -> revision.jobs().stream()).map(Job::baseName);
    }

    /** Only the same chart and values, rendered twice, show what changes on every render. */
    public boolean renderedTwice() {
        return IntStream.range(1, revisions.size())
                .anyMatch(i ->
                        revisions.get(i).rendering().equals(revisions.get(i - 1).rendering()));
    }

    /** The Jobs of the newest revision, and those that only the install had. */
    public List<ReleaseJob> jobs() {
        StoredRevision newest = revisions.get(0);
        List<ReleaseJob> jobs =
                new ArrayList<>(newest.jobs().stream().map(this::current).toList());
        StoredRevision first = revisions.get(revisions.size() - 1);
        boolean sameChartHasDroppedIt = revisions.size() > 1
                && first.rendering().equals(revisions.get(revisions.size() - 2).rendering());
        for (Job job : first.number() == 1 ? first.jobs() : List.<Job>of()) {
            boolean onlyThere = revisions.stream()
                            .filter(revision -> revision.has(job.baseName()))
                            .count()
                    == 1;
            if (onlyThere
                    && (sameChartHasDroppedIt || first.installOnly().contains(job.name()))
                    && jobs.stream().noneMatch(known -> known.is(job))) {
                jobs.add(new ReleaseJob(job, owner(), Optional.empty(), true, List.of(), List.of()));
            }
        }
        return jobs;
    }

    private ReleaseJob current(Job job) {
        StoredRevision newest = revisions.get(0);
        ReleaseJob bare = new ReleaseJob(job, owner(), family(job), false, List.of(), List.of());
        List<Job> versions = new ArrayList<>();
        revisions.stream()
                .map(revision -> revision.jobs().stream().filter(bare::is).findFirst())
                .takeWhile(Optional::isPresent)
                .forEach(found -> versions.add(found.get()));
        RenderNoise noise = new RenderNoise(revisions.subList(0, versions.size()), versions);
        boolean installOnly = Hook.on(job.json())
                .map(hook -> hook.runsOnInstallOnly()
                        && hook.events().stream().noneMatch(event -> event.endsWith("-rollback")))
                .orElse(revisions.size() == 1 && newest.installOnly().contains(job.name()));
        return new ReleaseJob(job, owner(), bare.family(), installOnly, noise.ignorable(), noise.others());
    }

    /** By the Job's name in the revision before; or else by the revision's number, or a time, in its name. */
    private Optional<ReleaseJob.Family> family(Job job) {
        StoredRevision newest = revisions.get(0);
        if (job.name().isEmpty()
                || revisions.stream()
                        .skip(1)
                        .anyMatch(earlier -> earlier.has(job.name())
                                && !YEAR_OR_TIME.matcher(job.name()).find())) {
            return Optional.empty();
        }
        List<String> parts = List.of(job.name().split("-", -1));
        int start = job.name().startsWith(owner().release() + "-")
                ? owner().release().split("-", -1).length
                : 1;
        int end = IntStream.range(start, parts.size())
                .filter(i -> parts.get(i).matches("(r|v|rev)?0*" + newest.number())
                        || YEAR_OR_TIME.matcher(parts.get(i)).matches())
                .findFirst()
                .orElse(parts.size());
        Stream<ReleaseJob.Family> byEarlier = revisions.stream()
                .skip(1)
                .limit(1)
                .flatMap(earlier -> earlier.jobs().stream())
                .filter(earlier -> !newest.has(earlier.baseName())
                        && containerNames(earlier).equals(containerNames(job)))
                .flatMap(earlier -> common(parts, List.of(earlier.name().split("-", -1)), end).stream());
        Optional<ReleaseJob.Family> byItself = end < parts.size()
                ? Optional.of(new ReleaseJob.Family(String.join("-", parts.subList(0, end)), ""))
                : Optional.empty();
        // A key must not tie together two Jobs of one revision.
        return byEarlier
                .max(Comparator.comparingInt(family -> family.key().length()))
                .or(() -> byItself)
                .filter(family -> newest.jobs().stream()
                                .filter(other -> family.names().matches(other.name()))
                                .count()
                        == 1);
    }

    private static Optional<ReleaseJob.Family> common(List<String> parts, List<String> others, int latestEnd) {
        if (parts.size() != others.size()) {
            return Optional.empty();
        }
        int end = Math.min(latestEnd, Arrays.mismatch(parts.toArray(), others.toArray()));
        int rest = parts.size();
        while (rest > end + 1
                && parts.get(rest - 1).equals(others.get(rest - 1))
                && parts.get(rest - 1).matches("[a-z]+")) {
            rest--;
        }
        // Two words may name two Jobs, of which the chart has dropped one.
        boolean madeUp = Stream.concat(parts.subList(end, rest).stream(), others.subList(end, rest).stream())
                .anyMatch(part -> part.matches(".*[0-9].*"));
        return end < 1 || !madeUp
                ? Optional.empty()
                : Optional.of(new ReleaseJob.Family(
                        String.join("-", parts.subList(0, end)), String.join("-", parts.subList(rest, parts.size()))));
    }

    /** A container may be named after its Job. */
    private static List<String> containerNames(Job job) {
        return job.containers()
                .map(container -> Json.text(container.path("name")).replace(job.name(), ""))
                .toList();
    }
}
