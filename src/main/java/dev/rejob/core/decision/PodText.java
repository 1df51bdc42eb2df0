package dev.rejob.core.decision;

import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Pod;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says what the pod that holds up a change is doing. */
final class PodText {
    private PodText() {}

    /** The words that follow "The Job is running". Empty if none of these pods is running. */
    static String doing(List<Pod> pods) {
        return busy(pods)
                .map(pod -> " (pod " + Text.clip(pod.name(), 80) + ")" + activity(pod))
                .orElse("");
    }

    /** Whether containers run on beside one that has ended or keeps crashing, as an injected proxy does. */
    static boolean outlivesItsWork(List<Pod> pods) {
        return busy(pods)
                .filter(pod ->
                        !pod.activity().ended().isEmpty() || !pod.reason().isEmpty())
                .isPresent();
    }

    private static Optional<Pod> busy(List<Pod> pods) {
        return Stream.concat(pods.stream().filter(Pod::running), pods.stream().filter(Pod::crashLooping))
                .findFirst();
    }

    private static String activity(Pod pod) {
        Pod.Activity activity = pod.activity();
        if (activity.running().isEmpty()) {
            return activity.waiting().isEmpty() ? "" : ": it is in " + Text.clip(activity.waiting(), 40);
        }
        String running = containers(activity.running());
        if (!pod.reason().isEmpty()) {
            return ": one container is in " + Text.clip(pod.reason(), 40) + ", and only " + running + " still at work";
        }
        return activity.ended().isEmpty()
                ? ": " + running + " at work"
                : ": " + containers(activity.ended()) + " done, and only " + running + " left";
    }

    private static String containers(List<String> names) {
        String list = Text.clip(String.join(", ", names), 80);
        return names.size() == 1 ? "container " + list + " is" : "containers " + list + " are";
    }
}
