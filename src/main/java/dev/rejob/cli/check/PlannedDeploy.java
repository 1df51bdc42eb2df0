package dev.rejob.cli.check;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.access.Installation;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.cli.check.manifest.ManifestSet;
import dev.rejob.core.decision.Advice;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Keys;
import dev.rejob.kube.Call;
import dev.rejob.kube.Jobs;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A deploy, and what holds for all of its Jobs.
 *
 * @param release Helm's, as named or guessed
 */
record PlannedDeploy(DeployTarget target, DeployMethod method, ManifestSet manifests, Optional<HelmOwner> release) {

    /** The one that was named, or that the live Jobs agree on, or that the usual labels show. */
    static Optional<HelmOwner> release(DeployTarget target, DeployMethod method, ManifestSet manifests) {
        if (method.tool().filter(tool -> !tool.helm()).isPresent()) {
            return Optional.empty();
        }
        if (!method.release().isEmpty()) {
            return Optional.of(new HelmOwner(method.release(), manifests.namespace()));
        }
        return agreedOn(target, manifests, HelmOwner::of)
                .or(() -> sole(manifests.all().stream()
                        .flatMap(manifest -> HelmOwner.byLabels(manifest, manifests.namespace()).stream())));
    }

    /** What all of the live Jobs that show anything have in common. */
    static <T> Optional<T> agreedOn(DeployTarget target, ManifestSet manifests, Function<Job, Optional<T>> trait) {
        return sole(
                Parallel.map(manifests.ofKind("Job"), job -> target.liveJob(job).flatMap(trait)).stream()
                        .flatMap(Optional::stream));
    }

    static <T> Optional<T> sole(Stream<T> values) {
        List<T> distinct = values.distinct().toList();
        return distinct.size() == 1 ? Optional.of(distinct.get(0)) : Optional.empty();
    }

    /** What the last deploy had, and this one lacks. */
    List<Manifest> dropped(String kind) {
        List<Manifest> had = method.helmAsked() ? method.previous().ofKind(kind) : target.deployed(kind, release);
        return had.stream().filter(old -> manifests.find(old).isEmpty()).toList();
    }

    /** With the marks that Helm adds, where the release was named. It adds none to a hook. */
    Job marked(Job job) {
        return method.release().isEmpty() || Hook.ofHelm(job.json()).isPresent()
                ? job
                : new HelmOwner(method.release(), manifests.namespace()).mark(job);
    }

    /** What stands in the way of deleting the Job. */
    Optional<Obstacle> objectionToDelete(Job live) {
        Optional<Obstacle> guard = live.annotation(Keys.GUARD_DELETE)
                .filter(value -> !value.equals("false"))
                .map(value -> new Obstacle(
                        "It would have to be deleted, and is guarded against that.",
                        "To lift the guard:  " + Advice.kubectl(live, "annotate") + " " + Keys.GUARD_DELETE + "-"));
        // Where a delete has a body, the API server reads its options from that alone.
        ObjectNode options = Json.object().put("propagationPolicy", "Background");
        options.putArray("dryRun").add("All");
        Optional<DryRunReply> answer = target.dryRun(Call.delete(Jobs.path(live), options), live);
        if (answer.isEmpty()) {
            return guard.filter(guarded -> target.installation().presence() == Installation.Presence.ENFORCING);
        }
        return answer.filter(given -> !given.reply().ok() && !given.reply().notFound() && !given.busy())
                .map(refusal -> guard.orElseGet(() -> new Obstacle(
                        "It would have to be deleted. " + refusal.obstacle(live).cause(), "")));
    }
}
