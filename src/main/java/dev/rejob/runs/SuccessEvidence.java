package dev.rejob.runs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.run.HelmRelease;
import dev.rejob.core.run.HelmRevision;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.ObjectRef;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.Target;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Projection;
import dev.rejob.kube.Snapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * Reads what a run had when it succeeded. The success is saved first, with its Job's resourceVersion, and the cluster is then
 * read as it was at that version. So it does not matter what the deploy has changed or deleted since, the Job included.
 */
record SuccessEvidence(RunStore store, RunTransaction transaction, Deadline deadline) {
    private static final Logger LOG = Logger.getLogger(SuccessEvidence.class);
    private static final Projection POD_FIELDS =
            Projection.of("metadata.creationTimestamp", "metadata.deletionTimestamp", "metadata.ownerReferences.uid");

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
        Job job = then.get(ApiResource.JOBS, transaction.key().namespace(), run.job())
                .map(Job::new)
                .orElse(null);
        if (job == null || !job.uid().equals(run.uid())) {
            return false;
        }
        InputReader inputs = new InputReader(then, transaction.jobs.inputs().key());
        Installations installations = store.installations(inputs);
        IgnoreChanges ignored = known.ignoredChanges();
        // The right was asked about at the create too, since a hook's role may be deleted as soon as its Job has ended.
        boolean makesSecrets = known.makesSecrets() || installations.mayCreateSecrets(job);
        Target end = installations.target(job, ignored, makesSecrets);
        KnownInstallation atSuccess =
                known.atSuccess(end, makesSecrets).seenAt(revision(installations, job, run, known));
        KnownInstallation proof =
                flaw(run, known, end, then).map(atSuccess::flawed).orElse(atSuccess);
        UnaryOperator<RunInputs> atEnd = given -> inputs.atSuccess(job, given, ignored);
        transaction.change(memory -> memory.withRequest(
                        run.uid(),
                        request -> request.withInputs(request.inputs().map(atEnd)))
                .in(proof));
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
        Stream<Instant> starts = transaction.memory().runs().stream().map(RecordedRun::start);
        if (starts.filter(run.start()::isAfter).anyMatch(store.marker::followedSince)) {
            return false;
        }
        Call pods = Call.get(ApiResource.PODS.in(transaction.key().namespace()))
                .with("labelSelector", "batch.kubernetes.io/job-name")
                .with("fieldSelector", "status.phase!=Succeeded,status.phase!=Failed");
        List<Instant> jobless = new ArrayList<>();
        then.list(pods.itemMetadataOnly(), POD_FIELDS, pod -> {
            JsonNode metadata = pod.path("metadata");
            if (metadata.hasNonNull("deletionTimestamp")
                    || metadata.path("ownerReferences").isEmpty()) {
                jobless.add(ObjectRef.of(metadata).created());
            }
        });
        return !jobless.stream().allMatch(store.marker::followedSince);
    }

    /** This serves a Job that is to run once. Any other runs one more time. */
    private void gatherLate(RecordedRun run, KnownInstallation known) {
        Optional<Job> stored = transaction.jobs.stored(run);
        Installations now = store.installations(transaction.jobs.inputs());
        KnownInstallation late = known.readLate(stored.map(job -> now.target(job, known.ignoredChanges(), false)
                        .until(run.result().time())))
                .seenAt(stored.flatMap(job -> revision(now, job, run, known)));
        transaction.change(memory -> memory.in(late));
    }

    /** A Job whose create Rejob did not see belongs to the newest revision, unless that came after it. */
    private static Optional<HelmRevision> revision(
            Installations installations, Job job, RecordedRun run, KnownInstallation known) {
        if (known.helm().isPresent() || !run.request().id().isEmpty()) {
            return Optional.empty();
        }
        return installations
                .release(job, KnownInstallation.BLANK)
                .filter(release -> !release.revisions().get(0).created().isAfter(run.time()))
                .map(HelmRelease::current);
    }
}
