package dev.rejob.kube;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Json;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.WorkloadName;

/** A resource of the API server, and the paths that lead to it. */
public record ApiResource(String group, String version, String plural, String subresource) {
    public static final ApiResource NAMESPACES = of("v1", "namespaces");
    public static final ApiResource PODS = of("v1", "pods");
    public static final ApiResource EVENTS = of("v1", "events");
    public static final ApiResource SECRETS = of("v1", "secrets");
    public static final ApiResource CONFIG_MAPS = of("v1", "configmaps");
    public static final ApiResource SERVICES = of("v1", "services");
    public static final ApiResource CLAIMS = of("v1", "persistentvolumeclaims");
    public static final ApiResource QUOTAS = of("v1", "resourcequotas");
    public static final ApiResource JOBS = of("batch/v1", "jobs");
    public static final ApiResource DEPLOYMENTS = of("apps/v1", "deployments");
    public static final ApiResource ENDPOINT_SLICES = of("discovery.k8s.io/v1", "endpointslices");
    public static final ApiResource LEASES = of("coordination.k8s.io/v1", "leases");
    public static final ApiResource JOB_RUNS = of("rejob.dev/v1", "jobruns");
    public static final ApiResource JOB_LOGS = of("rejob.dev/v1", "joblogs");
    public static final ApiResource WEBHOOKS = of("admissionregistration.k8s.io/v1", "mutatingwebhookconfigurations");
    public static final ApiResource ADMISSION_POLICIES =
            of("admissionregistration.k8s.io/v1", "validatingadmissionpolicies");
    public static final ApiResource POLICY_BINDINGS =
            of("admissionregistration.k8s.io/v1", "validatingadmissionpolicybindings");
    public static final ApiResource ACCESS_REVIEWS = of("authorization.k8s.io/v1", "subjectaccessreviews");
    public static final ApiResource OWN_ACCESS_REVIEWS = of("authorization.k8s.io/v1", "selfsubjectaccessreviews");
    public static final ApiResource OWN_IDENTITY = of("authentication.k8s.io/v1", "selfsubjectreviews");

    public static ApiResource of(String apiVersion, String plural) {
        int slash = apiVersion.indexOf('/');
        return new ApiResource(
                apiVersion.substring(0, Math.max(0, slash)), apiVersion.substring(slash + 1), plural, "");
    }

    public static ApiResource of(WorkloadName.Kind kind) {
        return of(kind.apiVersion(), kind.resource());
    }

    public static ApiResource of(ConfigSource.Kind kind) {
        return kind == ConfigSource.Kind.SECRET ? SECRETS : CONFIG_MAPS;
    }

    public static String path(WorkloadName workload) {
        return of(workload.kind()).one(workload.namespace(), workload.name());
    }

    public static String path(ConfigSource source) {
        return of(source.kind()).one(source.namespace(), source.name());
    }

    /** A subresource, such as {@code status}. */
    public ApiResource part(String name) {
        return new ApiResource(group, version, plural, name);
    }

    public String apiVersion() {
        return group.isEmpty() ? version : group + "/" + version;
    }

    /** The path that lists the resources of its group and version. */
    public String discovery() {
        return (group.isEmpty() ? "/api/" : "/apis/") + apiVersion();
    }

    /** The path of the whole cluster's collection. */
    public String all() {
        return discovery() + "/" + plural;
    }

    /** The path of one namespace's collection. An empty name, as a forged review may have, does not widen it. */
    public String in(String namespace) {
        return discovery() + "/namespaces/" + segment(namespace) + "/" + plural;
    }

    /** Where an empty name is to mean every namespace. */
    public String inOrAll(String namespace) {
        return namespace.isEmpty() ? all() : in(namespace);
    }

    public String one(String namespace, String name) {
        return in(namespace) + "/" + segment(name) + suffix();
    }

    /** The path of an object that has no namespace. */
    public String one(String name) {
        return all() + "/" + segment(name) + suffix();
    }

    /** A new object that one of this resource owns, and so takes with it when it goes. */
    public ObjectNode dependent(String name, String ownerKind, String ownerName, String ownerUid) {
        ObjectNode object = Json.named(name);
        Json.objectAt(object, "metadata")
                .putArray("ownerReferences")
                .addObject()
                .put("apiVersion", apiVersion())
                .put("kind", ownerKind)
                .put("name", ownerName)
                .put("uid", ownerUid);
        return object;
    }

    private String suffix() {
        return subresource.isEmpty() ? "" : "/" + subresource;
    }

    /** One segment, whatever characters the name holds. */
    private static String segment(String name) {
        return Call.encode(name).replace("..", "%2E%2E");
    }

    /** As kubectl spells it: {@code pods/log} or {@code jobs.batch}. */
    @Override
    public String toString() {
        return plural + (group.isEmpty() ? "" : "." + group) + suffix();
    }
}
