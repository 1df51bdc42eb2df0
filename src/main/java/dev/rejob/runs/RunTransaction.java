package dev.rejob.runs;

import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.Pod;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunRequest;
import dev.rejob.core.run.RunResult;
import dev.rejob.core.run.RunResult.State;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Events;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The memory of one key, brought up to date for one piece of work. Jobs are read after the JobRun, and the write is
 * conditional, so an old sight never overwrites a newer one.
 */
final class RunTransaction {
    private final RunStore store;
    private final Deadline deadline;

    /** Taken before the JobRun is read, so that a Job which is recorded meanwhile is in one of the two. */
    private final List<SeenJobs.SeenJob> seenEarlier;

    final JobReads jobs;
    private final List<Runnable> afterSave = new ArrayList<>();
    private final Map<String, Job> sighted = new HashMap<>();
    private JobRuns.Stored stored;
    private RunMemory memory;

    RunTransaction(RunStore store, RunKey key, JobReads jobs) {
        this.store = store;
        this.jobs = jobs;
        this.deadline = jobs.deadline;
        this.seenEarlier = store.seenJobs.unwritten(key);
        this.stored = store.jobRuns.read(key, deadline);
        this.memory = stored.memory();
        memory.open().toList().forEach(this::refresh);
    }

    RunKey key() {
        return stored.key();
    }

    RunMemory memory() {
        return memory;
    }

    boolean exists() {
        return stored.exists();
    }

    void change(UnaryOperator<RunMemory> change) {
        memory = change.apply(memory);
    }

    /** Runs the step once, and only if the change is stored. */
    void afterSave(Runnable step) {
        afterSave.add(step);
    }

    /** Takes in the Jobs that were just created, without waiting for the watch. */
    void lookAtAdmittedJobs() {
        memory.admittedJobs(jobs::named).forEach(job -> see(job, Stamp.on(job).isPresent(), Optional.empty()));
    }

    private void refresh(RecordedRun run) {
        Optional<Job> job = jobs.stored(run);
        if (job.isPresent()) {
            see(job.get(), run.remembered(), Optional.empty());
        } else {
            memory = memory.withJobGone(run, jobs.pods(run), deadline.now());
        }
    }

    /** Takes in a Job of which the metadata is known, whether or not it is still there. */
    void look(Job metadata, Tracking tracking) {
        Optional<Job> job = jobs.stored(metadata);
        if (job.isPresent()) {
            see(job.get(), tracking);
        } else {
            note(metadata, memory.withVanished(metadata, tracking.remembered(), deadline.now()));
            memory.run(metadata.uid()).filter(run -> run.outcome().open()).ifPresent(this::refresh);
        }
    }

    /** Takes in the runs that the watch has delivered, and nobody has written yet. */
    void lookAtSeenJobs() {
        List<SeenJobs.SeenJob> all = new ArrayList<>(seenEarlier);
        all.addAll(store.seenJobs.unwritten(key()));
        for (SeenJobs.SeenJob seen : all) {
            if (seen.job().annotation(Markers.SKIPPED).isEmpty() && memory.needsFetch(seen.job())) {
                look(seen.job(), seen.tracking());
            }
        }
    }

    void see(Job job, Tracking tracking) {
        see(job, tracking.remembered(), Optional.of(tracking.settings()));
        if (tracking.settings().run().once() && !memory.runs().isEmpty()) {
            memory = memory.markOnce();
        }
    }

    /** Records a Job that is about to be deleted. */
    void seeEnding(Job job, Tracking tracking) {
        see(job, tracking);
        if (!job.phase().finished()) {
            List<Pod> pods = jobs.pods(job);
            RunResult ending = RunResult.of(State.Deleting, deadline.now(), pods);
            // A pod that waits for a volume counts as at work, and does not say itself what it waits for.
            Optional<String> known = memory.run(job.uid())
                    .flatMap(run -> run.result().obstacle())
                    .filter(still -> pods.stream()
                            .allMatch(pod -> pod.activity().running().isEmpty()));
            memory = memory.withEnding(
                    job.uid(), ending.heldUpBy(ending.obstacle().or(() -> known)));
        }
    }

    /** Looks at the pods of the runs that go on. One that is stuck or crashes changes nothing on its Job. */
    void lookAtPods() {
        for (RecordedRun run : memory.runs()) {
            Job job = sighted.get(run.uid());
            Optional<String> known = run.result().obstacle();
            if (run.outcome() == State.Running
                    && job != null
                    && !job.suspended()
                    && (job.status().path("ready").asInt() == 0 || known.isPresent())) {
                List<Pod> pods = jobs.pods(job);
                Optional<String> obstacle = known.filter(still -> pods.isEmpty())
                        .or(() ->
                                Setback.find(store.cluster, job, pods, deadline).flatMap(Setback::obstacle));
                memory = memory.withEnding(
                        run.uid(),
                        RunResult.of(State.Running, run.result().time(), pods).heldUpBy(obstacle));
            }
        }
    }

    /** Gives the Job's run a spec that later ones can be compared with, if an earlier release or key has left it none. */
    void describe(Job job) {
        RunInputs spec = jobs.inputs().specOf(job);
        memory = memory.withRequest(
                job.uid(), request -> request.inputsUnder(spec.keyId()).isPresent() ? request : request.withSpec(spec));
    }

    /** The request as the JobRun is to keep it. A user's digests would match no others, so they are left out. */
    RunRequest kept(RunRequest request) {
        return store.asRejob() ? request.after(memory) : request.withInputs(Optional.empty());
    }

    /** Counts a swap towards the limit on loops. */
    void countSwap(Instant time) {
        int most = store.options.limits().swaps();
        memory = memory.withDeploys(deploys -> deploys.withSwap(time, most));
    }

    /** Returns false if someone else wrote first, so that the work must be done again. */
    boolean save() {
        if (jobs.readOnly) {
            return true;
        }
        RunMemory before = stored.memory();
        if (changed()) {
            Optional<JobRuns.Stored> written = store.jobRuns.write(stored, memory, deadline);
            if (written.isEmpty()) {
                return false;
            }
            stored = written.get();
            afterSave.forEach(Runnable::run);
        }
        if (store.asRejob() && stored.exists()) {
            memory.runs().stream()
                    .filter(run -> run.result().troubled())
                    .findFirst()
                    .ifPresent(run -> keepSetback(run, before));
        }
        store.reporter.ifPresent(reporter -> reporter.written(key(), before, stored.memory()));
        return true;
    }

    /** Whether nobody has written the JobRun since it was read. */
    boolean current() {
        return jobs.readOnly
                || store.jobRuns.read(key(), deadline).resourceVersion().equals(stored.resourceVersion());
    }

    boolean changed() {
        return !memory.equals(stored.memory());
    }

    private void keepSetback(RecordedRun run, RunMemory before) {
        Job job = sighted.get(run.uid());
        boolean news = !before.run(run.uid()).map(RecordedRun::result).equals(Optional.of(run.result()));
        if (job != null) {
            new JobLogs(store.cluster).keep(stored, job, jobs, news, store.options, deadline);
        }
    }

    private void see(Job job, boolean remembered, Optional<Settings> settings) {
        RunMemory before = memory;
        StoredJobDetails details = new StoredJobDetails(store, this, remembered, settings);
        note(job, memory.withObserved(job, remembered, details, deadline.now()));
        sighted.put(job.uid(), job);
        if (store.asRejob() && before.run(job.uid()).isEmpty()) {
            memory.run(job.uid()).ifPresent(run -> memory = memory.withStarted(details.noted(job, run, before)));
        }
    }

    private void note(Job job, RunMemory next) {
        if (next.skips().count() > memory.skips().count()) {
            afterSave(() -> store.events.ifPresent(
                    events -> events.emit(Events.About.job(job), Events.Type.NORMAL, "Skipped", SkipMark.note(job))));
        }
        memory = next;
    }
}
