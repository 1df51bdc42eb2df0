package dev.rejob.core.policy;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads words from a fixed list, and finds the one that a mistyped word was meant to be. */
public final class Spelling {
    /** What moves the cursor, changes colour or turns the writing direction. */
    public static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

    private static final int MAX_QUOTED = 40;

    private Spelling() {}

    /** The value whose {@code toString()} is exactly {@code word}. */
    public static <T> T choose(String word, List<T> values) throws InvalidValueException {
        for (T value : values) {
            if (value.toString().equals(word)) {
                return value;
            }
        }
        List<String> valid = values.stream().map(Object::toString).toList();
        throw new InvalidValueException(quote(word) + " is not valid; " + advice(word, valid));
    }

    /** Names the valid word that is close to {@code word}, or else all of them. */
    public static String advice(String word, List<String> valid) {
        return close(word, valid)
                .map(meant -> "did you mean " + quote(meant) + "?")
                .orElseGet(() -> "use one of " + String.join(", ", valid) + ".");
    }

    /** The nearest candidate, if a slip of the hand explains the difference. Case and punctuation do not count. */
    public static Optional<String> close(String word, List<String> candidates) {
        String typed = letters(word);
        return candidates.stream()
                .filter(candidate -> resembles(typed, letters(candidate)))
                .min(Comparator.comparingInt(candidate -> distance(typed, letters(candidate))));
    }

    /** The candidate that differs from the word by its case, its punctuation or one slip at most. */
    public static Optional<String> nearlySame(String word, List<String> candidates) {
        return close(word, candidates).filter(meant -> distance(letters(word), letters(meant)) <= 1);
    }

    /** A user's text in quotes, cut short and on one line. */
    public static String quote(String text) {
        boolean cut = text.codePointCount(0, text.length()) > MAX_QUOTED;
        String start = cut ? text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED)) + "..." : text;
        return "\"" + UNPRINTABLE.matcher(start).replaceAll("?") + "\"";
    }

    private static boolean resembles(String typed, String candidate) {
        int slips = Math.max(1, candidate.length() / 3);
        // Lengths first, so that a huge value costs nothing to rule out.
        return Math.abs(typed.length() - candidate.length()) <= slips && distance(typed, candidate) <= slips;
    }

    private static String letters(String word) {
        return word.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }

    /** Edits that turn one word into the other; swapping two neighbours is one edit. */
    private static int distance(String a, String b) {
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
