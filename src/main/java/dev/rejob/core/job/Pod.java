package dev.rejob.core.job;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What Rejob needs to know of one of a Job's pods. */
public record Pod(String name, State state, boolean terminating, String reason, List<Exit> exits, Activity activity) {
    private static final String CRASH_LOOP = "CrashLoopBackOff";

    /** Waiting reasons that no amount of waiting cures. */
    private static final Set<String> STUCK_REASONS = Set.of(
            "ErrImagePull",
            "ImagePullBackOff",
            "ErrImageNeverPull",
            "InvalidImageName",
            "CreateContainerConfigError",
            "CreateContainerError",
            "RunContainerError",
            CRASH_LOOP);

    public enum State {
        /** Not on a node yet. */
        QUEUED,
        /** Cannot be scheduled, cannot start a container, or waits to restart one that has crashed. */
        STUCK,
        /** Doing its work, or about to. */
        RUNNING,
        SUCCEEDED,
        FAILED;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** How a container ended. The message is the container's own, so it must be redacted before it is shown. */
    public record Exit(String container, int code, String reason, String message) {}

    /**
     * What the containers are doing, by name.
     *
     * @param ended those that have done their work, init containers aside
     * @param waiting why a container has not started, or empty
     * @param message Kubernetes' sentence on why the pod cannot start, which may quote the Job; or empty
     */
    public record Activity(List<String> running, List<String> ended, String waiting, String message) {
        public static final Activity UNKNOWN = new Activity(List.of(), List.of(), "", "");
    }

    public Pod(String name, State state, boolean terminating, String reason, List<Exit> exits) {
        this(name, state, terminating, reason, exits, Activity.UNKNOWN);
    }

    public static Pod of(JsonNode pod) {
        List<JsonNode> statuses = Stream.of("initContainerStatuses", "containerStatuses")
                .flatMap(field -> Json.items(pod.path("status").path(field)))
                .toList();
        Optional<String> obstacle = obstacle(pod, statuses);
        return new Pod(
                Json.text(pod.at("/metadata/name")),
                state(pod, statuses, obstacle.isPresent()),
                pod.path("metadata").hasNonNull("deletionTimestamp"),
                obstacle.orElse(""),
                statuses.stream().flatMap(Pod::exit).toList(),
                new Activity(
                        named(statuses.stream(), "running"),
                        named(Json.items(pod.at("/status/containerStatuses")), "terminated"),
                        statuses.stream()
                                .map(status -> waitingReason(pod, status))
                                .filter(reason -> !reason.isEmpty())
                                .findFirst()
                                .orElse(""),
                        Stream.concat(
                                        statuses.stream().map(status -> status.at("/state/waiting")),
                                        Json.items(pod.at("/status/conditions")))
                                .filter(state -> obstacle.equals(Optional.of(Json.text(state.path("reason")))))
                                .map(state -> Json.text(state.path("message")))
                                .findFirst()
                                .orElse("")));
    }

    public boolean running() {
        return state == State.RUNNING;
    }

    /** Whether it has run, has crashed, and is to be started again. */
    public boolean crashLooping() {
        return state == State.STUCK && reason.equals(CRASH_LOOP);
    }

    public boolean cannotStart() {
        return state == State.STUCK && !crashLooping();
    }

    /** Whether it runs now or could still start. A kubelet starts nothing in a pod that is being deleted. */
    public boolean mayRun() {
        return running() || (!terminating && (state == State.QUEUED || state == State.STUCK));
    }

    private static State state(JsonNode pod, List<JsonNode> statuses, boolean blocked) {
        String phase = Json.text(pod.at("/status/phase"));
        if (phase.equals("Succeeded")) {
            return State.SUCCEEDED;
        }
        if (phase.equals("Failed")) {
            return State.FAILED;
        }
        if (blocked && !working(pod, statuses)) {
            return State.STUCK;
        }
        return phase.equals("Running") || pod.path("spec").hasNonNull("nodeName") ? State.RUNNING : State.QUEUED;
    }

    /** Whether a container runs that is not a sidecar. Sidecars run happily beside a container that cannot start. */
    private static boolean working(JsonNode pod, List<JsonNode> statuses) {
        List<JsonNode> sidecars = Json.items(pod.at("/spec/initContainers"))
                .filter(container -> Json.text(container.path("restartPolicy")).equals("Always"))
                .map(container -> container.path("name"))
                .toList();
        return statuses.stream()
                .anyMatch(status -> status.path("state").has("running") && !sidecars.contains(status.path("name")));
    }

    private static Optional<String> obstacle(JsonNode pod, List<JsonNode> statuses) {
        Stream<String> waiting =
                statuses.stream().map(status -> waitingReason(pod, status)).filter(STUCK_REASONS::contains);
        Stream<String> scheduling = Json.items(pod.at("/status/conditions"))
                .map(condition -> Json.text(condition.path("reason")))
                .filter("Unschedulable"::equals);
        return Stream.concat(waiting, scheduling).findFirst();
    }

    /** Between a crash and its back-off, the kubelet shows a container as terminated. */
    private static String waitingReason(JsonNode pod, JsonNode status) {
        boolean restarts = Json.text(pod.at("/spec/restartPolicy")).equals("OnFailure");
        return restarts && status.at("/state/terminated/exitCode").asInt() != 0
                ? CRASH_LOOP
                : Json.text(status.at("/state/waiting/reason"));
    }

    private static List<String> named(Stream<JsonNode> statuses, String state) {
        return statuses.filter(status -> status.path("state").has(state))
                .map(status -> Json.text(status.path("name")))
                .toList();
    }

    private static Stream<Exit> exit(JsonNode status) {
        return Stream.of(status.at("/state/terminated"), status.at("/lastState/terminated"))
                .filter(JsonNode::isObject)
                .limit(1)
                .map(end -> new Exit(
                        Json.text(status.path("name")),
                        end.path("exitCode").asInt(),
                        Json.text(end.path("reason")),
                        Json.text(end.path("message"))));
    }
}
