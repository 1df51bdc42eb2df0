package dev.rejob.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.decision.Facts;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.core.policy.Keys;
import dev.rejob.core.policy.Mode;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunToken;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Events;
import dev.rejob.kube.MetadataFeed;
import dev.rejob.kube.MetadataStreams;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/**
 * Follows the metadata of Jobs, so that an outcome is written while its Job is still there. Every replica does, and they
 * need no leader: each write is conditional, and the second finds nothing to do.
 */
public final class JobWatch implements AutoCloseable {
    private static final Duration LIST_TIME = Duration.ofMinutes(2);

    /** By then Rejob has given up on writing a Job down, as it does where a quota leaves no room for a JobRun. */
    private static final Duration OVERDUE = Duration.ofMinutes(1);

    private static final Duration LONGEST_DELAY = Duration.ofMinutes(10);

    /** How long another replica's question waits for the Jobs before it to be recorded. */
    private static final Duration HANDOVER_TIME = Duration.ofSeconds(10);

    /** A Job changes several times in a row as it starts or ends. One look, a moment later, takes in all of those. */
    private static final Duration BATCH_TIME = Duration.ofMillis(200);

    private final RunStore store;

    private final RunTasks tasks = new RunTasks();
    private final MetadataStreams streams;
    private final MetadataFeed jobs;
    private final MetadataFeed jobRuns;
    private final FailedKeys failedKeys;

    /** For each JobRun, whether it is open. */
    private final Map<String, Boolean> known = new ConcurrentHashMap<>();

    private final AtomicBoolean started = new AtomicBoolean();
    private final AtomicBoolean listedAnew = new AtomicBoolean();
    private volatile boolean migrated;
    private Policy policy;

    public JobWatch(RunStore store, MetadataStreams streams, Events events, MeterRegistry meters) {
        this.store = store;
        store.reporter = Optional.of(new RunReporter(events, meters));
        this.policy = store.policy.get();
        store.followed.surveyed(Optional.of(policy));
        this.streams = streams;
        this.failedKeys = new FailedKeys(meters);
        this.jobs = new MetadataFeed(
                streams,
                Call.get(ApiResource.JOBS.all()),
                new MetadataFeed.Listener(true, () -> {}, (job, gone) -> delivered(new Job(job)), this::missed));
        this.jobRuns = new MetadataFeed(
                streams,
                Call.get(ApiResource.JOB_RUNS.all()),
                new MetadataFeed.Listener(true, failedKeys::listBegins, this::seenJobRun, this::listedJobRuns));
        jobRuns.follow();
    }

    /** Whether it follows Jobs, and the JobRuns have all that an earlier release knew. */
    public boolean ready() {
        return jobs.open() && migrated;
    }

    public void migrate() {
        tasks.add("what earlier releases kept", deadline -> {
            new RecordMigration(store).run();
            migrated = true;
        });
    }

    /** Takes another look at the Jobs of a namespace, or of all if none is named, as their settings may have changed. */
    public void review(String namespace) {
        tasks.add("the Jobs of namespace \"" + namespace + "\"", deadline -> {
            Policy current = store.policy.get();
            store.jobs.forEachMetadata(namespace, Deadline.after(LIST_TIME), this::seen);
            if (namespace.isEmpty()) {
                store.followed.surveyed(Optional.of(current));
            }
        });
    }

    /** To be called every second. */
    public synchronized void tick() {
        if (!policy.equals(store.policy.get())) {
            policy = store.policy.get();
            store.followed.clear();
            store.followed.surveyed(Optional.empty());
            review("");
        }
        store.marker.open(jobs.open());
        if (jobs.open() && listedAnew.getAndSet(false) && !known.isEmpty()) {
            tasks.add("the question to the other replicas", store.marker::ask);
        }
    }

    /** Closes the runs whose Jobs went unseen and the creates that came to nothing, and tries again what could not be written. */
    public void sweep() {
        for (SeenJobs.SeenJob seen : store.seenJobs.unwrittenSince(Instant.now().minus(OVERDUE))) {
            enqueue(seen.job(), List.of(seen.tracking()));
        }
        if (known.containsValue(true)) {
            store.jobRuns.forEach("", JobRuns.STATE_LABEL + "=" + JobRuns.OPEN, Deadline.after(LIST_TIME), stored -> {
                RunKey key = stored.key();
                tasks.add("the JobRun " + key, deadline -> close(key, deadline));
            });
        }
    }

    private void close(RunKey key, Deadline deadline) {
        RunTransaction saved = store.edit(key, deadline, transaction -> {
            new ExpiredAdmissions(store, transaction, deadline).close(false);
            transaction.lookAtPods();
        });
        gatherEvidence(saved);
    }

    /** A task of its own, so that two sights of one success do not both list the namespace. */
    private void gatherEvidence(RunTransaction saved) {
        RunKey key = saved.key();
        if (saved.memory().awaitsEvidence()) {
            tasks.add("the evidence for " + key, deadline -> store.gatherEvidence(key, deadline));
        }
    }

    public void prune() {
        new RunExpiry(store).prune();
    }

    /** The metadata without its large parts. */
    static Job slimMetadata(Job job) {
        ObjectNode metadata = Json.object().setAll((ObjectNode) job.metadata());
        metadata.remove("managedFields");
        ObjectNode annotations = metadata.putObject("annotations");
        job.annotations().forEach((key, value) -> {
            if (key.startsWith(Keys.PREFIX) || key.startsWith("meta.helm.sh/")) {
                annotations.put(key, value);
            }
        });
        return new Job(Json.object().set("metadata", metadata));
    }

    private void missed() {
        store.followed.clear();
        store.marker.began(Instant.now());
        listedAnew.set(true);
    }

    private void listedJobRuns() {
        failedKeys.listEnded();
        if (!started.getAndSet(true)) {
            jobs.follow();
        }
    }

    private void seenJobRun(ObjectNode object, boolean gone) {
        JsonNode metadata = object.path("metadata");
        boolean open =
                Json.text(metadata.path("labels").path(JobRuns.STATE_LABEL)).equals(JobRuns.OPEN);
        String name = Json.text(metadata.path("namespace")) + "/" + Json.text(metadata.path("name"));
        known.compute(name, (same, was) -> gone ? null : open);
        failedKeys.seen(name, metadata, gone, jobRuns.open());
    }

    private void delivered(Job job) {
        seen(job);
        if (jobs.open()) {
            Instant now = Instant.now();
            store.marker
                    .delivered(job)
                    .ifPresent(answer -> tasks.addLater(
                            "the answer " + answer, BATCH_TIME, deadline -> handOver(answer, now, deadline)));
        }
    }

    /** The other replica never saw the Jobs from before it asked, so it can rely only on those that have been recorded. */
    private void handOver(String answer, Instant asked, Deadline deadline) {
        Supplier<Boolean> recorded = () -> store.seenJobs.unwrittenSince(asked).stream()
                .noneMatch(seen -> known.containsKey(name(seen.tracking().key())));
        if (deadline.poll(recorded, Boolean::booleanValue, HANDOVER_TIME, Duration.ZERO)) {
            store.marker.write(answer, deadline);
        }
    }

    private void seen(Job whole) {
        if (store.options.excluded().contains(whole.namespace())) {
            return;
        }
        Job job = slimMetadata(whole);
        Optional<Map<String, String>> labels = store.caches.labels(job.namespace());
        List<Tracking> trackings = trackings(job, labels.orElse(Map.of()));
        if (!trackings.isEmpty() || (labels.isEmpty() && job.controller().isEmpty())) {
            store.seenJobs.noteSuccess(whole);
            enqueue(job, trackings);
        }
    }

    private void enqueue(Job job, List<Tracking> trackings) {
        if (!store.seenJobs.add(job, trackings, Instant.now())) {
            missed();
        }
        tasks.addLater("the Job " + job + " (" + job.uid() + ")", BATCH_TIME, deadline -> {
            observe(job, deadline);
            store.seenJobs.written(job, trackings);
        });
    }

    private List<Tracking> trackings(Job job, Map<String, String> labels) {
        List<Tracking> all = Tracking.of(job, store.policy.get(), JobRequest.subjectOf(job, Requester.NOBODY, labels));
        if (job.controller().isEmpty()) {
            all.forEach(tracking -> store.followed.use(tracking.key()));
        }
        return all.stream()
                .filter(tracking -> wanted(job, tracking)
                        || known.containsKey(name(tracking.key()))
                        || store.followed.contains(tracking.key()))
                .filter(tracking -> jobs.open() || !settled(job, tracking))
                .toList();
    }

    /** Whether the Job is reason enough to make a JobRun. */
    private boolean wanted(Job job, Tracking tracking) {
        return job.annotation(Markers.SKIPPED).isPresent()
                || !RunToken.allOn(job).isEmpty()
                || tracking.records(job)
                || (store.options.logs()
                        && job.controller().isEmpty()
                        && tracking.settings().mode() == Mode.RECREATE);
    }

    /** Whether the Job's run was recorded long ago. That spares a restart of Rejob two calls for each old Job. */
    private boolean settled(Job job, Tracking tracking) {
        return Boolean.FALSE.equals(known.get(name(tracking.key())))
                && job.annotation(Markers.SKIPPED).isEmpty()
                && RunToken.allOn(job).isEmpty()
                && !RunMemory.idOn(job, tracking.key().key()).isEmpty();
    }

    private void observe(Job job, Deadline deadline) {
        Optional<Map<String, String>> labels = store.caches
                .labels(job.namespace())
                .or(() -> store.cluster
                        .find(ApiResource.NAMESPACES.one(job.namespace()), deadline)
                        .map(namespace -> Facts.Namespace.of(namespace).labels()));
        for (Tracking tracking : labels.map(found -> trackings(job, found)).orElse(List.of())) {
            RunTransaction transaction = store.edit(tracking.key(), deadline, open -> {
                if (open.exists() || wanted(job, tracking)) {
                    open.look(job, tracking);
                }
            });
            Optional<Job> finished =
                    transaction.jobs.stored(job).filter(live -> live.phase().finished() && !live.terminating());
            if (finished.isPresent() && !store.options.audit()) {
                FinishedJob live = new FinishedJob(store, finished.get(), tracking, deadline);
                live.mark(transaction.memory());
                live.prolong().ifPresent(delay -> lookAgain(job, delay));
            }
            gatherEvidence(transaction);
        }
    }

    /** It may be gone long before then, so no task waits for more than a few minutes. */
    private void lookAgain(Job job, Duration delay) {
        String about = "a later look at Job " + job + " (" + job.uid() + ")";
        tasks.addLater(about, Collections.min(List.of(delay, LONGEST_DELAY)), deadline -> {
            if (new JobReads(store, job.namespace(), true, deadline).stored(job).isPresent()) {
                observe(job, deadline);
            }
        });
    }

    private static String name(RunKey key) {
        return key.namespace() + "/" + key.objectName();
    }

    @Override
    public void close() {
        jobs.close();
        jobRuns.close();
        streams.close();
        tasks.close();
    }
}
