package dev.rejob.configwatch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.configwatch.WatchReporter.Outcome;
import dev.rejob.core.diff.Redactor;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.watch.DigestKey;
import dev.rejob.core.watch.Workload;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Reply;

/**
 * Rolls a Deployment, StatefulSet or DaemonSet for a change that has settled. The annotation is written once and never
 * put back, so there is nothing to fight over with an operator that removes it.
 */
record WorkloadRoller(WatchApi api, DigestKey key) {
    NextLook act(ConfigChange change) {
        Workload workload = change.workload();
        String checksum = change.baseline().checksum(change.slot().revision(), change.readings(), key);
        ObjectNode patch = Json.object();
        patch.putObject("metadata").put("uid", workload.uid());
        Json.objectAt(patch, "spec", "template", "metadata", "annotations").put(Workload.CHECKSUM, checksum);
        Call call = Call.mergePatch(ApiResource.path(workload.target()), patch).with("fieldManager", Workload.MANAGER);
        // The server's own words may quote the pod template, which these kinds have where a Job has it.
        Job quotable = new Job(workload.json());
        Reply reply = api.send(call.about(quotable).metadataOnly()).conclusive();
        if (!reply.ok()) {
            String reason = new Redactor(quotable).report(reply.objection());
            String cause = "the API server refused the patch that rolls the pods (%d): %s"
                    .formatted(reply.code(), Text.clip(reason, 500));
            return change.postpone(cause, NextLook.LATER);
        }
        change.tell(
                Outcome.ROLLED,
                "%s, so the pod template has a new checksum, %s.".formatted(change.summary(), checksum));
        return change.accept();
    }
}
