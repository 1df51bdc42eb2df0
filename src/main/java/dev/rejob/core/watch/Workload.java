package dev.rejob.core.watch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Subject;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A Job, Deployment, StatefulSet or DaemonSet, or its metadata alone. */
public record Workload(WorkloadName.Kind kind, ObjectNode json) {
    /** The annotation of a pod template by which Rejob rolls a workload. It is never read back. */
    public static final String CHECKSUM = "rejob.dev/config-checksum";

    /** The field manager of that annotation, and of nothing else. */
    public static final String MANAGER = "rejob-config-watch";

    public static Workload of(Job job) {
        return new Workload(WorkloadName.Kind.JOB, job.json());
    }

    public WorkloadName target() {
        return new WorkloadName(
                kind,
                Json.text(metadata().path("namespace")),
                Json.text(metadata().path("name")));
    }

    public String uid() {
        return Json.text(metadata().path("uid"));
    }

    public Optional<Job> job() {
        return kind == WorkloadName.Kind.JOB ? Optional.of(new Job(json)) : Optional.empty();
    }

    public boolean terminating() {
        return metadata().hasNonNull("deletionTimestamp");
    }

    public Subject subject(Map<String, String> namespaceLabels) {
        WorkloadName target = target();
        return new Subject(
                kind.toString(),
                target.namespace(),
                target.name(),
                Json.stringMap(metadata().path("labels")),
                Json.stringMap(metadata().path("annotations")),
                namespaceLabels,
                Requester.NOBODY);
    }

    /** The same for two versions of the object that differ only in their status. */
    public String version(DigestKey key) {
        return key.digest(
                List.of("uid", "generation", "labels", "annotations", "ownerReferences", "deletionTimestamp").stream()
                        .map(field -> metadata().path(field).toString())
                        .toList());
    }

    /** The labels that all its pods have. Other pods may have them too. */
    public Map<String, String> podLabels() {
        return Json.stringMap(json.at("/spec/selector/matchLabels"));
    }

    public Map<ConfigSource, Use> uses() {
        return References.in(target().namespace(), json.at("/spec/template/spec"));
    }

    /** Changes whenever someone else gives the workload new pods, which read their configuration afresh. */
    String incarnation(DigestKey key) {
        if (kind == WorkloadName.Kind.JOB) {
            return uid();
        }
        Map<String, String> annotations = Json.stringMap(json.at("/spec/template/metadata/annotations"));
        annotations.remove(CHECKSUM);
        return key.digest(List.of(
                uid(),
                annotations.toString(),
                json.at("/spec/template/metadata/labels").toString(),
                json.at("/spec/template/spec").toString()));
    }

    Instant created() {
        return Json.time(metadata().path("creationTimestamp")).orElse(Instant.EPOCH);
    }

    /** When the incarnation began, or later: a manager's time also moves when it changes another field. */
    Instant templateWritten() {
        return kind == WorkloadName.Kind.JOB
                ? created()
                : Json.items(metadata().path("managedFields"))
                        .filter(entry -> entry.at("/fieldsV1/f:spec").has("f:template"))
                        .filter(entry -> !Json.text(entry.path("manager")).equals(MANAGER))
                        .flatMap(entry -> Json.time(entry.path("time")).stream())
                        .max(Comparator.naturalOrder())
                        .orElseGet(this::created);
    }

    private JsonNode metadata() {
        return json.path("metadata");
    }

    /** Leaves out the document, which holds env values. */
    @Override
    public String toString() {
        return target().toString();
    }
}
