package dev.rejob.runs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Pod;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Subject;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunResult;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.runs.backups.RecordHeader;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;

/**
 * Reads into the JobRuns the runs that earlier releases kept in the backups of swaps, and deletes the notes that they kept of
 * waiting deploys. It is repeated, since an old replica goes on writing both during an upgrade.
 */
record RecordMigration(RunStore store) {
    private static final Logger LOG = Logger.getLogger(RecordMigration.class);
    private static final Duration TIME = Duration.ofSeconds(30);

    void run() {
        discardNotes(Deadline.after(TIME));
        store.records.notInJobRuns(Deadline.after(TIME)).stream()
                .collect(Collectors.groupingBy(header -> header.namespace() + "/" + header.job()))
                .forEach((job, headers) -> {
                    try {
                        Deadline deadline = Deadline.after(TIME);
                        store.jobs
                                .get(headers.get(0).namespace(), headers.get(0).job(), deadline)
                                .ifPresent(live -> runs(live, deadline));
                        headers.forEach(header -> store.records.markInJobRun(header, deadline));
                    } catch (ClusterException e) {
                        LOG.warnf("The earlier runs of Job %s are not in its JobRun yet: %s", job, e.getMessage());
                    }
                });
    }

    /** Only the swaps that led to the live Job count. One that was installed again may have lost its data. */
    private void runs(Job live, Deadline deadline) {
        Subject subject = JobRequest.subjectOf(live, Requester.NOBODY, store.namespaceLabels(live, deadline));
        Tracking tracking = Tracking.under(live, store.policy().resolve(subject));
        // It has always had a JobRun, and a person may have had its runs forgotten.
        if (tracking.settings().run().once()) {
            return;
        }
        Map<String, RecordHeader> byNewUid = new HashMap<>();
        store.records.of(live.namespace(), live.name(), deadline).stream()
                .filter(header -> header.state() == RecordHeader.State.DONE)
                .forEach(header -> byNewUid.put(header.newUid(), header));
        Deque<RecordHeader> oldestFirst = new ArrayDeque<>();
        for (RecordHeader swap = byNewUid.remove(live.uid()); swap != null; swap = byNewUid.remove(swap.oldUid())) {
            oldestFirst.push(swap);
        }
        if (oldestFirst.isEmpty()) {
            return;
        }
        store.edit(tracking.key(), deadline, transaction -> {
            oldestFirst.forEach(swap -> replaced(transaction, swap, tracking, deadline));
            transaction.look(live, tracking);
            // A request that has a reason is the rule's own account, which also knows a step back.
            oldestFirst.forEach(swap -> transaction.change(memory -> memory.withRequest(
                    swap.newUid(),
                    request -> request.occasion().reason().isEmpty()
                            ? request.on(request.occasion().continuing())
                            : request)));
        });
    }

    private void replaced(RunTransaction transaction, RecordHeader swap, Tracking tracking, Deadline deadline) {
        transaction.countSwap(swap.time());
        Optional<RecordedRun> known = transaction.memory().run(swap.oldUid());
        if (known.flatMap(run -> run.request().inputs()).isPresent()) {
            return;
        }
        store.records.read(swap.id(), deadline).ifPresent(record -> {
            List<Pod> pods = transaction.jobs.pods(swap.oldUid(), record::pods);
            transaction.see(record.old(), new Tracking(tracking.key(), tracking.settings(), false));
            transaction.change(memory ->
                    memory.withEnding(swap.oldUid(), RunResult.of(RunResult.State.Stopped, swap.time(), pods)));
            transaction.describe(record.old());
        });
    }

    /** The old replica that wrote a note needs it until it expires. */
    private void discardNotes(Deadline deadline) {
        Call notes =
                Call.get(ApiResource.SECRETS.in(store.options.home())).with("labelSelector", "rejob.dev/waiting=v1");
        store.cluster.list(notes.itemMetadataOnly(), deadline, secret -> {
            JsonNode note = Json.parse(Json.text(secret.at("/metadata/annotations/rejob.dev~1deploy")));
            if (Json.time(note.path("expires")).orElse(Instant.EPOCH).isBefore(deadline.now())) {
                store.records.discard(Json.text(secret.at("/metadata/name")), deadline);
            }
        });
    }
}
