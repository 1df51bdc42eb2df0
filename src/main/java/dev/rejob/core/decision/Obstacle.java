package dev.rejob.core.decision;

import dev.rejob.core.diff.Redactor;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Divergence;
import dev.rejob.core.job.GitOpsTool;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.Pod;
import dev.rejob.core.policy.Keys;
import dev.rejob.core.policy.Mode;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.WhenRunning;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/**
 * Why a change is not made, and the way out.
 *
 * @param cause whole sentences, without any value of a command or an argument
 * @param remedy whole sentences or commands, one to a line
 * @param causeForRequester the same cause, in which a quoted error has only its secrets masked
 */
public record Obstacle(String cause, String remedy, String causeForRequester) {
    /** Room for a quoted error, such that the whole answer stays near 1,000 characters. */
    private static final int QUOTE = 360;

    private static final String AGAIN = "Deploy again.";

    static final Obstacle STALE = new Obstacle(
            "The request names a resourceVersion that is not the Job's current one.",
            "Leave metadata.resourceVersion out, or read the Job again.");
    static final Obstacle TERMINATING = new Obstacle("The Job is being deleted.", "Deploy again when it is gone.");
    static final Obstacle READ_ONLY = new Obstacle(
            "Rejob is read-only, and so cannot replace the Job.",
            "Set Rejob's chart value readOnly to false, or delete the Job. Then deploy again.");

    static final Obstacle NAMESPACE_ENDING =
            new Obstacle("The namespace is being deleted, so no Job can be created in it.", "Deploy elsewhere.");

    static final Obstacle NOT_STARTED = new Obstacle("The Job controller has not yet seen the Job.", AGAIN);

    public static final Obstacle BUSY = new Obstacle("Another request is replacing the Job.", AGAIN);

    public static final Obstacle TOO_LARGE = new Obstacle(
            "The two Jobs, compressed, exceed the 1 MiB that a backup can hold, and Rejob deletes no Job without one.",
            "Move large scripts or data into a ConfigMap, or delete the Job and deploy again.");

    public static final Obstacle OUT_OF_TIME = new Obstacle(
            "Too little of the request's time was left to replace the Job safely.",
            "Deploy again, with a longer request timeout if you set one.");

    public Obstacle(String cause, String remedy) {
        this(cause, remedy, cause);
    }

    /** An obstacle around an error from the API server, which may quote the Jobs that the redactor knows. */
    public static Obstacle quoting(Function<String, Obstacle> wording, String error, Redactor redactor) {
        Obstacle reported = wording.apply(redactor.report(error));
        return new Obstacle(reported.cause, reported.remedy, wording.apply(redactor.message(error)).cause);
    }

    public static Obstacle mistyped(List<String> problems) {
        return new Obstacle(Text.clip(String.join(" ", problems), QUOTE), "Correct the setting, then deploy again.");
    }

    static Obstacle protectedJob(Job job, Finding finding) {
        return new Obstacle("The Job is protected, and this change needs a new one.", Advice.waysOut(job, finding));
    }

    static Obstacle lifted(Job job, Settings before, Mode now) {
        return new Obstacle(
                "One update cannot both lift %s (%s) and change the Job.".formatted(before.meant(), before.origin()),
                before.origin().annotation()
                        ? "Lift it first:  " + Advice.annotateCommand(job, Keys.ON_CHANGE, now.toString())
                                + "\nThen deploy again."
                        : "Change the policy in an update of its own, then deploy again.");
    }

    static Obstacle keptButBroken(Job job, String fault, boolean ranOnce) {
        String when =
                ranOnce ? "An earlier run has succeeded. To have this one skipped:  " : "If it is safe to run again:  ";
        return new Obstacle(
                "The Job is to be kept, but " + fault + ", and keeping it would swallow this change.",
                when + Advice.kubectl(job, "delete") + "\nThen deploy again.");
    }

    public static Obstacle noRight(Requester requester, String verb) {
        return new Obstacle(
                "Replacing the Job takes the right to %s it, which user \"%s\" lacks."
                        .formatted(verb, Text.clip(requester.name(), 120)),
                "Deploy as a user who may create and delete Jobs in this namespace.");
    }

    static Obstacle owned(String owner) {
        return new Obstacle(
                "The Job is controlled by " + Text.clip(owner, 120) + ", so Rejob does not replace it.",
                "Make the change in its owner, or have a policy rule say replaceOwned: true.");
    }

    static Obstacle deleteGuarded(Job job) {
        return new Obstacle(
                "The Job is guarded against deletion, so it cannot be replaced.",
                "To lift the guard:  " + Advice.kubectl(job, "annotate") + " " + Keys.GUARD_DELETE + "-\n"
                        + GitOpsTool.of(job)
                                .map(tool -> "Take it out of the manifest too, or " + tool + " puts it back. ")
                                .orElse("")
                        + "Then deploy again.");
    }

    static Obstacle finalizers(List<String> finalizers) {
        return new Obstacle(
                "The finalizer " + Text.clip(String.join(", ", finalizers), 160)
                        + " would keep the Job's name taken after a delete.",
                "Have the finalizer removed, then deploy again.");
    }

    public static Obstacle diverged(Job job) {
        List<String> removed = Divergence.on(job).map(Divergence::removed).orElse(List.of());
        String delete = "Delete it:  " + Advice.kubectl(job, "delete");
        if (removed.isEmpty()) {
            return new Obstacle(
                    "An earlier change was accepted without being applied, so a Job built from this one could bring back"
                            + " fields that the manifest has dropped.",
                    delete + "\nThen deploy again.");
        }
        return new Obstacle(
                "A change that was accepted without being applied removed %s, so a Job built from this one could bring back fields that the manifest has dropped."
                        .formatted(Text.clip(String.join("; ", removed), 160)),
                delete + "\nOr let them come back:  " + Advice.kubectl(job, "annotate") + " " + Markers.DIVERGED
                        + "-\nThen deploy again.");
    }

    static Obstacle overtaken(Duration waited) {
        return new Obstacle(
                "This deploy has waited " + Text.age(waited)
                        + " for its turn, and a later one has got in meanwhile. Going on would undo that one.",
                "If this is the version that you want, deploy it again.");
    }

    static Obstacle looping(SwapLimits limits) {
        return new Obstacle(
                "The Job has been replaced %s within %s, which looks like a loop."
                        .formatted(Text.count(limits.swaps(), "time"), Text.age(limits.window())),
                "Look for a value that differs on every deploy, or two tools that fight over the Job."
                        + " Swaps resume as the earlier ones age.");
    }

    static Obstacle justReplaced(Duration left) {
        return new Obstacle(
                "The Job was replaced a moment ago at this user's request, and this change would replace it again."
                        + " A JSON patch that removes by index has that effect.",
                "Check the Job. If it still needs this change, deploy again in " + Text.age(left.plusSeconds(1)) + ".");
    }

    public static Obstacle invalid(String redactedMessage) {
        return new Obstacle(
                "The new Job would not be accepted: " + quote(redactedMessage), "Correct it, then deploy again.");
    }

    public static Obstacle denied(String redactedMessage) {
        return new Obstacle(
                "Rejob was not able to replace the Job: " + quote(redactedMessage),
                "Deploy again, or ask whoever runs Rejob.");
    }

    public static Obstacle createDenied(String redactedMessage) {
        return new Obstacle(
                "The new Job would not be accepted from Rejob's own service account, which creates it: "
                        + quote(redactedMessage),
                "If that is about the Job, correct it. If it is about the account, have it allowed, or delete the Job. Then deploy again.");
    }

    public static Obstacle ticketDenied(String redactedMessage) {
        return new Obstacle(
                "The new Job would not be accepted with the annotation " + Markers.TICKET
                        + ", which Rejob creates it with: " + quote(redactedMessage),
                "Have that annotation allowed on Jobs, or delete the Job. Then deploy again.");
    }

    public static Obstacle overQuota(String redactedMessage) {
        return new Obstacle(
                "Even without the old Job there would be no room for the new one: " + quote(redactedMessage),
                "Raise the quota or delete other Jobs, then deploy again.");
    }

    public static Obstacle running(Job job, List<Pod> pods) {
        return new Obstacle("The Job is running" + PodText.doing(pods) + ".", whileRunning(job, pods));
    }

    private static String whileRunning(Job job, List<Pod> pods) {
        return (PodText.outlivesItsWork(pods)
                        ? "That may never end by itself."
                        : "Deploy again once the pod has ended.")
                + "\nTo stop it for a change:  "
                + Advice.annotate(job, Keys.WHEN_RUNNING, WhenRunning.INTERRUPT.toString())
                + Advice.inManifest(job).orElse("");
    }

    static Obstacle stillRunning(Job job, List<Pod> pods, Duration patience) {
        return new Obstacle(
                "The Job is still running%s. kubectl and Helm wait about %s for it."
                        .formatted(PodText.doing(pods), Text.age(patience)),
                whileRunning(job, pods));
    }

    static Obstacle stopping(List<Pod> pods) {
        return new Obstacle(
                "The Job was told to stop, but is still running" + PodText.doing(pods) + ".",
                "Deploy again. Unless you do, an interrupted Job is resumed.");
    }

    /** The one obstacle after which the Job is not as it was. */
    public static Obstacle unfinished(Job job, String redactedCause) {
        return new Obstacle(
                "the old Job may be gone, and the new one is not known to exist: " + quote(redactedCause),
                "Both are backed up. Deploy again, or run:  " + Advice.rejob("restore", job));
    }

    private static String quote(String message) {
        String text = Text.clip(message, QUOTE);
        return text.endsWith(".") ? text : text + ".";
    }
}
