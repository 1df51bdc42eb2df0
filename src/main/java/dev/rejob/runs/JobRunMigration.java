package dev.rejob.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.RunMode;
import dev.rejob.core.run.HelmRevision;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.KnownTarget;
import dev.rejob.core.run.ObjectRef;
import dev.rejob.core.run.RecentDeploys;
import dev.rejob.core.run.RunContext;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Brings the {@code spec} of a JobRun that an earlier release wrote to the current format. */
final class JobRunMigration {
    private JobRunMigration() {}

    static JsonNode toCurrent(JsonNode stored, int version) {
        if (version > 2 || !(stored.deepCopy() instanceof ObjectNode spec)) {
            return stored;
        }
        spec.set("deploys", Json.tree(RecentDeploys.NONE));
        spec.put("once", mayBeOnce(spec, version));
        if (version == 1) {
            // It has no occasions, installation or list of skips.
            requests(spec).forEach(request -> request.set("occasion", Json.tree(RunContext.UNSEEN)));
            if (spec.path("skips") instanceof ObjectNode skips) {
                skips.putArray("recent");
            }
        }
        fromVersionTwo(spec);
        return spec;
    }

    /** Its inputs have no owners, and an installation has the namespace's claims in place of a target. */
    private static void fromVersionTwo(ObjectNode spec) {
        requests(spec).forEach(request -> {
            if (request.path("inputs") instanceof ObjectNode inputs) {
                inputs.putArray("owners");
            }
            if (request.path("occasion") instanceof ObjectNode occasion) {
                replaceInstallation(occasion, KnownInstallation.Basis.Start);
            }
        });
        boolean vouched = spec.at("/installation/vouched").asBoolean();
        replaceInstallation(spec, vouched ? KnownInstallation.Basis.Vouched : KnownInstallation.Basis.EarlierRelease);
    }

    /** A run that is still open has its target read when it succeeds. */
    private static void replaceInstallation(ObjectNode holder, KnownInstallation.Basis basis) {
        JsonNode old = holder.path("installation");
        if (!old.isObject()) {
            return;
        }
        List<ObjectRef> claims = old.path("claims")
                .propertyStream()
                .map(claim -> new ObjectRef(claim.getKey(), Json.text(claim.getValue()), Instant.EPOCH))
                .toList();
        Optional<KnownTarget> target = basis == KnownInstallation.Basis.Start
                ? Optional.empty()
                : Optional.of(KnownTarget.ofCandidates(claims));
        Optional<HelmRevision> helm = Json.record(old.path("helm"), HelmRevision.class);
        holder.set(
                "installation",
                Json.tree(new KnownInstallation(basis, "", target, "", old.hasNonNull("secrets"), helm)));
    }

    /** These versions do not say. What keeps a Job from running twice must not expire, so anything but a clear no counts. */
    private static boolean mayBeOnce(ObjectNode spec, int version) {
        Stream<String> ofSkips = version == 1 && spec.at("/skips/count").asInt() > 0
                ? Stream.of("")
                : Json.items(spec.at("/skips/recent")).map(skip -> Json.text(skip.path("policy")));
        Stream<String> ofRuns = Stream.concat(Json.items(spec.path("runs")), Stream.of(spec.path("success")))
                .filter(run -> run.path("remembered").asBoolean())
                .map(run -> Json.text(run.at("/request/cause")));
        return Stream.concat(ofSkips, ofRuns).anyMatch(policy -> !policy.contains("run: " + RunMode.WHEN_CHANGED));
    }

    private static Stream<ObjectNode> requests(ObjectNode spec) {
        Stream<JsonNode> ofRuns = Stream.concat(Json.items(spec.path("runs")), Stream.of(spec.path("success")))
                .map(run -> run.path("request"));
        return Stream.concat(ofRuns, Json.items(spec.path("admitted")))
                .filter(JsonNode::isObject)
                .map(ObjectNode.class::cast);
    }
}
