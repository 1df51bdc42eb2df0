package dev.rejob.runs;

import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.PlannedEvidence;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.run.CurrentInstallation;
import dev.rejob.core.run.HelmRelease;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.ReleaseSecret;
import dev.rejob.core.run.ServiceName;
import dev.rejob.core.run.Target;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.ForbiddenException;
import dev.rejob.kube.Projection;
import dev.rejob.kube.Right;
import dev.rejob.kube.Snapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Reads what tells one installation from another: a Job's target, and the metadata of Helm's release Secrets.
 *
 * @param namespaceExists may say yes when it does not know
 */
public record Installations(InputReader inputs, Predicate<String> namespaceExists) {
    private static final Projection RELEASE_FIELDS =
            Projection.of("metadata.uid", "metadata.labels", "metadata.creationTimestamp");

    /** The installation that the Job arrives in once the plan has been carried out, for comparing with the known one. */
    CurrentInstallation arrivingIn(
            Job job, IgnoreChanges ignored, Supplier<KnownInstallation> known, PlannedEvidence planned) {
        Supplier<Optional<List<HelmRelease>>> releases = releasesBeside(job);
        Target target = new TargetReader(inputs, namespaceExists, job, ignored, planned.services()).read(known);
        return new CurrentInstallation(
                Optional.of(planned.target(target)),
                HelmRelease.mayHaveSent(job),
                releases.get()
                        .flatMap(stored -> HelmRelease.sending(
                                job, planned.releases(stored, job, known.get().helm()))));
    }

    /** The installation of a Job that is stored. */
    CurrentInstallation around(Job job, IgnoreChanges ignored, boolean withSecrets) {
        return arrivingIn(
                job,
                ignored,
                () -> KnownInstallation.BLANK.makingSecrets(withSecrets),
                new PlannedEvidence(DeployPlan.NOTHING, Instant.EPOCH));
    }

    /** For a user, who has no key, and so can compare only what a Job that runs once depends on. */
    public static Target targetOf(Job job, IgnoreChanges ignored, KnownInstallation known, Snapshot snapshot) {
        Set<String> namespaces = known.addressed().stream()
                .map(host -> ServiceName.of(host, job.namespace()).namespace())
                .collect(Collectors.toSet());
        return new TargetReader(
                        new InputReader(snapshot, RunKeySecret.throwaway()),
                        namespaces::contains,
                        job,
                        ignored,
                        List.of())
                .read(() -> known.makingSecrets(false));
    }

    private Supplier<Optional<List<HelmRelease>>> releasesBeside(Job job) {
        // A release that is stored in another namespace is none of the requester's business.
        boolean storedHere = job.annotation(HelmRelease.NAMESPACE_ANNOTATION)
                .orElse(job.namespace())
                .equals(job.namespace());
        return HelmRelease.mayHaveSent(job) && storedHere
                ? inputs.snapshot().cluster().readAhead(() -> releases(inputs.snapshot(), job.namespace()))
                : Optional::empty;
    }

    /** Empty if the caller may not list Secrets. */
    public static Optional<List<HelmRelease>> releases(Snapshot snapshot, String namespace) {
        Call call = Call.get(ApiResource.SECRETS.in(namespace)).with("labelSelector", "owner=helm");
        List<ReleaseSecret> secrets = new ArrayList<>();
        try {
            snapshot.list(
                    call.itemMetadataOnly(),
                    RELEASE_FIELDS,
                    item -> secrets.add(ReleaseSecret.of(item.path("metadata"))));
        } catch (ForbiddenException noRight) {
            return Optional.empty();
        }
        return Optional.of(HelmRelease.in(secrets));
    }

    /** Whether the Job's pods may. */
    boolean mayCreateSecrets(Job job) {
        String account = Json.text(job.podSpec().path("serviceAccountName"));
        return new Right("create", ApiResource.SECRETS, job.namespace(), "")
                .heldBy(
                        Requester.serviceAccount(job.namespace(), account.isEmpty() ? "default" : account),
                        inputs.snapshot().cluster(),
                        inputs.snapshot().deadline());
    }
}
