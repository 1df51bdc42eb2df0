package dev.rejob.runs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.PlannedEvidence;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads the metadata that tells one installation from another: of volume claims, of Helm's release Secrets, and of what
 * a GitOps application keeps. */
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

    CurrentInstallation of(Job job, Deadline deadline) {
        return of(job, new PlannedEvidence(DeployPlan.NOTHING, deadline.now()), KnownInstallation.BLANK, deadline);
    }

    CurrentInstallation of(Job job, PlannedEvidence planned, KnownInstallation known, Deadline deadline) {
        // A release that is stored in another namespace is none of the requester's business.
        boolean storedHere = job.annotation(HelmRelease.NAMESPACE_ANNOTATION)
                .orElse(job.namespace())
                .equals(job.namespace());
        Optional<HelmRelease> release = HelmRelease.mayHaveSent(job) && storedHere
                ? readableReleases(job.namespace(), deadline)
                        .flatMap(stored -> HelmRelease.sending(job, planned.releases(stored, job, known.helm())))
                        .filter(found -> HelmRelease.sent(job) || found.pending())
                : Optional.empty();
        return new CurrentInstallation(
                claims(job.namespace(), deadline).map(planned::claims),
                HelmRelease.sent(job) || release.isPresent(),
                release,
                appObjects(job, known.appObjects(), deadline));
    }

    /** The uids of those that the Job's application keeps, as far as the caller may list them. One that is known counts
     * although its application is being renamed. */
    List<String> appObjects(Job job, List<String> known, Deadline deadline) {
        List<String> uids = new ArrayList<>();
        GitOpsApplication.of(job.metadata()).ifPresent(application -> {
            for (ApiResource kind : List.of(ApiResource.SERVICES, ApiResource.CONFIG_MAPS)) {
                list(Call.get(kind.in(job.namespace())), deadline).orElse(List.of()).stream()
                        .filter(metadata ->
                                application.keeps(metadata) || known.contains(Json.text(metadata.path("uid"))))
                        .forEach(metadata -> uids.add(Json.text(metadata.path("uid"))));
            }
        });
        return uids;
    }

    /** Empty if the caller may not list them. */
    public Optional<List<Claim>> claims(String namespace, Deadline deadline) {
        return list(Call.get(ApiResource.CLAIMS.in(namespace)), deadline)
                .map(all -> all.stream()
                        .flatMap(metadata -> Claim.of(metadata).stream())
                        .toList());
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
