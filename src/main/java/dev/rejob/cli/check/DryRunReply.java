package dev.rejob.cli.check;

import static java.util.stream.Collectors.joining;

import dev.rejob.cli.check.manifest.ServerDefaults;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.Update;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.diff.Redactor;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.core.policy.WhenRunning;
import dev.rejob.kube.Reply;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the API server, and Rejob behind it, answered to the dry run of a request for this Job. */
record DryRunReply(Reply reply, Job manifest) {

    private static final Pattern FROM_REJOB =
            Pattern.compile("admission webhook \"[a-z-]+\\.rejob\\.dev\" denied the request: (.*)", Pattern.DOTALL);
    private static final Pattern CAUSE = Pattern.compile(
            "(?:Job \"[^\"]*\"(?: was not \\w+\\.|:) )?(.*?)(?: It is untouched \\(.*\\)\\.| It has not been replaced\\.)?$");
    private static final Pattern NOTICE = Pattern.compile("Job \"[^\"]*\" would be (.*?)[,;] policy (.*?\\))?.*");
    private static final Pattern POLICY = Pattern.compile("\\s*Policy: (.*)\\.$");
    private static final Pattern UNDECIDED =
            Pattern.compile("^[^\n]*(Rejob (has too many|had no room|could not decide)|controller did not answer)");
    private static final Pattern UNKNOWN_FIELD = Pattern.compile("unknown field \".*\"");

    /** Whether the user may not send such a request at all, which says nothing about the Job. */
    boolean unauthorized() {
        return reply.code() == 403
                && reply.message().matches("(?s).*is forbidden: User \".*\" cannot \\w+ resource .*");
    }

    /** Whether there was no room or no time to decide, so that it is worth asking again. */
    boolean busy() {
        return reply.code() == 429
                || reply.code() == 504
                || fromRejob()
                        .filter(message -> UNDECIDED.matcher(message).find())
                        .isPresent();
    }

    /** A server-side apply that does not fit the schema gets 500. */
    DryRunReply conclusive() {
        if (!reply.message().startsWith("failed to create typed patch object") && !busy()) {
            reply.conclusive();
        }
        return this;
    }

    List<String> unknownFields() {
        return reply.warnings().stream()
                .filter(warning -> UNKNOWN_FIELD.matcher(warning).matches())
                .map(warning -> Text.clip(warning, 200))
                .toList();
    }

    /** The policy that Rejob says it went by. */
    Optional<String> policy() {
        return notice().map(notice -> notice.group(2))
                .or(() -> fromRejob()
                        .flatMap(message -> POLICY.matcher(message).results().findFirst())
                        .map(found -> found.group(1)))
                .map(Text::plain);
    }

    /** For a request that failed. */
    Obstacle obstacle(Job live) {
        Optional<List<String>> lines = fromRejob()
                .map(message -> POLICY.matcher(message).replaceFirst("").lines().toList())
                .filter(all -> !all.isEmpty());
        if (lines.isPresent()) {
            // The indented lines are the diff, cut to fit the answer.
            return new Obstacle(
                    Text.plain(CAUSE.matcher(lines.get().get(0)).replaceFirst("$1")),
                    lines.get().stream()
                            .skip(1)
                            .filter(line -> !line.startsWith(" "))
                            .map(Text::plain)
                            .collect(joining("\n")));
        }
        boolean conflict = reply.conflict() && reply.message().startsWith("Apply failed");
        String words = conflict ? reply.message().replace('\n', ' ') : reply.objection();
        return new Obstacle(
                "The API server would not accept it: " + Text.clip(new Redactor(manifest, live).message(words), 600),
                conflict
                        ? "Take the field out of the manifest, or deploy with --force-conflicts."
                        : "Correct it, then deploy again.");
    }

    /** The answer decides. The simulation lends its whole diff, and its words where the two agree. */
    PredictedAction toUpdate(Update update, PredictedAction simulated, boolean expectsRejob) {
        Optional<Diff> diff =
                simulated.diff().or(() -> Optional.of(update.diff())).filter(changes -> !changes.isEmpty());
        if (busy()) {
            return PredictedAction.unknown(
                    diff, "Its dry run got no decision in time.", "Check again. If it stays so:  rejob doctor");
        }
        if (reply.ok()) {
            return passed(update, diff, simulated);
        }
        if (!reply.immutable()) {
            return PredictedAction.refused(diff, obstacle(update.live()));
        }
        if (fromRejob().isEmpty() && expectsRejob) {
            return new PredictedAction(
                    Action.REJECT,
                    diff,
                    "Kubernetes refuses the change, and Rejob did not answer.",
                    "To see why:  rejob doctor");
        }
        return simulated.action() == Action.REJECT
                ? simulated
                : new PredictedAction(
                        Action.REJECT, diff, "", obstacle(update.live()).remedy());
    }

    private PredictedAction passed(Update update, Optional<Diff> diff, PredictedAction simulated) {
        Job result = ServerDefaults.apply(new Job(reply.orThrow())).hidingArguments(manifest.argumentsHidden());
        String deed = notice().map(notice -> notice.group(1)).orElse("");
        if (result.annotation(Markers.WOULD_RECREATE).isPresent() || deed.contains("replaced")) {
            String reason = PredictedAction.circumstances(
                    update.changedToken().filter(token -> simulated.reason().contains(token.toString())),
                    deed.contains("earlier template"),
                    Optional.of(deed.contains("has been stopped") ? WhenRunning.INTERRUPT : WhenRunning.WAIT)
                            .filter(choice -> deed.contains(" once it")));
            return new PredictedAction(
                    deed.contains("does not run again") ? Action.SKIP : Action.RECREATE, diff, reason, "");
        }
        if (deed.startsWith("kept")) {
            return deed.contains("ignored")
                    ? new PredictedAction(Action.IGNORE, diff, "", "")
                    : PredictedAction.kept(diff, deed.contains("revert"));
        }
        return PredictedAction.accepted(update, result);
    }

    private Optional<MatchResult> notice() {
        return reply.warnings().stream()
                .map(NOTICE::matcher)
                .filter(Matcher::matches)
                .map(Matcher::toMatchResult)
                .findFirst();
    }

    private Optional<String> fromRejob() {
        return Optional.of(FROM_REJOB.matcher(reply.message()))
                .filter(Matcher::matches)
                .map(match -> match.group(1));
    }
}
