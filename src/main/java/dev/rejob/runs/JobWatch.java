package dev.rejob.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.decision.Facts;
import dev.rejob.core.decision.Finding;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.policy.Keys;
import dev.rejob.core.policy.Mode;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunToken;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.MetadataFeed;
import dev.rejob.kube.MetadataStreams;
import dev.rejob.swap.SwapWitness;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/**
 * Follows the metadata of Jobs, so that an outcome is written while its Job is still there. Every replica does, and they
 * need no leader: each write is conditional, and the second finds nothing to do.
 */
public final class JobWatch implements AutoCloseable {
    private static final Duration LIST_TIME = Duration.ofMinutes(2);

    private final RunBook book;
    private final Function<String, Optional<Map<String, String>>> cachedLabels;
    private final WorkQueue queue = new WorkQueue(this::missed);
    private final MetadataFeed.Shared shared;
    private final MetadataFeed jobs;
    private final MetadataFeed jobRuns;

    /** For each JobRun, whether it is open. */
    private final Map<String, Boolean> known = new ConcurrentHashMap<>();

    private final AtomicBoolean following = new AtomicBoolean();
    private volatile Optional<Instant> listedAt = Optional.empty();
    private Policy policy;

    /** The labels of a namespace come from a cache, which may not know. */
    public JobWatch(
            RunBook book, MetadataStreams streams, Function<String, Optional<Map<String, String>>> cachedLabels) {
        this.book = book;
        this.cachedLabels = cachedLabels;
        this.policy = book.policy.get();
        this.shared = new MetadataFeed.Shared(book.cluster, streams, "run-memory");
        this.jobs = new MetadataFeed(
                shared,
                ApiResource.JOBS.all(),
                "",
                new MetadataFeed.Listener(true, (job, gone) -> seen(new Job(job)), this::missed));
        this.jobRuns = new MetadataFeed(
                shared,
                ApiResource.JOB_RUNS.all(),
                "",
                new MetadataFeed.Listener(true, this::seenJobRun, this::followJobs));
        jobRuns.follow();
    }

    /** For the swap of a Job with these settings. The finding is there if an update is behind it. */
    public SwapWitness witness(Settings settings, Optional<Finding> finding) {
        return new SwapRecorder(book, queue, settings, finding);
    }

    /** Takes another look at the Jobs of a namespace, or of all if none is named, as their settings may have changed. */
    public void review(String namespace) {
        queue.add(
                "the Jobs of namespace \"" + namespace + "\"",
                deadline -> book.jobs.forEachMetadata(namespace, Deadline.after(LIST_TIME), this::seen));
    }

    /** To be called every second. */
    public synchronized void tend() {
        if (!policy.equals(book.policy.get())) {
            policy = book.policy.get();
            review("");
        }
        Optional<Instant> since = listedAt.filter(time -> jobs.open());
        if (since.isEmpty() || !since.equals(book.watchedSince)) {
            book.watchedSince = Optional.empty();
            if (since.isPresent() && !known.isEmpty()) {
                new UnseenRuns(book).follow("", Deadline.after(LIST_TIME));
            }
            book.watchedSince = since;
        }
    }

    /** Closes the runs whose Jobs went unseen, and the creates that came to nothing. */
    public void sweep() {
        if (known.containsValue(true)) {
            book.store.forEach("", JobRuns.STATE_LABEL + "=" + JobRuns.OPEN, Deadline.after(LIST_TIME), stored -> {
                RunKey key = stored.key();
                queue.add("the JobRun " + key, deadline -> book.edit(key, deadline, page -> page.closeLapsed(false)));
            });
        }
    }

    /** Lets go of the JobRuns that are history alone, once they are old. */
    public void prune() {
        Deadline deadline = Deadline.after(LIST_TIME);
        Instant oldest = deadline.now().minus(book.options.maxAge());
        book.store.forEach("", JobRuns.STATE_LABEL + "=" + JobRuns.HISTORY, deadline, stored -> {
            if (stored.memory().tokens().isEmpty()
                    && stored.memory()
                            .latest()
                            .filter(run -> run.time().isAfter(oldest))
                            .isEmpty()) {
                book.store.delete(stored, deadline);
            }
        });
    }

    /** The metadata without its large parts. */
    static Job essence(Job job) {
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
        listedAt = Optional.of(Instant.now());
    }

    private void followJobs() {
        if (!following.getAndSet(true)) {
            jobs.follow();
        }
    }

    private void seenJobRun(ObjectNode object, boolean gone) {
        JsonNode metadata = object.path("metadata");
        boolean open =
                Json.text(metadata.path("labels").path(JobRuns.STATE_LABEL)).equals(JobRuns.OPEN);
        known.compute(
                Json.text(metadata.path("namespace")) + "/" + Json.text(metadata.path("name")),
                (name, was) -> gone ? null : open);
    }

    private void seen(Job whole) {
        if (book.options.excluded().contains(whole.namespace())) {
            return;
        }
        Job job = essence(whole);
        if (cachedLabels
                .apply(job.namespace())
                .map(labels -> !trackings(job, labels).isEmpty())
                .orElse(job.controller().isEmpty())) {
            queue.add("the Job " + job + " (" + job.uid() + ")", deadline -> observe(job, deadline));
        }
    }

    private List<Tracking> trackings(Job job, Map<String, String> labels) {
        return Tracking.of(job, book.policy.get(), JobRequest.subjectOf(job, Requester.NOBODY, labels)).stream()
                .filter(tracking -> wanted(job, tracking) || known.containsKey(name(tracking.key())))
                .filter(tracking -> jobs.open() || !settled(job, tracking))
                .toList();
    }

    /** Whether the Job is reason enough to make a JobRun. */
    private boolean wanted(Job job, Tracking tracking) {
        return tracking.remembered()
                || job.annotation(Markers.SKIPPED).isPresent()
                || !RunToken.allOn(job).isEmpty()
                || (book.options.logs()
                        && job.controller().isEmpty()
                        && tracking.settings().mode() == Mode.RECREATE);
    }

    /** Spares a start two calls for each Job that finished long ago. */
    private boolean settled(Job job, Tracking tracking) {
        return Boolean.FALSE.equals(known.get(name(tracking.key())))
                && job.annotation(Markers.SKIPPED).isEmpty()
                && RunToken.allOn(job).isEmpty()
                && Stamp.on(job)
                        .filter(stamp -> stamp.key().equals(tracking.key().key()))
                        .isPresent();
    }

    private void observe(Job job, Deadline deadline) {
        Optional<Map<String, String>> labels = cachedLabels
                .apply(job.namespace())
                .or(() -> book.cluster
                        .send(Call.namespace(job.namespace()), deadline)
                        .found()
                        .map(namespace -> Facts.Namespace.of(namespace).labels()));
        for (Tracking tracking : labels.map(found -> trackings(job, found)).orElse(List.of())) {
            RunPage page = book.edit(tracking.key(), deadline, open -> {
                if (open.exists() || wanted(job, tracking)) {
                    open.look(job, tracking);
                }
            });
            if (!book.options.audit()) {
                page.stored(job)
                        .filter(live -> live.phase().finished() && !live.terminating())
                        .ifPresent(live -> new FinishedJob(book, live).mark(tracking, page.memory(), deadline));
            }
        }
    }

    private static String name(RunKey key) {
        return key.namespace() + "/" + key.objectName();
    }

    @Override
    public void close() {
        jobs.close();
        jobRuns.close();
        shared.close();
        queue.close();
    }
}
