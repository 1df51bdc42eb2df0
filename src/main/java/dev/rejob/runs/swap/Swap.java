package dev.rejob.runs.swap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.decision.DecisionResult;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.Verdict;
import dev.rejob.core.decision.Verdict.Kind;
import dev.rejob.core.diff.Redactor;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.Pod;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.job.Ticket;
import dev.rejob.kube.Attempts;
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
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/**
 * Replaces a Job: back up, delete, create, hand back. Every check has been made by now. Any call may fail or lose its
 * reply, and the worst that comes of it is a missing Job with a record to restore it from.
 *
 * @param ticket the one that the new Job was dry-run with. Its edit is empty unless this swap is part of an update.
 */
public record Swap(Jobs jobs, Records records, DecisionResult planned, Ticket ticket, Deadline deadline) {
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

    /** Whether the sweep has found the record's Job missing, and nobody can still be creating it. */
    public static boolean isAbandoned(RecordHeader header, Instant now) {
        return header.state() == State.UNFINISHED
                && now.isAfter(header.deadline().plus(Sweep.MARGIN));
    }

    /** The whole swap, with a new record under that header. */
    public DecisionResult replace(RecordHeader header) {
        if (!deadline.leaves(RESERVE)) {
            return stopped(Obstacle.OUT_OF_TIME);
        }
        List<Pod> pods = plan().pods().stream()
                .sorted(Comparator.comparing(pod -> pod.state() != Pod.State.FAILED))
                .limit(PODS_RECORDED)
                .toList();
        SwapRecord backup = new SwapRecord(
                header, plan().old(), plan().fresh(), planned.request().managedFields(), pods);
        try {
            if (!records.store(backup, deadline)) {
                return stopped(Obstacle.TOO_LARGE);
            }
        } catch (ClusterException e) {
            return stopped(Obstacle.denied("its backup could not be stored: " + e.getMessage()));
        }
        try {
            Optional<DecisionResult> notDeleted = delete();
            if (notDeleted.isPresent()) {
                tryStep(() -> records.discard(header.id(), Deadline.after(CLEAN_UP_TIME)));
                return notDeleted.get();
            }
            return podStillRunning()
                    .map(pod -> "pod " + Text.clip(pod.name(), 80) + " of the old Job"
                            + (pod.running() ? " has not stopped" : " has not been removed, and could still start"))
                    .map(cause -> unfinished(header, cause, deadline.now(), this::save))
                    .orElseGet(() -> create(header, this::save));
        } catch (ClusterException e) {
            return unfinished(header, String.valueOf(e.getMessage()), deadline.end(), this::save);
        } catch (RuntimeException e) {
            LOG.errorf(e, "The swap of Job %s broke off", plan().old());
            return unfinished(header, "a fault inside Rejob", deadline.end(), this::save);
        }
    }

    /** The second half alone, from the record of that name, whose old Job is gone. */
    public DecisionResult restore(String record) {
        Optional<RecordHeader> stored = records.header(record, deadline);
        if (stored.isEmpty()) {
            return raced();
        }
        RecordHeader header = stored.get();
        if (planned.request().trigger().isCommand()) {
            // A person's restore is no part of the swap. It only closes a record that was waiting for the Job.
            return create(header, later -> {
                if (header.unfinished() && !later.newUid().isEmpty()) {
                    save(header.in(State.SUPERSEDED, later.newUid()));
                }
            });
        }
        // The new deadline keeps other replicas, the sweep and a dismissal away. If one of them came first, this fails.
        RecordHeader claimed = header.until(deadline.end());
        return isAbandoned(header, deadline.now()) && records.move(header, claimed, deadline)
                ? create(claimed, this::save)
                : raced();
    }

    /** Empty once the old Job is gone and it falls to this swap to create the new one. */
    private Optional<DecisionResult> delete() {
        Job old = plan().old();
        if (!deadline.leaves(RESERVE)) {
            return Optional.of(stopped(Obstacle.OUT_OF_TIME));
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
            Optional<Job> first = jobs.get(old.namespace(), old.name(), deadline);
            stored = mayBeOurs || !(reply.conflict() || reply.notFound())
                    ? first
                    : Settling.await(jobs, old, first, deadline).stored();
        } catch (ClusterException e) {
            if (mayBeOurs) {
                throw e;
            }
            return Optional.of(stopped(Obstacle.BUSY));
        }
        // Even if another Job has the name by now, this swap's record may be the only copy of the old one.
        if (mayBeOurs && stored.filter(job -> job.uid().equals(old.uid())).isEmpty()) {
            return Optional.empty();
        }
        if (stored.isEmpty()) {
            return old.expired(deadline.now()) ? Optional.empty() : Optional.of(raced());
        }
        // Another webhook can refuse with any code, so only the Job itself shows that there was a race.
        return Optional.of(
                stored.get().resourceVersion().equals(old.resourceVersion())
                        ? stopped(Obstacle.denied("its delete was denied: " + redacted(reply)))
                        : raced());
    }

    /**
     * Waits until no pod of the deleted Job can run, and returns one that still can when time is up. A pod that was
     * waiting for a node, an image or a restart can start at any moment until the garbage collector has reached it.
     */
    private Optional<Pod> podStillRunning() {
        if (plan().old().phase().finished() && plan().pods().stream().noneMatch(Pod::mayRun)) {
            return Optional.empty();
        }
        Instant trusted = deadline.now().plus(KUBELET_PATIENCE);
        List<Pod> pods = deadline.poll(
                () -> Attempts.read(() -> jobs.pods(plan().old(), deadline), deadline),
                now -> now.stream()
                        .noneMatch(pod -> pod.mayRun()
                                || (pod.crashLooping() && deadline.now().isBefore(trusted))),
                deadline.remaining(),
                TIME_TO_ANSWER);
        return pods.stream().filter(Pod::mayRun).findFirst();
    }

    private DecisionResult create(RecordHeader header, Consumer<RecordHeader> save) {
        Job job = ticket.onto(plan().fresh());
        // The quota controller takes a moment to count the deletion.
        Reply reply = deadline.poll(
                () -> Attempts.untilConclusive(() -> jobs.create(job, deadline), deadline),
                attempt -> !JobQuotas.refused(attempt),
                deadline.remaining(),
                TIME_TO_ANSWER);
        Optional<Job> stored = reply.ok()
                ? Optional.of(new Job(reply.orThrow()))
                : Attempts.read(() -> jobs.get(job.namespace(), job.name(), deadline), deadline);
        if (stored.isEmpty() || stored.get().uid().equals(plan().old().uid())) {
            return unfinished(header, redacted(reply), deadline.now(), save);
        }
        Job created = stored.get();
        if (!reply.ok() && Ticket.on(created).filter(ticket::equals).isEmpty()) {
            save.accept(header.in(State.SUPERSEDED, created.uid()));
            return raced();
        }
        Optional<Job> handedBack = handBack(created);
        save.accept(header.in(handedBack.isPresent() ? State.DONE : State.PENDING, created.uid()));
        return planned.swapped(handedBack.or(() -> stored), header.id());
    }

    /** Returns the Job as it is then. If this fails, the record stays pending, and the sweep does it later. */
    private Optional<Job> handBack(Job created) {
        ObjectNode patch = Json.object();
        if (ticket.edit().isEmpty()) {
            Json.objectAt(patch, "metadata", "annotations").putNull(Markers.TICKET);
        }
        if (!planned.stamp().equals(Stamp.SEEN)) {
            Json.objectAt(patch, "metadata", "annotations")
                    .put(Markers.STAMP, planned.stamp().encode());
        }
        try {
            JsonNode owners = planned.request().managedFields();
            Reply reply = FieldOwners.restore(jobs, created, owners, patch, Deadline.after(CLEAN_UP_TIME));
            return Optional.of(reply.found().map(Job::new).orElse(created));
        } catch (ClusterException e) {
            LOG.warnf("Left to the sweep: %s", e.getMessage());
            return Optional.empty();
        }
    }

    /** Leaves the cause for the sweep, which reports the Job if it is missing once no call can land any more. */
    private DecisionResult unfinished(RecordHeader header, String cause, Instant end, Consumer<RecordHeader> save) {
        save.accept(header.failed(Text.clip(cause, 600), end));
        return planned.with(planned.verdict().failing(Kind.FAULT, new Obstacle(cause, "")))
                .swapped(Optional.empty(), header.id());
    }

    /** Nothing was deleted. */
    private DecisionResult stopped(Obstacle obstacle) {
        return planned.with(planned.verdict().stoppedBy(obstacle));
    }

    /** Someone else changed, replaced or deleted the Job first. */
    private DecisionResult raced() {
        return planned.with(Verdict.of(Kind.NEW_PASS));
    }

    private void save(RecordHeader header) {
        tryStep(() ->
                records.update(header, Deadline.after(header.newUid().isEmpty() ? TIME_TO_ANSWER : CLEAN_UP_TIME)));
    }

    private static void tryStep(Runnable step) {
        try {
            step.run();
        } catch (ClusterException e) {
            LOG.warnf("Left to the sweep: %s", e.getMessage());
        }
    }

    private String redacted(Reply reply) {
        return new Redactor(plan().old(), plan().fresh()).report(reply.objection());
    }

    private Verdict.Replacing plan() {
        return planned.verdict().swap().orElseThrow();
    }
}
