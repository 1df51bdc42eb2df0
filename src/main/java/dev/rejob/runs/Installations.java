package dev.rejob.runs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.PlannedEvidence;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.run.Claim;
import dev.rejob.core.run.CurrentInstallation;
import dev.rejob.core.run.GitOpsApplication;
import dev.rejob.core.run.HelmRelease;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.ReleaseSecret;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.ForbiddenException;
import dev.rejob.kube.Projection;
import dev.rejob.kube.Right;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Reads the metadata that tells one installation from another: of volume claims, of Helm's release Secrets, of what a
 * GitOps application keeps, and of the Secrets that a Job may have made.
 */
public record Installations(Cluster cluster) {
    private static final Projection FIELDS = Projection.of(
            "metadata.name",
            "metadata.uid",
            "metadata.labels",
            "metadata.annotations",
            "metadata.managedFields",
            "metadata.ownerReferences",
            "metadata.creationTimestamp",
            "metadata.deletionTimestamp");

    /** The lists for one Job, which may still be under way. */
    record Reads(
            Job job,
            Supplier<Optional<List<Claim>>> claims,
            Supplier<Optional<List<HelmRelease>>> releases,
            Supplier<List<JsonNode>> objects) {
        CurrentInstallation result(PlannedEvidence planned, KnownInstallation known) {
            Optional<HelmRelease> release = releases.get()
                    .flatMap(stored -> HelmRelease.sending(job, planned.releases(stored, job, known.helm())))
                    .filter(found -> HelmRelease.sent(job) || found.pending());
            return new CurrentInstallation(
                    claims.get().map(planned::claims),
                    HelmRelease.sent(job) || release.isPresent(),
                    release,
                    keptBy(job, objects.get(), known.appObjects()));
        }
    }

    Reads begin(Job job, Deadline deadline) {
        // A release that is stored in another namespace is none of the requester's business.
        boolean storedHere = job.annotation(HelmRelease.NAMESPACE_ANNOTATION)
                .orElse(job.namespace())
                .equals(job.namespace());
        return new Reads(
                job,
                cluster.readAhead(() -> claims(job.namespace(), deadline)),
                HelmRelease.mayHaveSent(job) && storedHere
                        ? cluster.readAhead(() -> readableReleases(job.namespace(), deadline))
                        : Optional::empty,
                GitOpsApplication.of(job.metadata()).isPresent()
                        ? cluster.readAhead(() -> servicesAndConfigMaps(job, deadline))
                        : List::of);
    }

    CurrentInstallation of(Job job, Deadline deadline) {
        return begin(job, deadline)
                .result(new PlannedEvidence(DeployPlan.NOTHING, deadline.now()), KnownInstallation.BLANK);
    }

    /** The uids of the objects that the Job's application keeps, as far as the caller may list them. */
    List<String> appObjects(Job job, Deadline deadline) {
        return keptBy(job, servicesAndConfigMaps(job, deadline), List.of());
    }

    /** An object that is known counts although its application is being renamed. */
    private static List<String> keptBy(Job job, List<JsonNode> objects, List<String> known) {
        return GitOpsApplication.of(job.metadata()).stream()
                .flatMap(application -> objects.stream()
                        .filter(metadata ->
                                application.keeps(metadata) || known.contains(Json.text(metadata.path("uid")))))
                .map(metadata -> Json.text(metadata.path("uid")))
                .toList();
    }

    private List<JsonNode> servicesAndConfigMaps(Job job, Deadline deadline) {
        return Stream.of(ApiResource.SERVICES, ApiResource.CONFIG_MAPS)
                .flatMap(kind -> list(Call.get(kind.in(job.namespace())), deadline).orElse(List.of()).stream())
                .toList();
    }

    /** Empty if the caller may not list them. */
    public Optional<List<Claim>> claims(String namespace, Deadline deadline) {
        return list(Call.get(ApiResource.CLAIMS.in(namespace)), deadline)
                .map(all -> all.stream()
                        .flatMap(metadata -> Claim.of(metadata).stream())
                        .toList());
    }

    /** Whether the Job's pods may. A caller who may not ask is told no, and decides no skip. */
    boolean mayCreateSecrets(Job job, Deadline deadline) {
        String account = Json.text(job.podSpec().path("serviceAccountName"));
        try {
            return new Right("create", ApiResource.SECRETS, job.namespace(), "")
                    .heldBy(
                            Requester.serviceAccount(job.namespace(), account.isEmpty() ? "default" : account),
                            cluster,
                            deadline);
        } catch (ForbiddenException noRight) {
            return false;
        }
    }

    /** The metadata of all but Helm's own. Empty if the caller may not list them. */
    Optional<List<JsonNode>> secrets(String namespace, Deadline deadline) {
        return list(Call.get(ApiResource.SECRETS.in(namespace)).with("labelSelector", "owner!=helm"), deadline);
    }

    /** None if the caller may not list Secrets. */
    public List<HelmRelease> releases(String namespace, Deadline deadline) {
        return readableReleases(namespace, deadline).orElse(List.of());
    }

    private Optional<List<HelmRelease>> readableReleases(String namespace, Deadline deadline) {
        Call call = Call.get(ApiResource.SECRETS.in(namespace)).with("labelSelector", "owner=helm");
        return list(call, deadline)
                .map(secrets ->
                        HelmRelease.in(secrets.stream().map(ReleaseSecret::of).toList()));
    }

    private Optional<List<JsonNode>> list(Call call, Deadline deadline) {
        List<JsonNode> found = new ArrayList<>();
        try {
            cluster.list(call.itemMetadataOnly(), FIELDS, deadline, item -> found.add(item.path("metadata")));
            return Optional.of(found);
        } catch (ForbiddenException noRight) {
            return Optional.empty();
        }
    }
}
