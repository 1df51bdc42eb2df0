package dev.rejob.proof.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;

/** Runs a lane's pods, and does to the {@link World} what each would. It reports overlaps and second runs. */
final class SimulatedNode {
    /**
     * How a Job came to be.
     *
     * @param token its rerun token, or empty
     * @param decided whether Rejob was asked about its create, and was well enough to decide
     */
    record Origin(String token, boolean decided) {}

    /** A pod that runs, with what it read as it started. */
    private record Work(JsonNode pod, Origin origin, Database database, int disconnections, AppVersion release) {}

    private final Namespace namespace;
    private final World world;
    private final Story story;
    private final Random random;
    private final boolean once;
    private final Function<String, Origin> origins;
    private final Map<String, Work> running = new LinkedHashMap<>();

    /** The tokens for which a pod has succeeded. Any other stands for a person who asks for a run. */
    private final Set<String> fulfilledTokens = new HashSet<>(Set.of(""));

    /** @param origins by the Job's uid */
    SimulatedNode(
            Namespace namespace,
            World world,
            Story story,
            Random random,
            boolean once,
            Function<String, Origin> origins) {
        this.namespace = namespace;
        this.world = world;
        this.story = story;
        this.random = random;
        this.once = once;
        this.origins = origins;
    }

    boolean busy() {
        return !running.isEmpty() || pods().stream().anyMatch(SimulatedNode::startable);
    }

    /** Starts every pod that waits, as a cluster with room would. */
    void startPods() {
        pods().stream().filter(SimulatedNode::startable).forEach(this::start);
    }

    /** Runs every pod to its end. */
    void finishPods() {
        startPods();
        endPodsThatAreToldToStop();
        List.copyOf(running.values()).forEach(work -> end(work, random.nextInt(5) > 0));
    }

    /** Ends the pod of this Job, and returns whether it succeeded. */
    boolean finish(String jobUid, boolean succeed) {
        for (Work work : running.values()) {
            if (jobUid(work.pod()).equals(jobUid)) {
                return end(work, succeed);
            }
        }
        return false;
    }

    /** Half of them get their work done within the grace period. */
    void endPodsThatAreToldToStop() {
        for (JsonNode pod : pods()) {
            if (terminating(pod) && running.containsKey(name(pod))) {
                end(running.get(name(pod)), random.nextBoolean());
            }
        }
    }

    /** Returns once the Job has a pod, or will get none. */
    void awaitPod(JsonNode job) {
        String uid = job.at("/metadata/uid").asText();
        Wait.until(
                "a pod of " + name(job),
                () -> pods().stream().anyMatch(pod -> jobUid(pod).equals(uid)) || idle(name(job), uid));
    }

    /** Returns once the garbage collector has told the pods of a deleted Job to stop. */
    void awaitCollection(String jobUid) {
        Wait.until(
                "the garbage collector",
                () -> pods().stream().filter(pod -> jobUid(pod).equals(jobUid)).allMatch(SimulatedNode::terminating));
    }

    private void start(JsonNode pod) {
        var binding = Map.of("metadata", Map.of("name", name(pod)), "target", Map.of("kind", "Node", "name", "node-1"));
        // This fails for a pod that has been deleted meanwhile.
        if (!namespace.api().post(path(pod) + "/binding", Trees.of(binding)).succeeded()) {
            return;
        }
        ((ObjectNode) pod).withObject("/spec").put("nodeName", "node-1");
        AppVersion release = new AppVersion(pod.at("/spec/containers/0/image").asText(), world.script());
        Database database = world.database();
        world.notePodStart();
        Work work = new Work(pod, origins.apply(jobUid(pod)), database, database.disconnections, release);
        namespace.kubelet().runPod(pod);
        story.note("pods started", name(pod) + ", " + release);

        // A when-changed Job that is created while Rejob is away, or under a blanket, is not held back, as without
        // Rejob.
        if (running.values().stream()
                .anyMatch(other ->
                        once || (other.origin().decided() && work.origin().decided()))) {
            story.fault("an overlap");
        }
        if (once
                && work.database().seeded
                && fulfilledTokens.contains(work.origin().token())) {
            story.fault("a second run of a once Job");
        }
        work.database().schema = null;
        running.put(name(pod), work);
    }

    /** A migration that fails leaves the schema broken. Seeding is one transaction, so it leaves nothing. */
    private boolean end(Work work, boolean succeed) {
        boolean succeeds = succeed && work.database().disconnections == work.disconnections();
        running.remove(name(work.pod()));
        work.database().schema = succeeds ? work.release() : null;
        if (succeeds) {
            work.database().seeded = true;
            fulfilledTokens.add(work.origin().token());
        }
        JsonNode pod = namespace.kubelet().exitPod(work.pod(), succeeds ? 0 : 1, "");
        String outcome = succeeds ? "pods succeeded" : "pods failed";
        if (terminating(pod)) {
            story.note(outcome + " after being told to stop", name(pod));
            namespace.api().send("DELETE", path(pod), Api.JSON, "{\"gracePeriodSeconds\":0}");
        } else {
            story.note(outcome, name(pod));
            Wait.until(
                    "the Job of " + name(pod) + " to end",
                    () -> idle(pod.at("/metadata/labels/job-name").asText(), jobUid(pod))
                            || !namespace.api().answers(path(pod)));
        }
        return succeeds;
    }

    /** Whether the Job is gone, suspended or finished. */
    private boolean idle(String name, String uid) {
        JsonNode job = namespace.api().get(namespace.jobPath(name)).json();
        return !job.at("/metadata/uid").asText().equals(uid)
                || job.at("/spec/suspend").asBoolean()
                || finished(job);
    }

    static boolean finished(JsonNode job) {
        return Trees.list(job.at("/status/conditions")).stream()
                .anyMatch(condition -> condition.path("type").asText().matches("Complete|Failed"));
    }

    static String name(JsonNode object) {
        return object.at("/metadata/name").asText();
    }

    private List<JsonNode> pods() {
        String unfinished = "fieldSelector=status.phase!%3DSucceeded,status.phase!%3DFailed";
        return namespace.api().list(namespace.path("pods?labelSelector=job-name&" + unfinished));
    }

    private String path(JsonNode pod) {
        return namespace.path("pods/" + name(pod));
    }

    private static boolean startable(JsonNode pod) {
        return !pod.path("spec").has("nodeName") && !terminating(pod);
    }

    static boolean terminating(JsonNode pod) {
        return pod.path("metadata").has("deletionTimestamp");
    }

    private static String jobUid(JsonNode pod) {
        return pod.at("/metadata/labels/controller-uid").asText();
    }
}
