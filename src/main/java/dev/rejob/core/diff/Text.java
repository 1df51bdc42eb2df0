package dev.rejob.core.diff;

import dev.rejob.core.policy.Spelling;
import java.time.Duration;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes users' text safe to put in a message. */
public final class Text {
    private static final String CUT = "...";
    private static final Pattern SHELL_SAFE = Pattern.compile("[\\w@%+=:,./][\\w@%+=:,./-]*");

    private Text() {}

    /** One line in which nothing moves the cursor, changes colour or turns the writing direction. */
    public static String plain(String text) {
        return Spelling.UNPRINTABLE.matcher(text).replaceAll(found -> Matcher.quoteReplacement(escape(found.group())));
    }

    /** {@link #plain} text of at most that many characters. */
    public static String clip(String text, int limit) {
        String line = plain(text.length() > limit + 1 ? text.substring(0, limit + 1) : text);
        return line.length() <= limit ? line : line.substring(0, boundary(line, limit - CUT.length())) + CUT;
    }

    /** Like {@link #clip}, but drops the start of a long text if that is what it takes to show where the other differs. */
    static String clipAtDifference(String text, String other, int limit) {
        int common = Arrays.mismatch(text.toCharArray(), other.toCharArray());
        if (Math.max(text.length(), other.length()) <= limit || common < limit / 2) {
            return clip(text, limit);
        }
        return CUT + clip(text.substring(boundary(text, common - limit / 3)), limit - CUT.length());
    }

    /** One word of a POSIX shell command. */
    public static String shellWord(String word) {
        return SHELL_SAFE.matcher(word).matches() ? word : "'" + plain(word).replace("'", "'\\''") + "'";
    }

    /** A duration in its largest unit, as kubectl prints an age. */
    public static String age(Duration age) {
        long seconds = Math.max(0, age.toSeconds());
        if (seconds < 120) {
            return seconds + "s";
        }
        if (age.toHours() < 2) {
            return age.toMinutes() + "m";
        }
        return age.toDays() < 2 ? age.toHours() + "h" : age.toDays() + "d";
    }

    public static String count(int count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    private static int boundary(String text, int index) {
        return index > 0 && Character.isLowSurrogate(text.charAt(index)) ? index - 1 : index;
    }

    private static String escape(String character) {
        return switch (character) {
            case "\n" -> "\\n";
            case "\r" -> "\\r";
            case "\t" -> "\\t";
            default -> "\\u%04x".formatted(character.codePointAt(0));
        };
    }
}
