package dev.rejob.runs.swap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.diff.Redactor;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.Pod;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.job.Ticket;
import dev.rejob.kube.Attempts;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Jobs;
import dev.rejob.kube.Reply;
import dev.rejob.runs.backups.RecordHeader;
import dev.rejob.runs.backups.RecordHeader.State;
import dev.rejob.runs.backups.Records;
import dev.rejob.runs.backups.SwapRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/**
 * Replaces a Job: record, delete, create, hand back. Whoever calls has made every check. Any call may fail or lose its
 * reply, and the worst that comes of it is a missing Job with a record to restore it from.
 */
public final class Swap {
    /** The time that must be left before a delete. A create takes milliseconds; this allows for slow admission. */
    static final Duration RESERVE = Duration.ofSeconds(3);

    private static final Logger LOG = Logger.getLogger(Swap.class);

    /** Enough to show how a run ended, without a Job of thousands of pods outgrowing its Secret. */
    private static final int PODS_RECORDED = 20;

    /** For a kubelet to see that a pod which it is about to restart has been deleted, or to report that it restarted. */
    private static final Duration KUBELET_PATIENCE = Duration.ofSeconds(3);

    /** What a wait leaves of the time, for the next call or for telling the client why there is none. */
    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(1);

    /** The time for the steps that start no Job, and so may outlast the client. */
    private static final Duration CLEAN_UP_TIME = Duration.ofSeconds(3);

    private final Jobs jobs;
    private final Records records;

    /**
     * What to replace with what, and on whose behalf.
     *
     * @param old the Job to delete, as last read
     * @param managedFields the ownership that the new Job is to have
     * @param ticket the one that the new Job was dry-run with. Its edit is empty unless this swap is part of an update.
     * @param asked when the deploy first arrived
     */
    public record Plan(
            Job old,
            Job fresh,
            JsonNode managedFields,
            List<Pod> pods,
            String user,
            String cause,
            Ticket ticket,
            Instant asked) {}

    public sealed interface Result {
        /** Calls the one of these that is for this kind of result. */
        <T> T match(
                Function<Done, T> done,
                Supplier<T> raced,
                Function<Stopped, T> stopped,
                Function<Unfinished, T> unfinished);
    }

    public record Done(Job created, RecordHeader record) implements Result {
        @Override
        public <T> T match(
                Function<Done, T> done,
                Supplier<T> raced,
                Function<Stopped, T> stopped,
                Function<Unfinished, T> unfinished) {
            return done.apply(this);
        }
    }

    /** Someone else changed, replaced or deleted the Job first. The planned version is no longer the stored one. */
    public record Raced() implements Result {
        @Override
        public <T> T match(
                Function<Done, T> done,
                Supplier<T> raced,
                Function<Stopped, T> stopped,
                Function<Unfinished, T> unfinished) {
            return raced.get();
        }
    }

    /** Nothing was deleted. */
    public record Stopped(Obstacle obstacle) implements Result {
        @Override
        public <T> T match(
                Function<Done, T> done,
                Supplier<T> raced,
                Function<Stopped, T> stopped,
                Function<Unfinished, T> unfinished) {
            return stopped.apply(this);
        }
    }

    /** The old Job is or may be gone, and the new one is not known to exist. */
    public record Unfinished(RecordHeader record, String cause) implements Result {
        @Override
        public <T> T match(
                Function<Done, T> done,
                Supplier<T> raced,
                Function<Stopped, T> stopped,
                Function<Unfinished, T> unfinished) {
            return unfinished.apply(this);
        }
    }

    public Swap(Cluster cluster, Records records) {
        this.jobs = new Jobs(cluster);
        this.records = records;
    }

    public Result run(Plan plan, SwapListener listener, Deadline deadline) {
        return withListener(plan, listener, deadline, () -> run(plan, listener.stamp(), deadline));
    }

    private static Result withListener(Plan plan, SwapListener listener, Deadline deadline, Supplier<Result> work) {
        Optional<Obstacle> obstacle = listener.before(plan, deadline);
        if (obstacle.isPresent()) {
            return new Stopped(obstacle.get());
        }
        Result result = work.get();
        Runnable nothingCreated = () -> listener.abandoned(plan);
        result.<Runnable>match(
                        done -> () -> listener.after(plan, done.created()),
                        () -> nothingCreated,
                        stopped -> nothingCreated,
                        unfinished -> () -> {})
                .run();
        return result;
    }

    private Result run(Plan plan, Optional<Stamp> stamp, Deadline deadline) {
        if (!deadline.leaves(RESERVE)) {
            return new Stopped(Obstacle.outOfTime());
        }
        RecordHeader header = RecordHeader.open(
                plan.ticket().record(), State.PENDING, plan.old(), plan.asked(), deadline, plan.user(), plan.cause());
        try {
            if (!records.store(
                    new SwapRecord(header, plan.old(), plan.fresh(), plan.managedFields(), podsToRecord(plan.pods())),
                    deadline)) {
                return new Stopped(Obstacle.tooLarge());
            }
        } catch (ClusterException e) {
            return new Stopped(Obstacle.denied("its backup could not be stored: " + e.getMessage()));
        }
        try {
            Optional<Result> notDeleted = delete(plan, deadline);
            if (notDeleted.isPresent()) {
                tryStep(() -> records.discard(header, Deadline.after(CLEAN_UP_TIME)));
                return notDeleted.get();
            }
            Optional<Pod> podStillRunning = podStillRunning(plan, deadline);
            if (podStillRunning.isPresent()) {
                String doing = podStillRunning.get().running()
                        ? " has not stopped"
                        : " has not been removed, and could still start";
                return unfinished(
                        header,
                        "pod " + Text.clip(podStillRunning.get().name(), 80) + " of the old Job" + doing,
                        deadline.now());
            }
            return create(plan, stamp, header, deadline);
        } catch (ClusterException e) {
            return unfinished(header, String.valueOf(e.getMessage()), deadline.end());
        } catch (RuntimeException e) {
            LOG.errorf(e, "The swap of Job %s broke off", plan.old());
            return unfinished(header, "a fault inside Rejob", deadline.end());
        }
    }

    /** Leaves the cause for the sweep, which reports the Job if it is missing once no call can land any more. */
    private Unfinished unfinished(RecordHeader header, String cause, Instant end) {
        RecordHeader failed = header.failed(Text.clip(cause, 600), end);
        tryStep(() -> records.update(failed, Deadline.after(TIME_TO_ANSWER)));
        return new Unfinished(failed, cause);
    }

    /** The second half alone, of a swap that had no client. The caller has claimed the record and seen the pods stop. */
    Result finish(SwapRecord record, RecordHeader claimed, Ticket ticket, SwapListener listener, Deadline deadline) {
        Plan plan = new Plan(
                record.old(),
                record.fresh(),
                record.managedFields(),
                record.pods(),
                claimed.user(),
                claimed.cause(),
                ticket,
                claimed.asked());
        return withListener(plan, listener, deadline, () -> create(plan, listener.stamp(), claimed, deadline));
    }

    /** Empty once the old Job is gone and it falls to this swap to create the new one. */
    private Optional<Result> delete(Plan plan, Deadline deadline) {
        Job old = plan.old();
        if (!deadline.leaves(RESERVE)) {
            return Optional.of(new Stopped(Obstacle.outOfTime()));
        }
        // The preconditions pick one winner among replicas. A repeat needs the reserve as much as the first attempt.
        Attempts deletion = Attempts.untilConclusive(() -> jobs.delete(old, deadline), deadline, RESERVE);
        Reply reply = deletion.reply();
        if (reply.ok()) {
            return Optional.empty();
        }
        boolean mayBeOurs = deletion.repeated();
        Optional<Job> stored;
        try {
            stored = mayBeOurs || !(reply.conflict() || reply.notFound())
                    ? jobs.get(old.namespace(), old.name(), deadline)
                    : Settling.await(jobs, old, deadline).stored();
        } catch (ClusterException e) {
            if (mayBeOurs) {
                throw e;
            }
            return Optional.of(new Stopped(Obstacle.busy()));
        }
        // Even if another Job has the name by now, this swap's record may be the only copy of the old one.
        if (mayBeOurs && stored.filter(job -> job.uid().equals(old.uid())).isEmpty()) {
            return Optional.empty();
        }
        if (stored.isEmpty()) {
            return old.expired(deadline.now()) ? Optional.empty() : Optional.of(new Raced());
        }
        // Another webhook can refuse with any code, so only the Job itself shows that there was a race.
        return Optional.of(
                stored.get().resourceVersion().equals(old.resourceVersion())
                        ? new Stopped(Obstacle.denied("its delete was denied: " + redacted(plan, reply)))
                        : new Raced());
    }

    /**
     * Waits until no pod of the deleted Job can run, and returns one that still can when time is up. A pod that was
     * waiting for a node, an image or a restart can start at any moment until the garbage collector has reached it.
     */
    private Optional<Pod> podStillRunning(Plan plan, Deadline deadline) {
        if (plan.old().phase().finished() && plan.pods().stream().noneMatch(Pod::mayRun)) {
            return Optional.empty();
        }
        Instant trusted = deadline.now().plus(KUBELET_PATIENCE);
        List<Pod> pods = deadline.poll(
                () -> Attempts.read(() -> jobs.pods(plan.old(), deadline), deadline),
                now -> now.stream()
                        .noneMatch(pod -> pod.mayRun()
                                || (pod.crashLooping() && deadline.now().isBefore(trusted))),
                deadline.remaining(),
                TIME_TO_ANSWER);
        return pods.stream().filter(Pod::mayRun).findFirst();
    }

    private Result create(Plan plan, Optional<Stamp> stamp, RecordHeader header, Deadline deadline) {
        Ticket ticket = plan.ticket();
        Job job = ticket.onto(plan.fresh());
        // The quota controller takes a moment to count the deletion.
        Reply reply = deadline.poll(
                () -> Attempts.untilConclusive(() -> jobs.create(job, deadline), deadline),
                attempt -> !JobQuotas.refused(attempt),
                deadline.remaining(),
                TIME_TO_ANSWER);
        Optional<Job> stored = reply.ok()
                ? Optional.of(new Job(reply.orThrow()))
                : Attempts.read(() -> jobs.get(job.namespace(), job.name(), deadline), deadline);
        if (stored.isEmpty() || stored.get().uid().equals(plan.old().uid())) {
            return unfinished(header, redacted(plan, reply), deadline.now());
        }
        Job created = stored.get();
        if (!reply.ok() && Ticket.on(created).filter(ticket::equals).isEmpty()) {
            tryStep(() -> records.update(header.in(State.SUPERSEDED, created.uid()), Deadline.after(CLEAN_UP_TIME)));
            return new Raced();
        }
        RecordHeader done = header.in(State.DONE, created.uid());
        boolean handedBack = tryStep(() -> {
            ObjectNode patch = Json.object();
            if (ticket.edit().isEmpty()) {
                Json.objectAt(patch, "metadata", "annotations").putNull(Markers.TICKET);
            }
            stamp.ifPresent(
                    mark -> Json.objectAt(patch, "metadata", "annotations").put(Markers.STAMP, mark.encode()));
            FieldOwners.restore(jobs, created, plan.managedFields(), patch, Deadline.after(CLEAN_UP_TIME))
                    .found();
        });
        // The next deploy may come before the sweep, and must find this swap in the Job's line of descent.
        tryStep(() -> records.update(
                handedBack ? done : header.in(State.PENDING, created.uid()), Deadline.after(CLEAN_UP_TIME)));
        return new Done(created, done);
    }

    /** What fails here leaves the record pending, and the sweep does it later. */
    private static boolean tryStep(Runnable step) {
        try {
            step.run();
            return true;
        } catch (ClusterException e) {
            LOG.warnf("Left to the sweep: %s", e.getMessage());
            return false;
        }
    }

    private static List<Pod> podsToRecord(List<Pod> pods) {
        return pods.stream()
                .sorted(Comparator.comparing(pod -> pod.state() != Pod.State.FAILED))
                .limit(PODS_RECORDED)
                .toList();
    }

    private static String redacted(Plan plan, Reply reply) {
        return new Redactor(plan.old(), plan.fresh()).report(reply.objection());
    }
}
