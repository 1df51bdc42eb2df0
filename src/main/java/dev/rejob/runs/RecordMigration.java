package dev.rejob.runs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Pod;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Subject;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunResult;
import dev.rejob.core.run.WaitingDeploy;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.runs.backups.RecordHeader;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;

/**
 * Reads into the JobRuns what earlier releases kept in Secrets: the runs in the backups of swaps, and the notes of waiting
 * deploys. It is repeated, since an old replica goes on writing both during an upgrade.
 */
record RecordMigration(RunStore store) {
    private static final Logger LOG = Logger.getLogger(RecordMigration.class);
    private static final Duration TIME = Duration.ofSeconds(30);

    /** The annotation {@code rejob.dev/deploy} of a Secret that is labelled {@code rejob.dev/waiting: v1}. Its digests have no key. */
    private record Note(String user, String target, Set<String> edits, Instant since, Instant expires, int tries) {}

    void run() {
        notes(Deadline.after(TIME));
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
        Tracking tracking = tracking(live, deadline);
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

    /** A note names its Job by a digest alone. The old replica that wrote it needs it until it expires. */
    private void notes(Deadline deadline) {
        Map<String, List<Note>> byJob = new HashMap<>();
        Call secrets = Call.get(ApiResource.SECRETS.in(store.options.home())).itemMetadataOnly();
        List<JsonNode> found = new ArrayList<>();
        store.cluster.list(secrets.with("labelSelector", "rejob.dev/waiting=v1"), deadline, found::add);
        for (JsonNode secret : found) {
            JsonNode text = Json.parse(Json.text(secret.at("/metadata/annotations/rejob.dev~1deploy")));
            Optional<Note> note = Json.record(text, Note.class).filter(read -> read.expires.isAfter(deadline.now()));
            if (note.isPresent()) {
                String job = Json.text(secret.at("/metadata/labels/rejob.dev~1job"));
                byJob.computeIfAbsent(job, first -> new ArrayList<>()).add(note.get());
            } else {
                store.records.discard(Json.text(secret.at("/metadata/name")), deadline);
            }
        }
        if (!byJob.isEmpty()) {
            store.jobs.forEachMetadata("", deadline, job -> {
                byJob.getOrDefault(Digest.of(job.toString()), List.of()).forEach(note -> add(note, job, deadline));
            });
        }
    }

    private void add(Note note, Job job, Deadline deadline) {
        Tracking tracking = tracking(job, deadline);
        store.edit(tracking.key(), deadline, transaction -> {
            UnaryOperator<String> keyed = digest -> transaction.jobs.inputs().digest(job.namespace(), digest);
            Set<String> edits = note.edits.stream().map(keyed).collect(Collectors.toSet());
            WaitingDeploy deploy = new WaitingDeploy(
                    job.name(), note.user, keyed.apply(note.target), edits, note.since, note.expires, note.tries);
            List<WaitingDeploy> waiting = transaction.memory().deploys().waiting();
            if (waiting.stream().map(WaitingDeploy::since).noneMatch(note.since::equals)) {
                transaction.change(memory -> memory.withDeploys(deploys -> deploys.with(deploy)));
            }
        });
    }

    private Tracking tracking(Job job, Deadline deadline) {
        Subject subject = JobRequest.subjectOf(job, Requester.NOBODY, store.namespaceLabels(job, deadline));
        return Tracking.under(job, store.policy().resolve(subject));
    }
}
