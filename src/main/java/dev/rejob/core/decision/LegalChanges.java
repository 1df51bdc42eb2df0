package dev.rejob.core.decision;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.diff.Change;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.SpecFields;
import java.util.Set;
import java.util.stream.Stream;

/** The changes to immutable fields that Kubernetes accepts all the same. Only the API server knows for certain. */
public final class LegalChanges {
    private static final Set<String> SCHEDULING = Set.of("nodeSelector", "tolerations", "schedulingGates");
    private static final String GANG_SIZE = "scheduling.schedulingPolicy.gang.minCount";

    private LegalChanges() {}

    /** Whether the API server has to be asked. */
    static boolean possiblyLegal(Diff diff) {
        Job live = diff.before();
        return live.suspended()
                || (live.indexed() && diff.touches("completions"))
                || diff.changes().stream().allMatch(change -> SpecFields.unknown(change.field()));
    }

    /** Whether some version accepts every change. The registration's guards leave exactly these to the server. */
    static boolean onSomeVersion(Diff diff) {
        return diff.changes().stream()
                .allMatch(change -> resizes(change, diff)
                        || place(change).equals(GANG_SIZE)
                        || (diff.before().suspended() && (schedules(change) || setsResources(change))));
    }

    /** What Kubernetes 1.30 to 1.34 would answer, for when no API server can be asked. */
    public static Facts.DryRun guess(Job live, Job incoming) {
        Diff diff = Diff.between(live, incoming);
        boolean queued = live.suspended() && !live.status().hasNonNull("startTime");
        // A server drops a field that it does not know.
        boolean legal = diff.changes().stream()
                .allMatch(change ->
                        resizes(change, diff) || (queued && schedules(change)) || SpecFields.unknown(change.field()));
        return new Facts.DryRun(legal ? Facts.DryRun.Result.ACCEPTED : Facts.DryRun.Result.IMMUTABLE, "");
    }

    private static boolean resizes(Change change, Diff diff) {
        JsonNode spec = diff.after().spec();
        return change.field().equals("completions")
                && diff.before().indexed()
                && spec.path("completions").equals(spec.path("parallelism"));
    }

    private static boolean schedules(Change change) {
        return change.isLabel()
                || change.isAnnotation()
                || SCHEDULING.contains(podField(change))
                || placesByNode(change);
    }

    /** The affinity may come or go as a whole. */
    private static boolean placesByNode(Change change) {
        return place(change).startsWith("template.spec.affinity.nodeAffinity")
                || (place(change).equals("template.spec.affinity")
                        && Stream.of(change.before(), change.after())
                                .flatMap(JsonNode::propertyStream)
                                .allMatch(part -> part.getKey().equals("nodeAffinity")));
    }

    private static boolean setsResources(Change change) {
        return change.isInContainer() && change.path().get(4).name().equals("resources");
    }

    private static String place(Change change) {
        return change.path().stream().map(Change.Step::name).collect(joining("."));
    }

    private static String podField(Change change) {
        return change.field().equals("template") && change.path().size() > 2
                ? change.path().get(2).name()
                : "";
    }
}
