package dev.rejob.cli.check.helm;

import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.core.job.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A Helm release, by some of its revisions, newest first. */
public record StoredRelease(List<StoredRevision> revisions) {
    public HelmOwner owner() {
        return revisions.get(0).release();
    }

    public Stream<String> jobNames() {
        return revisions.stream().flatMap(revision -> revision.jobs().stream()).map(Job::baseName);
    }

    /** Only the same chart and values, rendered twice, show what changes on every render. */
    public boolean renderedTwice() {
        return IntStream.range(1, revisions.size())
                .anyMatch(i -> revisions.get(i).renderedLike(revisions.get(i - 1)));
    }

    /** The Jobs of the newest revision, and those that only the install had. */
    public List<ReleaseJob> jobs() {
        StoredRevision newest = revisions.get(0);
        List<ReleaseJob> jobs =
                new ArrayList<>(newest.jobs().stream().map(this::current).toList());
        StoredRevision first = revisions.get(revisions.size() - 1);
        if (first.number() != 1 || revisions.size() == 1) {
            return jobs;
        }
        RevisionNames names = new RevisionNames(revisions);
        int second = revisions.size() - 2;
        boolean sameChartHasDroppedIt = first.renderedLike(revisions.get(second));
        for (Job job : first.jobs()) {
            if (names.inOneRevision(job)
                    && (sameChartHasDroppedIt || first.installOnly().contains(job.name()))
                    && jobs.stream().noneMatch(known -> known.is(job))
                    && !names.renamedIn(second, job, first)) {
                jobs.add(new ReleaseJob(job, owner(), Optional.empty(), true, List.of(), List.of()));
            }
        }
        return jobs;
    }

    private ReleaseJob current(Job job) {
        StoredRevision newest = revisions.get(0);
        RevisionNames names = new RevisionNames(revisions);
        ReleaseJob bare = new ReleaseJob(job, owner(), names.family(job), false, List.of(), List.of());
        List<Job> versions = revisions.stream()
                .map(revision -> revision.jobs().stream().filter(bare::is).findFirst())
                .takeWhile(Optional::isPresent)
                .map(Optional::get)
                .toList();
        RenderNoise noise = new RenderNoise(revisions.subList(0, versions.size()), versions);
        boolean installOnly = Hook.on(job.json())
                .map(hook -> hook.runsOnInstallOnly()
                        && hook.events().stream().noneMatch(event -> event.endsWith("-rollback")))
                .orElse(revisions.size() == 1 && newest.installOnly().contains(job.name()));
        boolean beyondAPattern = bare.family().isEmpty() && names.renamedIn(1, job, newest);
        List<String> unstable = beyondAPattern ? List.of("its name") : noise.others();
        return new ReleaseJob(job, owner(), bare.family(), installOnly, noise.ignorable(), unstable);
    }
}
