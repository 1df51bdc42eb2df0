package dev.rejob.core.policy;

import java.util.regex.Pattern;

/** A pattern for a whole name: {@code *} stands for any text, slashes included, and {@code ?} for one character. */
public record Glob(String pattern) {
    private static final Pattern REGULAR_EXPRESSION = Pattern.compile("(^|[-:])\\.\\*");

    /** Refuses {@code shop-.*}, which as a glob matches no name: none has a dot at its start, or after a dash. */
    public static Glob parse(String pattern) throws InvalidValueException {
        if (REGULAR_EXPRESSION.matcher(pattern).find()) {
            throw new InvalidValueException(
                    Spelling.quote(pattern) + " looks like a regular expression; as a glob it is "
                            + Spelling.quote(pattern.replace(".*", "*")) + ".");
        }
        return new Glob(pattern);
    }

    /** Takes at most pattern length times text length steps, because only the latest star is ever widened. */
    public boolean matches(String text) {
        int p = 0;
        int t = 0;
        int star = -1;
        int starEnd = 0;
        while (t < text.length()) {
            if (p < pattern.length() && pattern.charAt(p) == '*') {
                star = p++;
                starEnd = t;
            } else if (p < pattern.length() && (pattern.charAt(p) == '?' || pattern.charAt(p) == text.charAt(t))) {
                p++;
                t++;
            } else if (star >= 0) {
                p = star + 1;
                t = ++starEnd;
            } else {
                return false;
            }
        }
        while (p < pattern.length() && pattern.charAt(p) == '*') {
            p++;
        }
        return p == pattern.length();
    }

    @Override
    public String toString() {
        return pattern;
    }
}
