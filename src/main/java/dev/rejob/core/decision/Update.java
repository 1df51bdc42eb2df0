package dev.rejob.core.decision;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.job.FreshJob;
import dev.rejob.core.job.Generated;
import dev.rejob.core.job.Interruption;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.job.SpecFields;
import dev.rejob.core.job.Ticket;
import dev.rejob.core.policy.Keys;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Subject;
import dev.rejob.core.run.RunToken;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A request to update a Job, as admission sees it.
 *
 * @param live the Job that the API server applied the request to, which may be a stale copy
 * @param sent what the request would make of it
 * @param diff between the two, which nearly every step asks for
 * @param version the resourceVersion that the request counts as naming, or empty
 */
public record Update(Job live, Job sent, Requester requester, boolean dryRun, Diff diff, String version)
        implements StartRequest {
    /** Mutable fields that are valid only together with an immutable one. */
    private static final Map<String, List<String>> DEPENDENT_FIELDS = Map.of(
            "selector", List.of("manualSelector"),
            "podFailurePolicy", List.of("podReplacementPolicy"),
            "backoffLimitPerIndex", List.of("maxFailedIndexes", "backoffLimit"),
            "completions", List.of("maxFailedIndexes"));

    public Update(Job live, Job sent, Requester requester, boolean dryRun) {
        this(live, sent, requester, dryRun, Diff.between(live, marked(live, sent)), sent.resourceVersion());
    }

    @Override
    public Job job() {
        return live;
    }

    @Override
    public Trigger trigger() {
        return Trigger.UPDATE;
    }

    /** The sent Job, skipped exactly if the live one is, whatever the request does to the mark. */
    Job marked() {
        return marked(live, sent);
    }

    private static Job marked(Job live, Job sent) {
        return SkipMark.on(live)
                ? sent.withAnnotation(
                        Markers.SKIPPED, live.annotation(Markers.SKIPPED).orElseThrow())
                : SkipMark.undo(sent);
    }

    /** The token that asks for another run, as far as the two Jobs tell. */
    public Optional<RunToken> changedToken() {
        return RunToken.fresh(sent, RunToken.allOn(live), live.phase() == Job.Phase.FAILED);
    }

    /** Whether it neither changes an immutable field nor asks for a run. */
    public boolean harmless() {
        return diff().isEmpty() && changedToken().isEmpty();
    }

    /** What is to be stored if it is harmless. A skipped Job cannot take back the values that its manifest spells out. */
    Job passed() {
        return SkipMark.on(live) ? mutablePart() : incoming();
    }

    /** Whether the client sent a whole manifest. A patched Job has inherited its uid. */
    public boolean wholeManifest() {
        return sent.uid().isEmpty();
    }

    /** Whether the request names a version of the Job other than the live one, and so is bound to conflict. */
    boolean stale() {
        return !version.isEmpty()
                && !version.equals(live.resourceVersion())
                && Interruption.on(live)
                        .filter(mark -> mark.resourceVersion().equals(version))
                        .isEmpty();
    }

    /** Whether it takes a finalizer off a Job that is being deleted. Nothing may stand in the way of that. */
    boolean releasesFinalizer() {
        return live.terminating() && !sent.finalizers().containsAll(live.finalizers());
    }

    /**
     * The incoming Job without the fields that the server dropped from it in a dry run, as it does those behind a closed
     * feature gate. It drops them only after admission, so a guard would take them for a change.
     */
    Job incomingAs(Job accepted) {
        return incoming().editSpec(spec -> retain(spec, accepted.spec()));
    }

    private static void retain(JsonNode node, JsonNode model) {
        if (node instanceof ObjectNode object && model.isObject()) {
            object.properties().removeIf(field -> !model.has(field.getKey()));
            object.properties().forEach(field -> retain(field.getValue(), model.path(field.getKey())));
        } else if (node.isArray() && node.size() == model.size()) {
            for (int i = 0; i < node.size(); i++) {
                retain(node.path(i), model.path(i));
            }
        }
    }

    /**
     * The sent Job, completed with what a whole manifest cannot know of: the generated selector and labels, and
     * settings that were given to the live Job with {@code kubectl annotate}.
     */
    public Job incoming() {
        Job restored = withLiveAnnotations(Generated.restore(marked(), live), List.of(Markers.STAMP));
        if (!version.equals(sent.resourceVersion())) {
            restored = restored.editMetadata(metadata -> metadata.put("resourceVersion", version));
        }
        if (restored.annotation(Markers.PLAN).isPresent()) {
            restored = restored.withoutAnnotation(Markers.PLAN);
        }
        return wholeManifest() && !sent.spec().has("selector") ? withLiveAnnotations(restored, Keys.ALL) : restored;
    }

    /** The incoming Job with the live one's immutable fields: all that Kubernetes will take of the update. */
    public Job mutablePart() {
        return incoming().editSpec(spec -> {
            SpecFields.immutableIn(live, sent).forEach(field -> Json.copyField(live.spec(), spec, field));
            DEPENDENT_FIELDS.forEach((field, dependents) -> {
                if (diff.touches(field) || (field.equals("completions") && SkipMark.on(live))) {
                    dependents.forEach(dependent -> Json.copyField(live.spec(), spec, dependent));
                }
            });
        });
    }

    /** The Job to create in the live one's place. */
    @Override
    public Job fresh() {
        return FreshJob.of(incoming(), live);
    }

    public Update hidingArguments(boolean hidden) {
        if (!hidden) {
            return this;
        }
        return new Update(
                live.hidingArguments(true),
                sent.hidingArguments(true),
                requester,
                dryRun,
                diff.hidingArguments(),
                version);
    }

    @Override
    public Update asDryRun() {
        return new Update(live, sent, requester, true, diff, version);
    }

    /** As if it had named the live Job's version. */
    Update atLiveVersion() {
        return new Update(live, sent, requester, dryRun, diff, live.resourceVersion());
    }

    /** The live Job's ticket, if it is valid and this requester's. */
    Optional<Ticket> ownTicket(Instant now) {
        return Ticket.validOn(live, now).filter(ticket -> ticket.heldBy(requester.name()));
    }

    /** The Job, given those of these annotations that it lacks and the live Job has. */
    Job withLiveAnnotations(Job job, List<String> keys) {
        Job result = job;
        for (String key : keys) {
            Optional<String> value = live.annotation(key);
            if (value.isPresent() && job.annotation(key).isEmpty()) {
                result = result.withAnnotation(key, value.get());
            }
        }
        return result;
    }

    /** What policy is matched against. An annotation counts if the sent Job has it, or else the live one. */
    @Override
    public Subject subject(Map<String, String> namespaceLabels) {
        Map<String, String> annotations = live.annotations();
        annotations.putAll(sent.annotations());
        return new Subject(
                Subject.JOB, live.namespace(), live.name(), sent.labels(), annotations, namespaceLabels, requester);
    }
}
