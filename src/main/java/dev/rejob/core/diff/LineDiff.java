package dev.rejob.core.diff;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.ChangeDelta;
import com.github.difflib.patch.Chunk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Shows the lines that changed in a script, or the items that changed in a list of arguments. */
final class LineDiff {
    private static final int WIDTH = 100;
    private static final int LINES_SHOWN = 4;

    /** Myers' algorithm is quadratic at worst, so longer stretches are shown as one replaced block. */
    private static final int LINES_ALIGNED = 500;

    private record Side(String text, List<String> lines) {
        static Side of(JsonNode value) {
            String text = value.isArray()
                    ? value.valueStream().map(JsonNode::asText).collect(joining(Credentials.NEXT_ITEM))
                    : value.asText();
            String[] lines = text.split("[\n" + Credentials.NEXT_ITEM + "]", -1);
            return new Side(text, value.isMissingNode() ? List.of() : List.of(lines));
        }

        Excerpt masked(int index, Redactor redactor) {
            int start = lines.stream()
                    .limit(index)
                    .mapToInt(line -> line.length() + 1)
                    .sum();
            return redactor.line(text, start, start + lines.get(index).length());
        }
    }

    private LineDiff() {}

    /** The text that follows the field's name. */
    static String describe(JsonNode oldValue, JsonNode newValue, Redactor redactor) {
        Side before = Side.of(oldValue);
        Side after = Side.of(newValue);
        int head = Arrays.mismatch(before.lines.toArray(), after.lines.toArray());
        if (head < 0) {
            return " (the same lines, split differently)";
        }
        List<AbstractDelta<String>> hunks = hunks(before.lines, after.lines, head);
        List<String> shown = new ArrayList<>();
        int changed = 0;
        for (AbstractDelta<String> hunk : hunks) {
            int from = head + hunk.getSource().getPosition();
            int to = head + hunk.getTarget().getPosition();
            int removed = hunk.getSource().size();
            int added = hunk.getTarget().size();
            changed += removed + added;
            for (int i = 0; i < Math.max(removed, added) && shown.size() < LINES_SHOWN; i++) {
                Excerpt old = i < removed ? before.masked(from + i, redactor) : Excerpt.EMPTY;
                Excerpt fresh = i < added ? after.masked(to + i, redactor) : Excerpt.EMPTY;
                String was = old.opposite(fresh).toString().strip();
                String now = fresh.opposite(old).toString().strip();
                if (i < removed) {
                    shown.add("- " + Text.clipAtDifference(was, now, WIDTH));
                }
                if (i < added) {
                    shown.add("+ " + Text.clipAtDifference(now, was, WIDTH));
                }
            }
        }
        if (changed > shown.size()) {
            shown.add("(" + Text.count(changed - shown.size(), "more changed line") + ")");
        }
        int lines = after.lines.size();
        String place = lines > LINES_SHOWN ? ", line %d of %d".formatted(Math.min(head + 1, lines), lines) : "";
        return place + shown.stream().map(line -> "\n      " + line).collect(joining());
    }

    /** Their positions count from the end of the common head. */
    private static List<AbstractDelta<String>> hunks(List<String> before, List<String> after, int head) {
        int tail = 0;
        while (head + tail < Math.min(before.size(), after.size())
                && before.get(before.size() - 1 - tail).equals(after.get(after.size() - 1 - tail))) {
            tail++;
        }
        List<String> was = before.subList(head, before.size() - tail);
        List<String> now = after.subList(head, after.size() - tail);
        return was.size() + now.size() > LINES_ALIGNED
                ? List.of(new ChangeDelta<>(new Chunk<>(0, was), new Chunk<>(0, now)))
                : DiffUtils.diff(was, now).getDeltas();
    }
}
