package dev.rejob.proof.forecast;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.sandbox.Result;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Why a Job ran, was skipped or was refused, as the person who deploys reads it in the client's output. */
record GivenReason(String job, String text) {
    private static final Pattern TOLD = Pattern.compile(
            "Job \"([^\"]+)\" (runs:|was skipped, policy .*?\\):|was not created\\.|was not changed\\.) (.*?)"
                    + "(?: It is untouched \\(.*| It has not been replaced\\..*|\\.\\.\\.\"?|\")?$",
            Pattern.MULTILINE);

    static List<GivenReason> in(Result deploy) {
        return told(deploy)
                // Validation comes after Rejob's warning, and then it is why the Job does not run.
                .filter(found -> !(found.group(2).equals("runs:")
                        && deploy.output().contains("Job.batch \"" + found.group(1) + "\" is invalid")))
                .map(found -> new GivenReason(found.group(1), ageless(found.group(3))))
                .distinct()
                .toList();
    }

    static List<String> skippedIn(Result deploy) {
        return told(deploy)
                .filter(found -> found.group(2).startsWith("was skipped"))
                .map(found -> found.group(1))
                .toList();
    }

    /** Helm logs some of them as quoted strings. */
    private static Stream<MatchResult> told(Result deploy) {
        return TOLD.matcher(deploy.output().replace("\\\"", "\"").replace("\\n", "\n"))
                .results();
    }

    /** Takes one Job of the check's JSON. */
    boolean foreseenIn(JsonNode forecast) {
        return forecast.path("name").asText().equals(job)
                && ageless(forecast.path("reason").asText()).contains(text);
    }

    /** Its first words, without names, to count by. */
    String gist() {
        String words = text.replaceAll("\"[^\"]*\"|\\S*[/0-9]\\S*", "_").replaceFirst("[:(].*", "");
        return words.substring(0, Math.min(words.length(), 80)).strip();
    }

    /** Time passes between the check and the deploy. */
    private static String ageless(String text) {
        return text.replaceAll("\\b\\d+[sm]\\b", "some time");
    }
}
