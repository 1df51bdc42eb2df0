package dev.rejob.cli.check;

import dev.rejob.cli.access.Installation;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.cli.check.manifest.ManifestSet;
import dev.rejob.cli.check.manifest.ServerDefaults;
import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.Facts;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.QuietFacts;
import dev.rejob.core.decision.Update;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.kube.Call;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a deploy goes to: a cluster, or an earlier set of manifests that stands in for one. Threads may share it. */
interface DeployTarget {
    Installation installation();

    Requester requester();

    Map<String, String> namespaceLabels(String namespace);

    /** What the answers had to assume. */
    List<String> notes();

    Optional<Job> liveJob(Manifest job);

    /** A ConfigMap or Secret as it is before the deploy; empty if there is none, or it may not be read. */
    Optional<Manifest> liveConfig(ConfigSource source);

    /** The objects of a kind as they are before the deploy, perhaps among others; empty if they may not be listed. */
    Optional<ManifestSet> liveObjects(String kind, String namespace);

    /** The objects of a kind that the last deploy left: the release's, or all of the earlier manifests. */
    List<Manifest> deployed(String kind, Optional<HelmOwner> release);

    /** Rejob's decision on a create, made here. */
    PredictedAction simulateCreate(Job manifest, Settings settings, DeployPlan plan);

    /** The facts on which the decision on an update is simulated. */
    default Facts facts(Update update) {
        return quietFacts(update.live());
    }

    /** Those of a cluster in which nothing else goes on. */
    default Facts quietFacts(Job live) {
        Facts.Namespace namespace = new Facts.Namespace(namespaceLabels(live.namespace()), false);
        return new QuietFacts(live, namespace, Instant.now(), ServerDefaults::apply);
    }

    default Settings settings(Job job) {
        return installation()
                .policy()
                .resolve(JobRequest.subjectOf(job, requester(), namespaceLabels(job.namespace())));
    }

    /** The answer to a dry run of a request for this Job. Empty if that cannot be asked. */
    default Optional<DryRunReply> dryRun(Call request, Job job) {
        return Optional.empty();
    }

    /** Whether a Job's policy may be other than it seems. */
    default boolean policyUnknown() {
        return false;
    }

    /** Whether the release is known to have been upgraded. */
    default boolean pastFirstRevision(HelmOwner release) {
        return false;
    }
}
