package dev.rejob.runs;

import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.run.Claim;
import dev.rejob.core.run.JobDetails;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.Occasion;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunRequest;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Looks up in the cluster what the memory asks about a stored Job. */
record StoredJobDetails(
        RunTransaction transaction,
        Installations installations,
        boolean remembered,
        IgnoreChanges ignored,
        Deadline deadline)
        implements JobDetails {
    @Override
    public RunRequest request(Job job, Instant now) {
        RunInputs inputs = remembered
                ? transaction.inputs().of(job, ignored)
                : transaction.inputs().specOf(job);
        return RunRequest.of("", job, now, "", "", inputs, Occasion.UNSEEN).after(transaction.memory());
    }

    @Override
    public List<Pod> pods(Job job) {
        return transaction.pods(job);
    }

    @Override
    public RunRequest atSuccess(Job job, RunRequest request) {
        try {
            return request.withInputs(
                            request.inputs().map(inputs -> transaction.inputs().atSuccess(job, inputs)))
                    .on(request.occasion()
                            .in(installation(job, request.occasion().installation())));
        } catch (ClusterException unreadable) {
            // The success itself must be written while its Job is there. Without inputs, it proves no skip.
            return request.withInputs(Optional.empty());
        }
    }

    /** A claim that is newer than the success may have replaced one, unless Rejob saw the claims at the create. */
    private Optional<KnownInstallation> installation(Job job, Optional<KnownInstallation> atCreate) {
        Optional<List<Claim>> claims = installations.claims(job.namespace(), deadline);
        if (claims.isEmpty()) {
            return atCreate;
        }
        Instant end = job.finishedAt().orElse(Instant.MAX);
        List<Claim> older = claims.get().stream()
                .filter(claim -> !claim.created().isAfter(end))
                .toList();
        if (atCreate.isEmpty() && older.size() < claims.get().size()) {
            return Optional.empty();
        }
        return Optional.of(atCreate.orElse(KnownInstallation.BLANK).plus(older));
    }
}
