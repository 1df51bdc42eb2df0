package dev.rejob.runs;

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
        Supplier<Optional<List<HelmRelease>>> releases =
                inputs.snapshot().cluster().readAhead(() -> releasesBeside(job, known));
        Target target = new TargetReader(this, job, ignored, planned.services()).read(known);
        Optional<HelmRelease> release = releases.get()
                .map(stored -> planned.releases(stored, job, known.get().helm()))
                .flatMap(all -> HelmRelease.sending(job, all));
        return new CurrentInstallation(Optional.of(planned.target(target)), HelmRelease.mayHaveSent(job), release);
    }

    /** The target of a Job that is stored. */
    Target target(Job job, IgnoreChanges ignored, boolean withSecrets) {
        return new TargetReader(this, job, ignored, List.of())
                .read(() -> KnownInstallation.BLANK.makingSecrets(withSecrets));
    }

    /** The release of a Job that is stored, for comparing with the known installation. */
    Optional<HelmRelease> release(Job job, KnownInstallation known) {
        return releasesBeside(job, () -> known).flatMap(all -> HelmRelease.sending(job, all));
    }

    /** For a user, who has no key, and so can compare only what a Job that runs once depends on. */
    public static Target targetOf(Job job, IgnoreChanges ignored, KnownInstallation known, Snapshot snapshot) {
        Set<String> namespaces = known.addressed().stream()
                .map(host -> ServiceName.of(host, job.namespace()).namespace())
                .collect(Collectors.toSet());
        Installations reader =
                new Installations(new InputReader(snapshot, RunKeySecret.throwaway()), namespaces::contains);
        return new TargetReader(reader, job, ignored, List.of()).read(() -> known.makingSecrets(false));
    }

    /** A release may have hundreds of superseded revisions. They tell nothing while the one last seen is not among them. */
    private Optional<List<HelmRelease>> releasesBeside(Job job, Supplier<KnownInstallation> known) {
        String namespace = job.namespace();
        String storedIn = job.annotation(HelmRelease.NAMESPACE_ANNOTATION).orElse(namespace);
        // A release that is stored in another namespace is none of the requester's business.
        if (!HelmRelease.mayHaveSent(job) || !storedIn.equals(namespace)) {
            return Optional.empty();
        }
        Optional<List<HelmRelease>> recent = releases(inputs.snapshot(), namespace, "owner=helm,status!=superseded");
        boolean hasLastSeen = recent.flatMap(all -> HelmRelease.sending(job, all))
                .flatMap(release -> known.get().helm().filter(release::has))
                .isPresent();
        return hasLastSeen || known.get().target().isEmpty() ? recent : releases(inputs.snapshot(), namespace);
    }

    /** Empty if the caller may not list Secrets. */
    public static Optional<List<HelmRelease>> releases(Snapshot snapshot, String namespace) {
        return releases(snapshot, namespace, "owner=helm");
    }

    private static Optional<List<HelmRelease>> releases(Snapshot snapshot, String namespace, String selector) {
        Call call = Call.get(ApiResource.SECRETS.in(namespace))
                .with("labelSelector", selector)
                .itemMetadataOnly();
        List<ReleaseSecret> secrets = new ArrayList<>();
        try {
            snapshot.list(call, RELEASE_FIELDS, item -> secrets.add(ReleaseSecret.of(item.path("metadata"))));
        } catch (ForbiddenException noRight) {
            return Optional.empty();
        }
        return Optional.of(HelmRelease.in(secrets));
    }

    /** Whether the Job's pods may. */
    boolean mayCreateSecrets(Job job) {
        String account = Json.text(job.podSpec().path("serviceAccountName"));
        Requester pods = Requester.serviceAccount(job.namespace(), account.isEmpty() ? "default" : account);
        return new Right("create", ApiResource.SECRETS, job.namespace(), "")
                .heldBy(pods, inputs.snapshot().cluster(), inputs.snapshot().deadline());
    }
}
