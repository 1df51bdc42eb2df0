package dev.rejob.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.access.Installation;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.core.decision.Advice;
import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.DryRunVerdict;
import dev.rejob.core.decision.Facts;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.Update;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Keys;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What a deploy goes to: a cluster, or an earlier set of manifests that stands in for one. Threads may share it. */
public abstract class DeployTarget {

    public abstract Installation installation();

    /** The namespace of the manifests that name none. */
    abstract String namespace();

    abstract Requester requester();

    abstract Map<String, String> namespaceLabels(String namespace);

    /** Whether a Job's policy may be other than it seems. */
    abstract boolean policyUnknown();

    /** The live Job for each manifest, in their order. */
    abstract List<Optional<Job>> liveJobs(List<Job> manifests);

    /** The Jobs that the release has now, or for earlier manifests, all of theirs. */
    abstract Stream<Deployed> deployed(Optional<HelmOwner> release);

    /** The release's latest revision, if it can be read. */
    abstract Optional<Integer> revision(HelmOwner release);

    /** A ConfigMap or Secret as it is before the deploy; empty if there is none, or it may not be read. */
    abstract Optional<JsonNode> liveConfig(ConfigSource source);

    /** The objects of a kind as they are before the deploy, perhaps among others; empty if they may not be listed. */
    abstract Optional<List<Manifest>> liveObjects(ApiResource resource, String kind, String namespace);

    /** Drops what has been read, for a forecast that is made anew. */
    void forget() {}

    /** The answer to a dry run of the tool's own request. Empty if that cannot be asked, and has to be simulated. */
    abstract Optional<DryRunReply> ask(Call dryRun, Job manifest, DeployPlan plan);

    /** The facts on which a decision is simulated. */
    abstract Facts facts(Update update);

    /** A dry run of a create by that field manager. With {@code replacing}, a live Job is deleted first. */
    abstract Validation tryCreate(Job manifest, String manager, DeployPlan plan, boolean replacing);

    /** Validates the manifest of an update whose decision is simulated. */
    abstract Validation validate(Job manifest, Update update);

    /** What stands in the way of deleting the Job. */
    abstract Optional<Obstacle> objectionToDelete(Job live);

    /** Rejob's decision on a create, made here. */
    abstract DryRunVerdict simulateCreate(Job manifest, Settings settings, DeployPlan plan);

    /** The names of the Jobs under that key whose runs have not ended. */
    abstract List<String> openRuns(RunKey key);

    /** What the answers had to assume. */
    public abstract List<String> notes();

    /** What the API server has against a manifest, and Rejob's verdict, unless that has to be simulated. */
    record Validation(Optional<Obstacle> obstacle, List<String> unknownFields, Optional<DryRunVerdict> verdict) {
        static final Validation UNASKED = new Validation(Optional.empty(), List.of(), Optional.empty());
    }

    /** A live Job, and where it is known from. */
    record Deployed(Manifest source, Job live) {}

    /** What the API server's own policy makes of a delete, for when it cannot be asked. */
    static Optional<Obstacle> deleteGuard(Job live) {
        return live.annotation(Keys.GUARD_DELETE)
                .filter(value -> !value.equals("false"))
                .map(value -> new Obstacle(
                        "It would have to be deleted, and is guarded against that.",
                        "To lift the guard:  " + Advice.kubectl(live, "annotate") + " " + Keys.GUARD_DELETE + "-"));
    }
}
