package dev.rejob.core.decision;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rejob.core.diff.Change;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.diff.ImageName;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.GitOpsTool;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.Keys;
import dev.rejob.core.policy.Mode;
import dev.rejob.core.policy.Origin;
import dev.rejob.core.policy.RunMode;
import dev.rejob.core.policy.RunSettings;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.RunKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Commands that work when pasted into a shell, and lines that do in a manifest. */
public final class Advice {
    private static final int MOST_LABELS = 5;

    private Advice() {}

    /** How to get a rejected change through. */
    public static String waysOut(Job job, Finding finding) {
        Settings settings = finding.settings();
        if (job.controller().isPresent() && !settings.replaceOwned()) {
            Obstacle owned = Obstacle.owned(job.controller().get());
            return owned.cause() + " " + owned.remedy();
        }
        if (settings.origin().enforced()) {
            return "No annotation overrides this policy. Give the Job a new name, or ask whoever runs Rejob.";
        }
        StringBuilder text = new StringBuilder();
        if (settings.run().exemptAs(RunSettings.Exemption.BLANKET_OTHER)
                && settings.origin().equals(Origin.DEFAULT)) {
            text.append("Its name is not that of a set-up Job, so ")
                    .append(settings.run().describe())
                    .append(" does not replace it.\n");
        }
        ignorable(finding.diff())
                .ifPresent(value -> text.append("To ignore such changes:     ")
                        .append(annotate(job, Keys.IGNORE_CHANGES, withPresent(job, value)))
                        .append('\n'));
        boolean expires = job.spec().hasNonNull("ttlSecondsAfterFinished")
                && !settings.run().remembers()
                && job.controller().isEmpty();
        if (expires
                && ImageName.movingIn(job, settings.ignoreChanges()).findAny().isEmpty()
                && !settings.origin().annotation()) {
            text.append("Its TTL makes any later deploy run it again. To run it only on change, put in its manifest:  ")
                    .append(manifestLine(Keys.RUN, RunMode.WHEN_CHANGED.toString()))
                    .append('\n');
        }
        // Under once, recreate keeps a Job that has succeeded.
        boolean ranOnce = settings.run().once() && job.phase() == Job.Phase.COMPLETE;
        Optional<Obstacle> undeletable = Safeguards.against(job, settings, Instant.MAX);
        List<String> ways = new ArrayList<>();
        if (undeletable.isPresent()) {
            ways.add(undeletable.get().cause());
        } else if (!ranOnce) {
            ways.add("To run it again on change:  " + annotate(job, Keys.ON_CHANGE, Mode.RECREATE.toString()));
        }
        // A failed Job is never kept.
        if (job.phase() != Job.Phase.FAILED) {
            String keep = annotate(job, Keys.ON_CHANGE, Mode.KEEP.toString());
            ways.add((expires ? "To keep it until its TTL:   " : "To keep the Job as it is:   ") + keep);
        }
        String line = manifestLine(
                Keys.ON_CHANGE, (undeletable.isPresent() || ranOnce ? Mode.KEEP : Mode.RECREATE).toString());
        String where = settings.origin().annotation()
                ? "\nIf the manifest sets the annotation, change it there too:  " + line
                : "\nOr in the Job's manifest:   " + line;
        if (undeletable.isPresent() && job.phase() == Job.Phase.FAILED) {
            return text + undeletable.get().cause() + "\n" + undeletable.get().remedy();
        }
        return text + String.join("\n", ways) + inManifest(job).orElse(where) + "\nThen deploy again.";
    }

    /** The command that sets an annotation, or the line for the manifest where a controller would undo a command. */
    static String annotate(Job job, String key, String value) {
        return GitOpsTool.of(job).isPresent() ? manifestLine(key, value) : annotateCommand(job, key, value);
    }

    static String annotateCommand(Job job, String key, String value) {
        return kubectl(job, "annotate") + " " + Text.shellWord(key + "=" + value)
                + (job.annotation(key).isPresent() ? " --overwrite" : "");
    }

    /** A line that says where the lines from {@link #annotate} go, unless they are commands. */
    static Optional<String> inManifest(Job job) {
        return GitOpsTool.of(job)
                .map(tool ->
                        "\n" + tool + " manages the Job, so that goes under metadata.annotations in its manifest.");
    }

    private static String manifestLine(String key, String value) {
        return key + ": "
                + (value.matches("[a-z][a-z,-]*")
                        ? value
                        : Text.plain(TextNode.valueOf(value).toString()));
    }

    public static String kubectl(Job job, String verb) {
        return "kubectl -n " + Text.shellWord(job.namespace()) + " " + verb + " job " + Text.shellWord(job.name());
    }

    /** Warns that a TTL defeats {@code keep} or {@code protect}, unless the Job's runs are remembered. */
    public static Optional<String> ttlWarning(Job job, Settings settings) {
        return job.spec().hasNonNull("ttlSecondsAfterFinished")
                        && settings.mode().guards()
                        && !settings.run().remembers()
                ? Optional.of(
                        "ttlSecondsAfterFinished deletes this Job once it has finished, and the next deploy then runs it again, although its policy is %s. Remove the TTL, or %s"
                                .formatted(settings.mode(), setRun(RunMode.ONCE)))
                : Optional.empty();
    }

    /** Never {@code kubectl annotate}: a setting that is only on the live Job goes with it. */
    public static String setRun(RunMode mode) {
        return "put " + manifestLine(Keys.RUN, mode.toString()) + " in its manifest or a rule.";
    }

    static String runAnyway() {
        return "To run it anyway, give " + Keys.RERUN + " a new value in its manifest.";
    }

    public static String rejob(String command, RunKey key) {
        return rejob(command, key.namespace(), key.key());
    }

    public static String rejob(String command, Job job) {
        return rejob(command, job.namespace(), job.name());
    }

    public static String rejob(String command, String namespace, String name) {
        return "rejob " + command + " -n " + Text.shellWord(namespace) + " " + Text.shellWord(name);
    }

    /** A sentence for each setting that is among the Job's labels or in its pod template. */
    public static Stream<String> misplacedSettings(Job job) {
        JsonNode pod = job.spec().at("/template/metadata");
        return Keys.ALL.stream()
                .filter(key -> job.annotation(key).isEmpty())
                .filter(key -> job.labels().containsKey(key)
                        || pod.path("labels").has(key)
                        || pod.path("annotations").has(key))
                .map(key -> key + " has no effect where it is. Put it in the Job's own metadata.annotations.");
    }

    private static Optional<String> ignorable(Diff diff) {
        if (diff.onlyEnvOrder()) {
            return Optional.of("env-order");
        }
        if (diff.isEmpty()) {
            return Optional.empty();
        }
        if (diff.coveredBy(IgnoreChanges.COSMETIC)) {
            return Optional.of("cosmetic");
        }
        return diff.changes().size() <= MOST_LABELS && diff.changes().stream().allMatch(Change::isLabel)
                ? Optional.of(diff.changes().stream()
                        .map(change -> "labels:" + change.last())
                        .collect(joining(",")))
                : Optional.empty();
    }

    private static String withPresent(Job job, String value) {
        return job.annotation(Keys.IGNORE_CHANGES)
                .filter(present -> !present.isBlank())
                .map(present -> present + "," + value)
                .orElse(value);
    }
}
