package dev.rejob.core.decision;

import dev.rejob.core.diff.Text;
import dev.rejob.core.job.HookEvents;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.Pod;
import dev.rejob.core.policy.Keys;
import dev.rejob.core.policy.Mode;
import dev.rejob.core.policy.RunSettings;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunToken;
import java.util.List;
import java.util.Optional;

/** Why run memory stands in the way of a request, and the way out. */
public final class RunObstacles {
    private static final String FORCE = "If it is safe to run again, give --force.";

    static final Obstacle NO_ROOM_FOR_STAMP = new Obstacle(
            "It is to run once, and its annotations are too near their limit of 256 KiB to take " + Markers.STAMP + ".",
            "Shorten them, or apply it with --server-side, which keeps no copy of the manifest among them. Then deploy again.");
    static final Obstacle NOTHING_TO_RESTORE =
            new Obstacle("It exists, so there is nothing to restore.", "To run it again, use rejob rerun.");
    static final Obstacle LEFT_RUNNING = new Obstacle("The Job is running, and its when-running is reject.", "");
    static final Obstacle EXPIRED = new Obstacle("Its time to live is over.", "");
    static final Obstacle HOOK = new Obstacle("It is a hook, which only its own deploy starts.", "");
    static final Obstacle STARTING = new Obstacle("Another Job under its run key is being created.", "Deploy again.");
    public static final Obstacle CONTENDED =
            new Obstacle("Too many requests under its run key have come at once.", "Deploy again.");
    static final Obstacle STOPPING = new Obstacle(
            "An earlier run was told to stop, and its pods have not yet.",
            "Deploy again. Unless you do, that Job is resumed.");

    private RunObstacles() {}

    /** What the policy has against the token. */
    static Optional<Obstacle> against(RunToken token, Settings settings) {
        boolean enforcedOnce = settings.run().once() && settings.run().origin().enforced() && token == RunToken.RERUN;
        boolean guarded = settings.meant() == Mode.PROTECT
                || (settings.meant() == Mode.KEEP && settings.origin().enforced());
        if (!enforcedOnce && !guarded) {
            return Optional.empty();
        }
        String policy = guarded
                ? settings.meant() + " (" + settings.origin() + ")"
                : settings.run().describe();
        return Optional.of(new Obstacle(
                "It has %s, but %s allows no other run.".formatted(token, policy),
                "Put the token back, or have the policy changed first. Then deploy again."));
    }

    static Obstacle lifted(RunSettings before) {
        return new Obstacle(
                "One update cannot both lift %s and run the Job again.".formatted(before.describe()),
                "Change that setting, or the run key, in a deploy of its own. Then deploy again.");
    }

    /** The doubt is a sentence. */
    static Obstacle inDoubt(RunKey key, String doubt) {
        return new Obstacle(
                "It is to run once, and may have run already. " + doubt,
                "To have it run:  " + Advice.rejob("forget", key) + "\n" + hasRun(key));
    }

    static Obstacle copied(RunKey key) {
        return new Obstacle(
                "It is to run once, and is a copy of a Job that may have run already, as from a backup. Rejob has no JobRun of that Job.",
                "To have it run, create it from its own manifest, which lacks the annotations %s and %s.\n%s"
                        .formatted(Markers.STAMP, Markers.SKIPPED, hasRun(key)));
    }

    private static String hasRun(RunKey key) {
        return "If its work is done:  " + Advice.rejob("remember", key) + "\nThen deploy again.";
    }

    static Obstacle cannotSkip(RunKey key, String why) {
        return new Obstacle(
                "It has had its one run, and cannot be skipped: " + why + ".",
                "Leave the Job out of the deploy. To have it run again:  " + Advice.rejob("forget", key)
                        + "\nThen deploy again.");
    }

    static Obstacle guarded(Settings settings) {
        return new Obstacle(
                "It is meant to run once: its policy is %s (%s).".formatted(settings.mode(), settings.origin()), FORCE);
    }

    static Obstacle ranOnce(Settings settings) {
        String policy = settings.run().describe();
        return new Obstacle("It is meant to run once, and has: its policy is " + policy + ".", FORCE);
    }

    static Obstacle notRecreated(Settings settings) {
        return new Obstacle("Its policy is %s (%s).".formatted(settings.mode(), settings.origin()), "");
    }

    static Obstacle nameTaken(Job job) {
        String way = HookEvents.in(job.annotations()).any()
                ? "An earlier deploy has left this hook behind. Add before-hook-creation to its delete policy, or delete it:  "
                : "To create it anew, delete it first:  ";
        return new Obstacle("Kubernetes would refuse it without Rejob too.", way + Advice.kubectl(job, "delete"));
    }

    static Obstacle survivor(Pod pod) {
        return new Obstacle(
                "Pod " + Text.clip(pod.name(), 80) + " of the old Job is still running, or may yet start.",
                "Try again when it has stopped.");
    }

    static Obstacle notFinished(Job job) {
        String cause = job.phase().finished()
                ? "Its pods have not stopped yet."
                : "It has not finished (" + job.phase() + ").";
        return new Obstacle(cause, "");
    }

    static Obstacle running(RunFacts.EarlierRun earlier, boolean interruptWouldHelp) {
        List<Pod> pods = earlier.pods();
        String doing = pods.stream().anyMatch(Pod::running)
                ? "is still running" + PodText.doing(pods)
                : pods.stream()
                        .filter(Pod::mayRun)
                        .findFirst()
                        .map(pod -> "has a pod that may yet start (" + Text.clip(pod.name(), 80) + ")")
                        .orElse("has not finished");
        return new Obstacle(
                "An earlier run, of Job \"%s\", %s."
                        .formatted(Text.clip(earlier.run().job(), 63), doing),
                earlier.job().isEmpty()
                        ? "That Job is gone. Deploy again once its pods have ended, or delete them."
                        : "Deploy again once it has ended, or delete it and its pods."
                                + (interruptWouldHelp
                                        ? " To have it stopped for a change, put " + Keys.WHEN_RUNNING
                                                + ": interrupt in the manifest."
                                        : ""));
    }

    public static Obstacle unreadable(String cause) {
        return new Obstacle(
                "Rejob could not look up or record the Job's runs: " + Text.clip(cause, 360),
                "Deploy again, or ask whoever runs Rejob.");
    }
}
