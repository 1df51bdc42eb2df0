package dev.rejob.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;

/** One namespace, with clients that default to it. */
public record Namespace(KubeCluster cluster, String name) {
    public Api api() {
        return cluster.api();
    }

    public Command kubectl() {
        return cluster.kubectl().with("--namespace", name);
    }

    public Command helm3() {
        return cluster.helm3().with("--namespace", name);
    }

    public Command helm4() {
        return cluster.helm4().with("--namespace", name);
    }

    public Kubelet kubelet() {
        return new Kubelet(this);
    }

    public Namespace as(String user, String... groups) {
        return new Namespace(cluster.as(user, groups), name);
    }

    public String jobsPath() {
        return "/apis/batch/v1/namespaces/" + name + "/jobs";
    }

    public String jobPath(String job) {
        return jobsPath() + "/" + job;
    }

    /** The collection of a resource of the core group, such as {@code pods}. */
    public String path(String resource) {
        return "/api/v1/namespaces/" + name + "/" + resource;
    }

    public ObjectNode job(String job) {
        return (ObjectNode) api().get(jobPath(job)).orThrow();
    }

    public String uid(String job) {
        return job(job).at("/metadata/uid").asText();
    }

    public List<JsonNode> events(String objectName) {
        return api().list(path("events") + "?fieldSelector=involvedObject.name%3D" + objectName);
    }

    /** Server-side apply of one YAML or JSON document into this namespace. */
    public JsonNode apply(String manifest) {
        ObjectNode object = Trees.yaml(manifest);
        object.withObject("/metadata").put("namespace", name);
        return cluster.apply(object);
    }

    /** Returns once the API server goes by the new role. Resources and verbs are each separated by commas. */
    public void grant(String user, String resources, String verbs) {
        String role = user.replace(':', '-');
        kubectl().ok("create", "role", role, "--resource=" + resources, "--verb=" + verbs);
        kubectl().ok("create", "rolebinding", role, "--role=" + role, "--user=" + user);
        Command question =
                kubectl().with("auth", "can-i", verbs.split(",")[0], resources.split(",")[0], "--as=" + user);
        Wait.until("the role of " + user, () -> question.run().succeeded());
    }

    public void label(String key, String value) {
        var patch = Trees.of(Map.of("metadata", Map.of("labels", Map.of(key, value))));
        api().patch("/api/v1/namespaces/" + name, Api.MERGE_PATCH, patch).orThrow();
    }
}
