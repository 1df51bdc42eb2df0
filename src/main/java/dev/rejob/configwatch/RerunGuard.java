package dev.rejob.configwatch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Policy;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.ClusterException;
import java.util.List;
import java.util.Optional;

/**
 * The chart's admission policy, which lets only those who may create and delete a Job change what makes it run again.
 * A rerun has no requester to check, so it rests on that.
 */
record RerunGuard(WatchApi api) {

    private static final String LABELS = "rejob.dev/guarded-labels";

    String uid() {
        return Json.text(api.find(ApiResource.ADMISSION_POLICIES.one(WatchApi.NAME))
                .orElseThrow(() -> new ClusterException("the ValidatingAdmissionPolicy " + WatchApi.NAME
                        + " is missing. Install the chart with configWatch.enabled."))
                .at("/metadata/uid"));
    }

    /** Why a user who may only patch Jobs could have brought about their settings under this policy. */
    Optional<String> gap(Policy policy) {
        Optional<ObjectNode> guard = api.find(ApiResource.ADMISSION_POLICIES.one(WatchApi.NAME));
        boolean bound = api.find(ApiResource.POLICY_BINDINGS.one(WatchApi.NAME))
                .filter(binding ->
                        Json.strings(binding.at("/spec/validationActions")).contains("Deny"))
                .isPresent();
        if (guard.isEmpty() || !bound) {
            return Optional.of("The ValidatingAdmissionPolicy " + WatchApi.NAME + " is not in force.");
        }
        List<String> guarded = Json.strings(
                Json.parse(Json.text(guard.get().at("/metadata/annotations").path(LABELS))));
        return policy.rules().stream()
                .filter(rule -> !rule.audit()
                        && rule.match().includesJobs()
                        && !rule.match().namesRequesters())
                .flatMap(rule -> rule.match().labels().keySet().stream())
                .filter(label -> !guarded.contains(label))
                .sorted()
                .findFirst()
                .map(label ->
                        "A rule matches on the label %s, which %s does not guard. Set the policy through the chart."
                                .formatted(Text.clip(label, 120), WatchApi.NAME));
    }
}
