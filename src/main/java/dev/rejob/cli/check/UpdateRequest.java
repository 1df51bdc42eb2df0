package dev.rejob.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.check.manifest.Deploy;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.ServerDefaults;
import dev.rejob.cli.check.manifest.StrategicPatch;
import dev.rejob.core.decision.Update;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Requester;
import dev.rejob.kube.Call;
import dev.rejob.kube.Jobs;
import java.util.Map;
import java.util.Optional;

/**
 * The request with which a tool puts a manifest over a live Job.
 *
 * @param previous the manifest that a client-side patch starts from, if it is at hand
 */
record UpdateRequest(Delivery delivery, Job manifest, Job stored, Optional<JsonNode> previous) {

    /** Through the same defaults as the manifest, so that a server of another version does not look like a change. */
    Update simulated(Requester requester) {
        Job live = ServerDefaults.apply(stored).hidingArguments(manifest.argumentsHidden());
        Job sent = delivery.replace()
                ? Deploy.replaced(manifest, live)
                : previous.map(known -> Deploy.patched(known, manifest, live))
                        .orElseGet(() -> Deploy.applied(manifest, live));
        return new Update(live, sent, requester, true);
    }

    /** The request as a dry run. Its body is empty if the tool would send nothing. */
    Optional<Call> dryRun(Update simulated) {
        String path = Jobs.path(stored);
        Job wanted = delivery.tool().helm() ? HelmOwner.markedLike(stored, manifest) : manifest;
        Optional<Call> call;
        if (delivery.replace()) {
            call = Optional.of(Call.put(path, wanted.json()));
        } else if (delivery.serverSide()) {
            call = Optional.of(patch(path, "apply-patch+yaml", wanted.json())
                    .with("force", delivery.forceConflicts() ? "true" : ""));
        } else {
            call = clientSide(wanted, simulated).map(patch -> patch(path, "strategic-merge-patch+json", patch));
        }
        return call.map(request ->
                request.about(stored).with("fieldManager", delivery.manager()).dryRun());
    }

    private Optional<ObjectNode> clientSide(Job wanted, Update simulated) {
        if (previous.isEmpty()) {
            // Field ownership stands in for the previous manifest, and the simulation has read that.
            JsonNode live = authored(simulated.live());
            return StrategicPatch.between(live, live, authored(simulated.sent()));
        }
        if (delivery.tool().helm()) {
            return StrategicPatch.between(previous.get(), stored.json(), wanted.json());
        }
        Job asLast = wanted.withAnnotation(
                Deploy.LAST_APPLIED, stored.annotation(Deploy.LAST_APPLIED).orElse(""));
        Optional<ObjectNode> patch = StrategicPatch.between(previous.get(), stored.json(), asLast.json());
        patch.filter(changes -> !changes.isEmpty())
                .ifPresent(changes -> Json.objectAt(changes, "metadata", "annotations")
                        .put(
                                Deploy.LAST_APPLIED,
                                wanted.withoutAnnotation(Deploy.LAST_APPLIED)
                                        .json()
                                        .toString()));
        return patch;
    }

    private static JsonNode authored(Job job) {
        return job.editMetadata(metadata -> metadata.remove("managedFields")).json();
    }

    private static Call patch(String path, String type, JsonNode body) {
        return new Call("PATCH", path, Map.of(), "application/json", "application/" + type, body, null);
    }
}
