package dev.rejob.core.job;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * When Helm or Argo CD creates a hook, in the tool's own words.
 *
 * @param events empty if the object is no hook
 */
public record HookEvents(List<String> events) {
    /** The chart's CEL has the same list. */
    private static final Pattern OUTSIDE_DEPLOYS =
            Pattern.compile("test(-success|-failure)?|(pre|post)-?delete|syncfail");

    public static HookEvents in(Map<String, String> annotations) {
        return new HookEvents(Stream.of("helm.sh/hook", "argocd.argoproj.io/hook")
                .flatMap(key -> Stream.of(annotations.getOrDefault(key, "").split(",")))
                .map(event -> event.strip().toLowerCase(Locale.ROOT))
                .filter(event -> !event.isEmpty())
                .toList());
    }

    public boolean any() {
        return !events.isEmpty();
    }

    /** Whether it is a hook for tests, deletes or failed syncs, and nothing else. */
    public boolean onlyOutsideDeploys() {
        return any() && events.stream().allMatch(OUTSIDE_DEPLOYS.asMatchPredicate());
    }
}
