package dev.rejob.runs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Job;
import dev.rejob.core.run.CurrentInstallation;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.ObjectRef;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.ReleaseSecret;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.Target;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Projection;
import dev.rejob.kube.Snapshot;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jboss.logging.Logger;

/**
 * Reads what a run had when it succeeded. The success is saved first, with its Job's resourceVersion, and the cluster is then
 * read as it was at that version. So it does not matter what the deploy has changed or deleted since, the Job included.
 */
record SuccessEvidence(RunStore store, RunTransaction transaction, Deadline deadline) {
    private static final Logger LOG = Logger.getLogger(SuccessEvidence.class);

    void gather() {
        if (!transaction.memory().awaitsEvidence()) {
            return;
        }
        RecordedRun run = transaction.memory().success().orElseThrow();
        KnownInstallation known = transaction.memory().installation().orElseThrow();
        try {
            if (!known.version().isEmpty()
                    && gatherAt(new Snapshot(store.cluster, known.version(), deadline), run, known)) {
                return;
            }
        } catch (ClusterException forgotten) {
            LOG.infof(
                    "What the last run under %s worked on cannot be read as it was then: %s",
                    transaction.key(), forgotten.getMessage());
        }
        gatherLate(run, known);
    }

    private boolean gatherAt(Snapshot then, RecordedRun run, KnownInstallation known) {
        Optional<Job> job = then.get(ApiResource.JOBS, transaction.key().namespace(), run.job())
                .map(Job::new)
                .filter(found -> found.uid().equals(run.uid()));
        if (job.isEmpty()) {
            return false;
        }
        InputReader inputs = transaction.inputs().at(then);
        // The right was asked about at the create too, since a hook's role may be deleted as soon as its Job has ended.
        boolean makesSecrets = known.makesSecrets() || installations(inputs).mayCreateSecrets(job.get());
        CurrentInstallation end = installations(inputs).around(job.get(), known.ignoredChanges(), makesSecrets);
        RunMemory memory = transaction
                .memory()
                .withRequest(
                        run.uid(),
                        request -> request.withInputs(request.inputs()
                                .map(given -> inputs.atSuccess(job.get(), given, known.ignoredChanges()))));
        KnownInstallation atSuccess = known.atSuccess(end.target().orElseThrow(), makesSecrets);
        KnownInstallation proof = flaw(run, known, end.target().orElseThrow(), then)
                .map(atSuccess::flawed)
                .orElse(atSuccess);
        transaction.change(any -> memory.in(withRevision(proof, run, end)));
        return true;
    }

    private Optional<String> flaw(RecordedRun run, KnownInstallation atStart, Target end, Snapshot then) {
        if (mayHaveBeenOutlasted(run, then)) {
            return Optional.of(
                    "A pod whose Job was deleted while Rejob was not looking may have outlasted its last run.");
        }
        return atStart.target().isEmpty() && end.mayHaveMovedSince(run.time())
                ? Optional.of(KnownInstallation.START_UNSEEN)
                : Optional.empty();
    }

    /** The first run after a gap did not wait for a Job that came and went in the gap, and a pod can outlive its Job. */
    private boolean mayHaveBeenOutlasted(RecordedRun run, Snapshot then) {
        if (transaction.memory().runs().stream()
                .anyMatch(earlier ->
                        earlier.start().isBefore(run.start()) && store.marker.followedSince(earlier.start()))) {
            return false;
        }
        AtomicBoolean stray = new AtomicBoolean();
        then.list(
                Call.get(ApiResource.PODS.in(transaction.key().namespace()))
                        .with("labelSelector", "batch.kubernetes.io/job-name")
                        .with("fieldSelector", "status.phase!=Succeeded,status.phase!=Failed")
                        .itemMetadataOnly(),
                Projection.of(
                        "metadata.creationTimestamp", "metadata.deletionTimestamp", "metadata.ownerReferences.uid"),
                pod -> {
                    JsonNode metadata = pod.path("metadata");
                    boolean jobless = metadata.hasNonNull("deletionTimestamp")
                            || metadata.path("ownerReferences").isEmpty();
                    if (jobless
                            && !store.marker.followedSince(
                                    ObjectRef.of(metadata).created())) {
                        stray.set(true);
                    }
                });
        return stray.get();
    }

    /** This serves a Job that is to run once. Any other runs one more time. */
    private void gatherLate(RecordedRun run, KnownInstallation known) {
        Optional<CurrentInstallation> now = transaction
                .jobs
                .stored(run)
                .map(job -> installations(transaction.inputs()).around(job, known.ignoredChanges(), false));
        KnownInstallation late = known.readLate(now.flatMap(CurrentInstallation::target)
                .map(target -> target.until(run.result().time())));
        transaction.change(memory ->
                memory.in(now.map(found -> withRevision(late, run, found)).orElse(late)));
    }

    private Installations installations(InputReader inputs) {
        return new Installations(inputs, store.caches::mayExist);
    }

    /** A Job whose create Rejob did not see belongs to the newest revision, unless that came after it. */
    private static KnownInstallation withRevision(KnownInstallation known, RecordedRun run, CurrentInstallation seen) {
        return known.seenAt(seen.release()
                .filter(release -> known.helm().isEmpty() && run.request().id().isEmpty())
                .map(release -> release.revisions().get(0))
                .filter(newest -> !newest.created().isAfter(run.time()))
                .map(ReleaseSecret::revision));
    }
}
