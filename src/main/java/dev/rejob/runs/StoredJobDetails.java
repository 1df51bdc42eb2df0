package dev.rejob.runs;

import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.run.JobDetails;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.RunContext;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunRequest;
import dev.rejob.core.run.SecretsAtEnd;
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
        RunContext occasion = RunContext.UNSEEN.in(remembered ? installationOf(job) : Optional.empty());
        return RunRequest.of("", job, now, "", "", inputs, occasion).after(transaction.memory());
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
                            .in(request.occasion()
                                    .installation()
                                    .map(known -> withNewClaims(job, known))
                                    .or(() -> installationOf(job))
                                    .map(known -> withSecrets(job, known))
                                    .map(known ->
                                            known.seenAfter(job.finishedAt().orElse(deadline.now()), deadline.now()))));
        } catch (ClusterException unreadable) {
            // The success itself must be written while its Job is there. Without inputs, it proves no skip.
            return request.withInputs(Optional.empty());
        }
    }

    private KnownInstallation withNewClaims(Job job, KnownInstallation atCreate) {
        Instant end = job.finishedAt().orElse(Instant.MAX);
        return atCreate.plus(installations.claims(job.namespace(), deadline).orElse(List.of()).stream()
                .filter(claim -> !claim.created().isAfter(end))
                .toList());
    }

    /** The right is asked about at the create too, since a hook's role may be deleted as soon as its Job has ended. */
    private KnownInstallation withSecrets(Job job, KnownInstallation atCreate) {
        if (atCreate.secrets().isEmpty() && !installations.mayCreateSecrets(job, deadline)) {
            return atCreate;
        }
        return atCreate.withSecrets(Optional.of(installations
                .secrets(job.namespace(), deadline)
                .map(secrets -> SecretsAtEnd.of(secrets, job.finishedAt().orElse(deadline.now())))
                .orElse(SecretsAtEnd.UNKNOWN)));
    }

    /** For a Job whose create Rejob did not decide on: in an audit, in an outage, or before the setting arrived. */
    private Optional<KnownInstallation> installationOf(Job job) {
        return KnownInstallation.ofStored(job, installations.of(job, deadline), deadline.now());
    }
}
