package dev.rejob.cli.check.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import java.util.List;

/** Compares a Service's spec or a workload's pod template with the wanted one, leaving aside what the API server fills in. */
public record TargetSpec(Manifest wanted) {
    private static final JsonNode SERVICE_DEFAULTS = Json.parse("""
            {"type": "ClusterIP", "sessionAffinity": "None", "protocol": "TCP", "publishNotReadyAddresses": false,
             "internalTrafficPolicy": "Cluster", "externalTrafficPolicy": "Cluster", "allocateLoadBalancerNodePorts": true}""");
    private static final List<String> ALLOCATED = List.of(
            "clusterIP",
            "clusterIPs",
            "ipFamilies",
            "ipFamilyPolicy",
            "nodePort",
            "healthCheckNodePort",
            "sessionAffinityConfig");

    public boolean equalIn(Manifest stored) {
        return same(part(wanted.json()), stored);
    }

    /** Whether a patch from the previous manifest changes the stored object. What others have added to that stays. */
    public boolean changes(Manifest stored, JsonNode previous) {
        return !same(new ThreeWayMerge(false).merge(part(previous), part(stored.json()), part(wanted.json())), stored);
    }

    /** By value, since a file and the API server may give the same number in different types. */
    private boolean same(ObjectNode part, Manifest stored) {
        return canonical(part)
                .equals((one, other) -> one.toString().compareTo(other.toString()), canonical(part(stored.json())));
    }

    private ObjectNode part(JsonNode object) {
        ObjectNode part = object.at(isService() ? "/spec" : "/spec/template") instanceof ObjectNode found
                ? found.deepCopy()
                : Json.object();
        ZeroValues.drop(part, "");
        return part;
    }

    private JsonNode canonical(ObjectNode part) {
        if (!isService()) {
            ObjectNode job = Json.object();
            job.putObject("spec").set("template", part);
            return TextNode.valueOf(Diff.fingerprint(ServerDefaults.apply(new Job(job))));
        }
        part.path("ports").forEach(this::dropFilledIn);
        dropFilledIn(part);
        return part;
    }

    /** From a Service's spec, or from one of its ports. */
    private void dropFilledIn(JsonNode node) {
        JsonNode asked = part(wanted.json());
        JsonNode port = node.path("port");
        if (node instanceof ObjectNode fields) {
            fields.properties()
                    .removeIf(field -> field.getValue().equals(SERVICE_DEFAULTS.path(field.getKey()))
                            || (field.getValue().isContainerNode()
                                    && field.getValue().isEmpty())
                            || (field.getKey().equals("targetPort")
                                    && field.getValue().asText().equals(port.asText()))
                            || (ALLOCATED.contains(field.getKey()) && asked.findValue(field.getKey()) == null));
        }
    }

    private boolean isService() {
        return wanted.kind().equals("Service");
    }
}
