package dev.rejob.cli.doctor;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.rejob.core.policy.Glob;
import dev.rejob.core.policy.Match;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Whether a match condition knows of a rule. The chart renders rules into CEL, in its template {@code rejob.cel.matches}, and a
 * policy that is edited apart from the chart leaves that behind.
 */
final class RuleConditions {
    private static final String NAME = "job.metadata.?name.orValue(job.metadata.?generateName.orValue(\"\"))";
    private static final String NAME_IN_FIRST_RELEASE = "request.name";
    private static final String RELEASE = "job.metadata.?annotations[\"meta.helm.sh/release-name\"].orValue(\"\")";

    /** The whole condition, or all of it that follows the test for a controller. */
    private static final Pattern EVERY_JOB = Pattern.compile("^\\s*true\\s*$|&& \\(\\s*true\\)\\)\\s*$|\\(true\\)");

    private RuleConditions() {}

    static boolean covers(String condition, Match match) {
        return !match.includesJobs()
                || EVERY_JOB.matcher(condition).find()
                || Stream.of(NAME, NAME_IN_FIRST_RELEASE).anyMatch(name -> condition.contains(cel(match, name)));
    }

    /** For the admission policy's chain of choices. */
    static boolean choosesOnce(String chain, Match match) {
        return !match.includesJobs() || chain.contains(cel(match, NAME) + " ? \"once\"");
    }

    static boolean defaultsToOnce(String chain) {
        return chain.strip().endsWith("\"once\")[0]");
    }

    private static String cel(Match match, String name) {
        List<String> tests = new ArrayList<>();
        add(tests, RELEASE + ".matches(%s)", match.helmReleases());
        add(tests, name + ".matches(%s)", match.names());
        add(tests, "request.namespace.matches(%s)", match.namespaces());
        add(tests, "request.userInfo.username.matches(%s)", match.users());
        add(tests, "request.userInfo.?groups.orValue([]).exists(g, g.matches(%s))", match.groups());
        if (match.helmReleases().stream().anyMatch(glob -> glob.matches(""))) {
            tests.add(RELEASE + " != \"\"");
        }
        new TreeMap<>(match.labels())
                .forEach((key, glob) -> add(
                        tests,
                        "job.metadata.?labels[\"" + key + "\"].hasValue() && job.metadata.labels[\"" + key
                                + "\"].matches(%s)",
                        List.of(glob)));
        return "(" + (tests.isEmpty() ? "true" : String.join(" && ", tests)) + ")";
    }

    private static void add(List<String> tests, String test, List<Glob> globs) {
        if (!globs.isEmpty()) {
            String regex = globs.stream()
                    .map(glob -> glob.pattern()
                            .replaceAll("[\\\\.+()|\\[\\]{}^$]", "\\\\$0")
                            .replace("?", ".")
                            .replace("*", ".*"))
                    .collect(Collectors.joining("|", "^(", ")$"));
            tests.add(test.replace("%s", TextNode.valueOf(regex).toString()));
        }
    }
}
