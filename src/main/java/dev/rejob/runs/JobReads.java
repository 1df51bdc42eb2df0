package dev.rejob.runs;

import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Jobs;
import dev.rejob.kube.Lazy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The Jobs of one namespace, their pods and their inputs, each read once for one piece of work. */
final class JobReads {
    final boolean readOnly;
    final Deadline deadline;

    private final Jobs jobs;
    private final String namespace;
    private final Supplier<InputReader> inputs;
    private final Map<String, Lazy<Optional<Job>>> byName = new ConcurrentHashMap<>();
    private final Map<String, Lazy<List<Pod>>> podsByJob = new ConcurrentHashMap<>();

    JobReads(RunStore store, String namespace, boolean readOnly, Deadline deadline) {
        this.jobs = store.jobs;
        this.namespace = namespace;
        this.readOnly = readOnly;
        this.deadline = deadline;
        this.inputs = new Lazy<>(() -> store.reader(readOnly, deadline));
    }

    InputReader inputs() {
        return inputs.get();
    }

    Optional<Job> named(String name) {
        return name.isEmpty()
                ? Optional.empty()
                : byName.computeIfAbsent(name, unread -> new Lazy<>(() -> jobs.get(namespace, name, deadline)))
                        .get();
    }

    /** That very Job, as it is now. */
    Optional<Job> stored(Job job) {
        return named(job.name()).filter(live -> live.uid().equals(job.uid()));
    }

    Optional<Job> stored(RecordedRun run) {
        return named(run.job()).filter(live -> live.uid().equals(run.uid()));
    }

    List<Pod> pods(Job job) {
        return pods(job.uid(), () -> jobs.pods(job, deadline));
    }

    List<Pod> pods(RecordedRun run) {
        return pods(run.uid(), () -> jobs.pods(namespace, run.podLabels(), run.uid(), deadline));
    }

    /** The pods of the Job with that uid, which the given read finds unless they are known. */
    List<Pod> pods(String uid, Supplier<List<Pod>> read) {
        return podsByJob.computeIfAbsent(uid, unread -> new Lazy<>(read)).get();
    }
}
