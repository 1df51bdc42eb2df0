package dev.rejob.runs;

import dev.rejob.core.decision.CreateFacts;
import dev.rejob.core.decision.CreateVerdict;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.Subject;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunRequest;
import dev.rejob.core.run.RunResult;
import dev.rejob.core.run.RunResult.State;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Right;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The facts about one create, and the write that admits it. */
public final class CreateLookup implements CreateFacts {
    private final RunBook book;
    private final RunPage page;
    private final JobRequest.Create create;
    private final Settings settings;
    private final Deadline deadline;
    private boolean nameTaken;
    private @Nullable RunInputs inputs;

    CreateLookup(
            RunBook book,
            RunPage page,
            JobRequest.Create create,
            Settings settings,
            Map<String, String> namespaceLabels,
            Deadline deadline) {
        this.book = book;
        this.page = page;
        this.create = create;
        this.settings = settings;
        this.deadline = deadline;
        catchUp(namespaceLabels);
    }

    /** The watch may lag, and a Job that has this name or key counts although it has no setting of its own. */
    private void catchUp(Map<String, String> namespaceLabels) {
        RunKey key = RunKey.of(create.job(), settings);
        Tracking tracking = new Tracking(key, settings, true);
        Policy policy = book.policy.get();
        List<Job> relatives = new ArrayList<>();
        book.jobs.forEachMetadata(key.namespace(), deadline, job -> {
            boolean sameName = job.name().equals(create.job().name());
            nameTaken |= sameName;
            Subject subject = JobRequest.subjectOf(job, create.requester(), namespaceLabels);
            boolean related = job.controller().isEmpty()
                    && job.annotation(Markers.SKIPPED).isEmpty()
                    && Tracking.of(job, policy, subject).stream()
                            .anyMatch(its -> its.key().equals(key) || (sameName && !its.remembered()));
            if (related && page.memory().curiousAbout(job, true)) {
                relatives.add(JobWatch.essence(job));
            }
        });
        relatives.forEach(job -> page.look(job, tracking));
        page.closeLapsed(true);
        // This create outdates the others for its name. Of one that was not watched, nobody knows what came.
        for (RunRequest other : page.memory().admitted()) {
            if (!nameTaken
                    && !other.job().isEmpty()
                    && other.job().equals(create.job().name())
                    && book.watchedSince
                            .filter(since -> !since.isAfter(other.time()))
                            .isEmpty()) {
                page.change(memory -> memory.doubting(other));
            }
        }
    }

    @Override
    public Instant now() {
        return deadline.now();
    }

    @Override
    public RunMemory memory() {
        return page.memory();
    }

    @Override
    public RunInputs inputs() {
        if (inputs == null) {
            inputs = book.inputs.of(create.asked(), settings, create.dryRun(), deadline);
        }
        return inputs;
    }

    @Override
    public boolean nameTaken() {
        return nameTaken;
    }

    @Override
    public List<EarlierRun> earlierRuns() {
        String namespace = create.job().namespace();
        return Stream.concat(memory().open(), memory().runs().stream().limit(2))
                .distinct()
                .filter(run -> !run.podLabels().isEmpty())
                .map(run -> new EarlierRun(
                        run, page.stored(run), book.jobs.pods(namespace, run.podLabels(), run.uid(), deadline)))
                .toList();
    }

    @Override
    public boolean mayDelete(String job) {
        return new Right("delete", ApiResource.JOBS, create.job().namespace(), job)
                .heldBy(create.requester(), book.cluster, deadline);
    }

    /** Notes the create, so that no other under the key is admitted beside it. Returns its stamp. */
    public Stamp admit(CreateVerdict.Start start) {
        String id = JobRuns.newId();
        RunRequest request = page.request(
                id, create.job(), Optional.of(inputs()), create.requester().name(), start.cause(), Optional.empty());
        start.stopped()
                .forEach(job -> page.change(memory -> memory.ending(job.uid(), RunResult.of(State.Stopped, now()))));
        page.change(memory -> memory.admitting(request));
        return new Stamp(memory().key(), memory().id(), id);
    }

    public Stamp stamp() {
        return new Stamp(memory().key(), memory().id(), "");
    }

    /** Returns false if the memory has changed since it was read, so that the decision must be made again. */
    public boolean save() {
        return page.save();
    }
}
