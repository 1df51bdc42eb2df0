package dev.rejob.core.diff;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.diff.Change.Step;
import dev.rejob.core.policy.IgnoreChanges;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Writes a diff for people, within a given room. It never holds an env value. */
public final class DiffText {
    private final Diff diff;
    private final ChangeText words;

    /** Each holds one change, or the same change in several containers. */
    private final List<List<Change>> entries;

    private record Sameness(boolean inContainer, List<Step> path, JsonNode before, JsonNode after) {}

    public DiffText(Diff diff) {
        this.diff = diff;
        this.words = new ChangeText(diff);
        Map<Sameness, List<Change>> folded = new LinkedHashMap<>();
        boolean renamedAccount = diff.changes().stream().anyMatch(c -> c.last().equals("serviceAccountName"));
        diff.changes().stream()
                // The API server keeps this old alias in step with the name.
                .filter(change -> !(renamedAccount && change.last().equals("serviceAccount")))
                .sorted(Comparator.comparingInt(DiffText::rank))
                .forEach(change -> folded.computeIfAbsent(sameness(change), key -> new ArrayList<>())
                        .add(change));
        this.entries = List.copyOf(folded.values());
    }

    /** Indented lines, most telling first. The first entry is always there; those that do not fit are counted. */
    public String block(int room) {
        StringBuilder text = new StringBuilder();
        int shown = 0;
        for (List<Change> entry : entries) {
            String line = "  " + words.describe(entry) + "\n";
            if (shown > 0 && text.length() + line.length() > room) {
                break;
            }
            text.append(line);
            shown++;
        }
        if (shown < entries.size()) {
            text.append("  and ")
                    .append(Text.count(entries.size() - shown, "more change"))
                    .append('\n');
        }
        return text + remark();
    }

    /** The lines of {@link #block}, without its indent. */
    public List<String> lines(int room) {
        return block(room).lines().map(line -> line.replaceFirst("^ {2}", "")).toList();
    }

    /** One line of at most that many characters, for a warning, an Event or a log. */
    public String summary(int room) {
        StringBuilder text = new StringBuilder();
        int shown = 0;
        for (List<Change> entry : entries) {
            String part = words.describe(entry).replaceAll("\n +", " ");
            int left = entries.size() - shown - 1;
            int limit = room - (left == 0 ? 0 : more(left).length());
            if (shown > 0 && text.length() + 2 + part.length() > limit) {
                break;
            }
            text.append(shown == 0 ? Text.clip(part, limit) : "; " + part);
            shown++;
        }
        return shown < entries.size() ? text + more(entries.size() - shown) : text.toString();
    }

    private static String more(int count) {
        return "; and " + count + " more";
    }

    /** A line that says so when the difference is of a kind that nobody meant to make. */
    private String remark() {
        if (diff.isEmpty()) {
            return "";
        }
        if (all(change -> change.kind() == Change.Kind.REORDERED)) {
            return "Only the order differs.\n";
        }
        if (all(Change::isLabel)) {
            return "Only labels differ.\n";
        }
        if (all(Change::isAnnotation)) {
            return diff.coveredBy(IgnoreChanges.COSMETIC) ? "Only timestamps differ.\n" : "Only annotations differ.\n";
        }
        return all(change -> change.isLabel() || change.isAnnotation()) ? "Only labels and annotations differ.\n" : "";
    }

    private boolean all(Predicate<Change> test) {
        return diff.changes().stream().allMatch(test);
    }

    private static int rank(Change change) {
        if (change.isLabel() || change.isAnnotation()) {
            return 3;
        }
        return change.isInContainer() ? (change.last().equals("image") ? 0 : 1) : 2;
    }

    /** Equal for changes that fold into one line. */
    private static Sameness sameness(Change change) {
        List<Step> path = change.path();
        return change.isInContainer()
                ? new Sameness(true, path.subList(4, path.size()), change.before(), change.after())
                : new Sameness(false, path, change.before(), change.after());
    }
}
