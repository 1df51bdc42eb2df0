package dev.rejob.kube;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Requester;

/**
 * Something that a user may or may not do, and the reviews that ask the API server which.
 *
 * @param namespace empty for all, or for a resource that has none
 * @param name empty for any object
 */
public record Right(String verb, ApiResource resource, String namespace, String name) {

    /** A create is authorized without a name, so a role that lists this one does not count for it. */
    public static Right to(String verb, Job job) {
        return new Right(verb, ApiResource.JOBS, job.namespace(), verb.equals("create") ? "" : job.name());
    }

    public boolean heldBy(Requester user, Cluster cluster, Deadline deadline) {
        ObjectNode spec = Json.object().put("user", user.name()).put("uid", user.uid());
        user.groups().forEach(spec.putArray("groups")::add);
        ObjectNode extra = spec.putObject("extra");
        user.extra().forEach((key, values) -> values.forEach(extra.putArray(key)::add));
        return allowed(ApiResource.ACCESS_REVIEWS, spec, cluster, deadline);
    }

    public boolean heldByCaller(Cluster cluster, Deadline deadline) {
        return allowed(ApiResource.OWN_ACCESS_REVIEWS, Json.object(), cluster, deadline);
    }

    private boolean allowed(ApiResource reviews, ObjectNode spec, Cluster cluster, Deadline deadline) {
        spec.putObject("resourceAttributes")
                .put("verb", verb)
                .put("group", resource.group())
                .put("version", resource.version())
                .put("resource", resource.plural())
                .put("subresource", resource.subresource())
                .put("namespace", namespace)
                .put("name", name);
        return cluster.send(Call.post(reviews.all(), Json.object().set("spec", spec)), deadline)
                .orThrow()
                .at("/status/allowed")
                .asBoolean();
    }
}
