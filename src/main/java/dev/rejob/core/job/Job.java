package dev.rejob.core.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A Job document. Nobody changes the tree once it is wrapped: {@link #edit} works on a copy.
 *
 * @param argumentsHidden whether no text may show a value of its commands or arguments. Jobs made from it inherit that.
 */
public record Job(ObjectNode json, boolean argumentsHidden) {
    public static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

    private static final String BUILT_IN_CONTROLLER = "kubernetes.io/job-controller";

    /** What Argo CD appends to the {@code generateName} of a hook: the revision, the phase and the time. */
    private static final Pattern ARGO_CD_SUFFIX = Pattern.compile(".{0,40}-(presync|sync|postsync|syncfail)-\\d{9,}");

    /** How far a Job has come, as its own document tells it. */
    public enum Phase {
        COMPLETE,
        FAILED,
        SUSPENDED,
        ACTIVE;

        public boolean finished() {
            return this == COMPLETE || this == FAILED;
        }

        @Override
        public String toString() {
            return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
        }
    }

    public Job(ObjectNode json) {
        this(json, false);
    }

    public Job hidingArguments(boolean hidden) {
        return new Job(json, hidden);
    }

    public JsonNode metadata() {
        return json.path("metadata");
    }

    public JsonNode spec() {
        return json.path("spec");
    }

    public JsonNode podSpec() {
        return spec().path("template").path("spec");
    }

    public JsonNode status() {
        return json.path("status");
    }

    public JsonNode managedFields() {
        return metadata().path("managedFields");
    }

    /** The field managers that have written it, which are named after their programs. */
    public Stream<String> managers() {
        return Json.items(managedFields()).map(entry -> Json.text(entry.path("manager")));
    }

    public String namespace() {
        return Json.text(metadata().path("namespace"));
    }

    public String name() {
        return Json.text(metadata().path("name"));
    }

    public String uid() {
        return Json.text(metadata().path("uid"));
    }

    public String resourceVersion() {
        return Json.text(metadata().path("resourceVersion"));
    }

    public Map<String, String> labels() {
        return Json.stringMap(metadata().path("labels"));
    }

    public Map<String, String> annotations() {
        return Json.stringMap(metadata().path("annotations"));
    }

    public Optional<String> annotation(String key) {
        return Optional.ofNullable(metadata().path("annotations").get(key)).map(Json::text);
    }

    public List<String> finalizers() {
        return Json.strings(metadata().path("finalizers"));
    }

    /** The kind and name of the object that controls this Job. */
    public Optional<String> controller() {
        return Json.items(metadata().path("ownerReferences"))
                .filter(owner -> owner.path("controller").asBoolean())
                .map(owner -> Json.text(owner.path("kind")) + " " + Json.text(owner.path("name")))
                .findFirst();
    }

    /** Init containers, then the others. */
    public Stream<JsonNode> containers() {
        return Stream.concat(
                Json.items(podSpec().path("initContainers")),
                Json.items(podSpec().path("containers")));
    }

    public boolean suspended() {
        return spec().path("suspend").asBoolean();
    }

    public boolean indexed() {
        return Json.text(spec().path("completionMode")).equals("Indexed");
    }

    public boolean runsNoPod() {
        return spec().path("completions").asInt(1) == 0;
    }

    /** The name, or its {@code generateName} while it has none. */
    public String nameOrPrefix() {
        return name().isEmpty() ? baseName() : name();
    }

    /** The name, or for a Job whose name the API server or Argo CD makes up, its {@code generateName}. */
    public String baseName() {
        String prefix = Json.text(metadata().path("generateName"));
        String kept = prefix.substring(0, Math.min(prefix.length(), 58));
        boolean madeUp = name().isEmpty()
                || (name().startsWith(kept) && name().length() == kept.length() + 5)
                || (name().startsWith(prefix)
                        && ARGO_CD_SUFFIX
                                .matcher(name().substring(prefix.length()))
                                .matches());
        return madeUp && !prefix.isEmpty() ? prefix : name();
    }

    public boolean terminating() {
        return metadata().hasNonNull("deletionTimestamp");
    }

    /** Whether an earlier update was accepted without its immutable fields, so that the manifest has moved on. */
    public boolean diverged() {
        return annotation(Markers.DIVERGED).isPresent();
    }

    /** Whether Kubernetes' Job controller has yet to take its first look. */
    public boolean awaitsController() {
        return phase() == Phase.ACTIVE && !status().hasNonNull("startTime") && !managedElsewhere();
    }

    /** Whether another controller runs it, perhaps with its pods in another cluster. */
    public boolean managedElsewhere() {
        return !spec().path("managedBy").asText(BUILT_IN_CONTROLLER).equals(BUILT_IN_CONTROLLER);
    }

    public Phase phase() {
        if (condition("Complete").isPresent()) {
            return Phase.COMPLETE;
        }
        if (failure().isPresent()) {
            return Phase.FAILED;
        }
        return suspended() ? Phase.SUSPENDED : Phase.ACTIVE;
    }

    public Optional<Instant> finishedAt() {
        return condition("Complete")
                .or(() -> condition("Failed"))
                .flatMap(c -> Json.time(c.path("lastTransitionTime")));
    }

    /** Whether it has succeeded, and the write that said so is, to the second, its last. Its metadata alone can show that. */
    public boolean unwrittenSinceItsSuccess() {
        List<JsonNode> writes = Json.items(managedFields()).toList();
        Optional<Instant> success = finishedAt()
                .or(() -> writes.stream()
                        .filter(entry -> entry.at("/fieldsV1/f:status").has("f:completionTime"))
                        .findFirst()
                        .flatMap(entry -> Json.time(entry.path("time"))));
        return !terminating()
                && success.isPresent()
                && writes.stream()
                        .filter(entry -> !Json.text(entry.path("subresource")).equals("status"))
                        .flatMap(entry -> Json.time(entry.path("time")).stream())
                        .noneMatch(success.get()::isBefore);
    }

    /** Kubernetes' word for why it failed, such as {@code BackoffLimitExceeded}. */
    public Optional<String> failureReason() {
        return failure().map(condition -> Json.text(condition.path("reason")));
    }

    public Optional<Instant> createdAt() {
        return Json.time(metadata().path("creationTimestamp"));
    }

    /** Whether {@code ttlSecondsAfterFinished} has run out by that time. */
    public boolean expired(Instant time) {
        JsonNode ttl = spec().path("ttlSecondsAfterFinished");
        return ttl.isInt()
                && finishedAt()
                        .filter(end -> !end.plusSeconds(ttl.asInt()).isAfter(time))
                        .isPresent();
    }

    /** Whether the other document is this same Job, and differs at most in its status. */
    public boolean sameButForStatus(Job other) {
        return spec().equals(other.spec())
                && Stream.of("uid", "labels", "annotations", "finalizers", "ownerReferences", "deletionTimestamp")
                        .allMatch(field ->
                                metadata().path(field).equals(other.metadata().path(field)));
    }

    public Job edit(Consumer<ObjectNode> edit) {
        ObjectNode copy = json.deepCopy();
        edit.accept(copy);
        return new Job(copy, argumentsHidden);
    }

    public Job withAnnotation(String key, String value) {
        return editMetadata(metadata -> Json.objectAt(metadata, "annotations").put(key, value));
    }

    public Job withoutAnnotation(String key) {
        return editMetadata(metadata -> Json.remove(metadata.path("annotations"), List.of(key)));
    }

    /** Like {@link #edit}, but shares {@code spec} with this Job, which can be large. */
    public Job editMetadata(Consumer<ObjectNode> edit) {
        return editPart("metadata", edit);
    }

    /** Like {@link #edit}, but shares {@code metadata}, whose {@code managedFields} can be larger still. */
    public Job editSpec(Consumer<ObjectNode> edit) {
        return editPart("spec", edit);
    }

    private Job editPart(String field, Consumer<ObjectNode> edit) {
        ObjectNode copy = Json.object().setAll(json);
        Json.copyField(json, copy, field);
        edit.accept(Json.objectAt(copy, field));
        return new Job(copy, argumentsHidden);
    }

    /** FailureTarget comes first, and stays alone while the pods stop. */
    private Optional<JsonNode> failure() {
        return condition("Failed").or(() -> condition("FailureTarget"));
    }

    private Optional<JsonNode> condition(String type) {
        return Json.items(status().path("conditions"))
                .filter(c -> Json.text(c.path("type")).equals(type)
                        && Json.text(c.path("status")).equals("True"))
                .findFirst();
    }

    /** Leaves out the document, which holds env values. */
    @Override
    public String toString() {
        return namespace() + "/" + name();
    }
}
