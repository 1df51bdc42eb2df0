package dev.rejob.core.decision;

import dev.rejob.core.diff.Diff;
import dev.rejob.core.diff.DiffText;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Interruption;
import dev.rejob.core.job.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** The texts that people read: the consequence first, then the changes, then the way out. */
public record FailureText(Job job, Instant now) {
    /** Clients put up to 250 characters of their own in front, and the whole should stay under 1,000. */
    private static final int LENGTH = 700;

    /** What the changes get however long the rest is. */
    private static final int LEAST_FOR_CHANGES = 180;

    /** What follows the field's name in a 422. It opens with Kubernetes' own words, which tools and people search for. */
    public String rejection(Finding finding, Optional<Obstacle> obstacle) {
        String waysOut = obstacle.map(cause -> cause.causeForRequester() + "\n" + cause.remedy())
                .orElseGet(() -> Advice.waysOut(job, finding));
        return compose(
                "field is immutable. The Job (" + state() + ") is untouched.",
                finding.diff(),
                waysOut + " Policy: " + finding.policy() + ".");
    }

    public String refusal(Finding finding, Obstacle obstacle, boolean justSuspended) {
        String consequence = justSuspended || Interruption.on(job).isPresent()
                ? "It has not been replaced."
                : "It is untouched (" + state() + ").";
        return compose(
                "Job \"" + name() + "\" was not changed. " + obstacle.causeForRequester() + " " + consequence,
                finding.diff(),
                obstacle.remedy() + (obstacle.remedy().endsWith(".") ? " " : "\n") + "Policy: " + finding.policy()
                        + ".");
    }

    /** The text for a request that got no decision, so that its policy is not known. */
    public String failure(Diff diff, Obstacle obstacle) {
        return compose("Job \"" + name() + "\": " + obstacle.cause(), diff, obstacle.remedy());
    }

    /**
     * For a swap that broke off after its delete. The API server looks for the Job once more after a denial, and if it
     * finds none, sends its own "not found" in the denial's place. Warnings get through all the same.
     */
    public Answer unfinished(Diff diff, String redactedCause) {
        return Answer.Denied.forbidden(failure(diff, Obstacle.unfinished(job, redactedCause)))
                .withWarning("Job \"" + name()
                        + "\" may be missing: Rejob deleted it for this change, and did not get to create the new one.")
                .withWarning("The cause: " + redactedCause)
                .withWarning("Both Jobs are backed up. Deploy again, or run: " + Advice.rejob("restore", job));
    }

    private String state() {
        Job.Phase phase = job.phase();
        Optional<Instant> end = job.finishedAt();
        Optional<String> age = end.or(job::createdAt).map(time -> Text.age(Duration.between(time, now)));
        return phase
                + age.map(text -> ", " + text + (end.isPresent() ? " ago" : " old"))
                        .orElse("");
    }

    private String name() {
        return Text.clip(job.name(), 63);
    }

    private static String compose(String head, Diff diff, String foot) {
        int room = Math.max(LEAST_FOR_CHANGES, LENGTH - head.length() - foot.length());
        return head + "\n" + new DiffText(diff).block(room) + foot;
    }
}
